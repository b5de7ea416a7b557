-- Mines, barrels, fire, crates and falls.
local display = require("display")
local island = require("island")
local hazards, state, fall_speeds = {}, rubble.state, {}
local SAFE_LANDING = 480 -- In px/s: a drop of about 120 px.

local function light(mine)
    rubble.set(mine, "animation", "lit")
    rubble.sound("beep")
    rubble.after(1.5, function()
        local place = rubble.prop(mine)
        if rubble.remove(mine) then rubble.explode("mine", place.x, place.y) end
    end)
end

function hazards.relight_mines()
    for _, prop in ipairs(rubble.props()) do
        if rubble.get(prop.id, "animation") == "lit" then light(prop.id) end
    end
end

function hazards.drop_crate()
    local crate = rubble.spawn("supplies", rubble.level().width * (0.2 + 0.6 * math.random()), 40)
    if crate then rubble.attach(rubble.spawn("parachute", 0, 0), crate, 0, -20) end
end

function rubble.on_touch(id, _, character)
    local class, soldier = rubble.prop(id).class, character and rubble.character(character)
    if not soldier then return end
    if class == "mine" and not rubble.get(id, "animation") then light(id) end
    if class == "supplies" and rubble.remove(id) then
        local stock = state.squads[soldier.team].stock
        stock.airstrike = stock.airstrike + 1
        rubble.set_health(character, soldier.health + 25)
        display.health_changed(character, soldier.x, soldier.y)
        rubble.message(soldier.name .. " has found an air strike")
        rubble.sound("supplies")
    end
end

function hazards.burst(place) -- A barrel or a crate bursts into napalm, and each drop of that starts a fire.
    if place.y < state.sea_level then rubble.explode("barrel", place.x, place.y) end
end

function rubble.on_explosion(blast)
    if blast.weapon ~= "napalm" then return display.look_at(blast.x, blast.y, 5) end
    local fire = rubble.spawn("fire", blast.x, blast.y - 4)
    if fire then rubble.set(fire, "fuel", 8, {to = "server"}) end
end

rubble.every(0.5, function()
    for _, prop in ipairs(rubble.props()) do
        local fuel = rubble.get(prop.id, "fuel")
        for _, victim in ipairs(fuel and rubble.touching(prop.id) or {}) do rubble.hurt(victim, 2) end
        if fuel == 1 then rubble.remove(prop.id) elseif fuel then rubble.set(prop.id, "fuel", fuel - 1) end
    end
end)

function hazards.on_tick() -- Returns whether anything is going on that the next turn should wait for.
    local shots, speeds = rubble.projectiles(), {}
    local busy = #shots > 0
    for place, shot in ipairs(shots) do
        if shot.y > state.sea_level then
            rubble.remove(shot.id)
            island.splash(shot.x)
            if place == 1 then display.look_at(shot.x, shot.y) end
        elseif place == 1 and shot.weapon ~= "napalm" then
            display.follow(shot)
        end
    end

    for _, soldier in ipairs(rubble.characters()) do
        local excess = (fall_speeds[soldier.id] or 0) - SAFE_LANDING
        if soldier.grounded and excess > 0 then rubble.hurt(soldier.id, math.ceil(excess / 8)) end
        speeds[soldier.id], busy = soldier.vy, busy or not soldier.grounded
    end
    fall_speeds = speeds

    for _, prop in ipairs(rubble.props()) do
        if prop.class == "parachute" then
            local crate = prop.attached_to and rubble.prop(prop.attached_to)
            local aloft = crate and not rubble.cast_ray(crate.x, crate.y + 12, crate.x, crate.y + 20)
            if aloft then rubble.set_velocity(crate.id, rubble.round().wind / 6, 50) else rubble.remove(prop.id) end
        elseif prop.class == "fire" and not rubble.material_at(prop.x, prop.y + 7) then
            rubble.move(prop.id, prop.x, prop.y + 2) -- Fire has no body, so nothing else would make it fall.
        end
        busy = busy or prop.class == "fire" or rubble.get(prop.id, "animation") == "lit"
    end
    return busy
end

return hazards
