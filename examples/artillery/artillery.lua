-- Turn-based artillery: two to four squads take turns on a sinking island, and the last with a soldier left wins.
-- A round goes from the phase "lobby" through "settle", "turn" and "retreat", again and again, to "over". What
-- matters is in rubble.state, so these rules can be edited in the middle of a saved match.
local arsenal = require("arsenal")
local computer = require("computer")
local hazards = require("hazards")
local island = require("island")
local state = rubble.state
local SECONDS = {turn = 30, retreat = 3, settle = 1}
local SQUADS = {["2 squads"] = 2, ["3 squads"] = 3, ["4 squads"] = 4}
local STRONGEST_WIND, LONGEST_WAIT = 120, 15 * 60

local function enter(phase) state.phase, state.ticks_left = phase, (SECONDS[phase] or 0) * 60 end
function arsenal.on_used() enter("retreat") end

local function show_lobby()
    local title = ("%d here. Start with"):format(#rubble.players())
    for _, player in ipairs(state.phase == "lobby" and rubble.players() or {}) do
        if not player.bot then rubble.menu(player.name, "start", title, {"2 squads", "3 squads", "4 squads"}) end
    end
end

-- The first four players get a squad each, and computers the rest. The backend can start a battle too.
function rubble.on_signal(name, args)
    if name ~= "start" or state.phase ~= "lobby" or not SQUADS[args.choice] then return end
    local players = rubble.players()
    for _, player in ipairs(players) do rubble.menu(player.name, "start", "", {}) end
    for team = 1, math.max(SQUADS[args.choice], math.min(#players, 4)) do
        local player = players[team] and players[team].name
        state.squads[team] = {name = player or "Computer " .. team, player = player, team = team, fuse = 3,
                              soldiers = island.land_squad(team), stock = {cluster = 2, mine = 2, airstrike = 1}}
    end
    enter("settle")
end

-- The computer also plays for a bot, and for a player who is away.
local function hand_over()
    local player = state.squad.player and rubble.player(state.squad.player)
        if player then rubble.set_team(player.name, state.squad.team) end
    if player and not player.bot then return rubble.control(player.name, state.soldier) end
    if state.phase == "turn" then computer.play() end

end

local function next_turn()
    local standing = {}
    for _, squad in ipairs(state.squads) do
        for place = #squad.soldiers, 1, -1 do
            if not rubble.character(squad.soldiers[place]) then table.remove(squad.soldiers, place) end
        end
        rubble.set_team_score(squad.team, #squad.soldiers)
        if #squad.soldiers > 0 then table.insert(standing, squad.name) end
    end
    if #standing < 2 then return rubble.end_round(standing[1]) end
    repeat
        state.squad = state.squads[(state.squad and state.squad.team or 0) % #state.squads + 1]
    until #state.squad.soldiers > 0
    state.turn, state.soldier = state.turn + 1, table.remove(state.squad.soldiers, 1)
    table.insert(state.squad.soldiers, state.soldier)
    if state.turn % 3 == 0 then hazards.drop_crate() end
    island.flood(state.turn // 2)
    rubble.set_wind(math.random(-STRONGEST_WIND, STRONGEST_WIND))
    rubble.publish("turn", state.squad.name)
    enter("turn")
    arsenal.take_out()
    hand_over()
end

local function end_turn()
    if not state.soldier then return end
    computer.stop()
    if state.squad.player then rubble.control(state.squad.player, nil) end
    rubble.drive(state.soldier, {})
    rubble.rope(state.soldier)
    for _, key in ipairs{"turn", "seconds", "fuse", "power"} do rubble.publish(key, nil) end
    state.soldier, state.charge = nil, nil
    enter("settle")
end

function rubble.on_start()
    end_turn()
    state.squads, state.turn, state.squad = {}, 0, nil
    island.furnish()
    enter("lobby")
    show_lobby()
end

function rubble.on_end()
    end_turn()
    enter("over")
end

function rubble.on_load() -- Edited rules have lost only their timers.
    hazards.relight_mines()
    if state.soldier then hand_over() end
end

function rubble.on_leave(player)
    show_lobby()
    if state.soldier and state.squad.player == player then end_turn() end
end

rubble.every(5, show_lobby) -- For whoever has closed the menu.
rubble.on_join = show_lobby

function rubble.on_command(_, name, args) rubble.on_signal(name, args) end

function rubble.on_hit(hit) if hit.character == state.soldier then end_turn() end end
function rubble.on_death(death) if death.prop then hazards.burst(death) else rubble.on_hit(death) end end

function rubble.on_tick()
    local busy = hazards.on_tick()
    if not SECONDS[state.phase] then return end
    state.ticks_left = state.ticks_left - 1
    if state.soldier then
        rubble.publish("seconds", math.ceil(state.ticks_left / 60))
        if state.ticks_left > 0 then arsenal.on_tick() else end_turn() end
    elseif state.ticks_left <= (busy and -LONGEST_WAIT or 0) then
        next_turn()
    end
end
