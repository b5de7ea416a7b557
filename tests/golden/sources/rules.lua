-- Leans on what stock Lua leaves to chance: the order of pairs, random numbers, maths and tostring.
local gifts = {bazooka = 1, grenade = 2, builder = 3, drill = 4}

function rubble.on_start(round)
    rubble.set_wind(math.random(-90, 90))
    rubble.publish("round", round)
    for weapon, place in pairs(gifts) do
        rubble.shoot(weapon, 200 + 50 * place, 40, 60 * math.random(), 150)
    end
end

function rubble.on_join(player)
    rubble.message("welcome, " .. player:gsub("^%l", string.upper) .. " " .. tostring({}), player)
end

function rubble.on_tick(tick)
    local turn = tick / 7
    rubble.publish("wave", math.sin(turn) * math.exp(math.cos(turn)) + math.log(tick + 1) + math.atan(turn) ^ 1.5)
    if tick % 40 == 10 then
        local ground = rubble.cast_ray(math.random(150, 450), 0, 300, 240)
        if ground then rubble.explode("bazooka", ground.x, ground.y) end
        rubble.push(rubble.spawn("crate", 400, 20, 12, 12), -100, 0)
    end
    if tick == 150 then error("a fault that must replay") end
end

function rubble.on_enter(visit)
    if not visit.player then return end
    rubble.set_score(visit.player, 5)
    rubble.freeze(visit.player, true)
    rubble.shatter(8, 6)
end

function rubble.on_tile_broken(column, row)
    rubble.fill(column * 16, row * 16 + 60, 8)
    rubble.publish("last", ("%d, %d"):format(column, row))
end
