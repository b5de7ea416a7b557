-- Mines, barrels, fire, crates and falls.
local hazards, state, fall_speeds = {}, rubble.state, {}
local SAFE_LANDING = 480 -- In px/s: a drop of about 120 px.

local function light(mine)
    rubble.set(mine, "animation", "lit")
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
    end
end

function hazards.burst(place) -- A barrel or a crate bursts into napalm, and each drop of that starts a fire.
    if place.y < state.sea_level then rubble.explode("barrel", place.x, place.y) end
end

function rubble.on_explosion(blast)
    local fire = blast.weapon == "napalm" and rubble.spawn("fire", blast.x, blast.y - 4)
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
    local busy, speeds = #rubble.projectiles() > 0, {}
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
        end
        busy = busy or prop.class == "fire" or rubble.get(prop.id, "animation") == "lit"
    end
    return busy
end

return hazards
