-- Turn-based artillery. One player at a time may walk and fire one shot, in a wind that changes every turn.
-- The last one alive wins the round.
local TURN_TICKS = 12 * 60
local SETTLE_TICKS = 60
local STRONGEST_WIND = 150

local queue = {} -- Everyone's name, with whoever has waited longest first.
local gunner -- Nil while a shot flies and the dust settles.
local ticks_left = 0

local function end_turn()
    if gunner then rubble.freeze(gunner, true) end
    gunner, ticks_left = nil, SETTLE_TICKS
    rubble.publish("turn", nil)
    rubble.publish("seconds", nil)
end

local function begin_turn(name)
    gunner, ticks_left = name, TURN_TICKS
    rubble.freeze(name, false)
    rubble.set_wind(math.random(-STRONGEST_WIND, STRONGEST_WIND))
    rubble.publish("turn", name)
    rubble.message("Your turn", name)
end

local function next_turn()
    local living = {}
    for place, name in ipairs(queue) do
        if rubble.player(name).alive then table.insert(living, place) end
    end
    if #living > 1 or (#living == 1 and #queue == 1) then
        table.insert(queue, table.remove(queue, living[1]))
        begin_turn(queue[#queue])
    elseif #queue > 0 then
        rubble.end_round(living[1] and queue[living[1]])
    end
end

rubble.on_start = end_turn
rubble.on_fire = end_turn

-- The rules were edited in the middle of a saved match.
function rubble.on_load()
    for _, player in ipairs(rubble.players()) do
        table.insert(queue, player.name)
        rubble.freeze(player.name, true)
    end
    end_turn()
end

function rubble.on_join(name)
    table.insert(queue, name)
end

function rubble.on_spawn(name)
    rubble.freeze(name, true)
end

function rubble.on_leave(name)
    for place = #queue, 1, -1 do
        if queue[place] == name then table.remove(queue, place) end
    end
    if name == gunner then end_turn() end
end

function rubble.on_death(death)
    if gunner and death.player == gunner then end_turn() end
end

function rubble.on_tick()
    if rubble.round().over or #rubble.projectiles() > 0 then return end
    ticks_left = ticks_left - 1
    if ticks_left <= 0 then
        if gunner then end_turn() else next_turn() end
    end
    if gunner then rubble.publish("seconds", math.ceil(ticks_left / 60)) end
end
