-- High Tide: two to four crews take turns on a sinking island, and the last with a sailor left wins.
-- A round goes from the phase "lobby" through "settle", "turn" and "retreat", again and again, to "over". What
-- matters is in rubble.state, so these rules can be edited in the middle of a saved match.
local arsenal = require("arsenal")
local computer = require("computer")
local display = require("display")
local hazards = require("hazards")
local island = require("island")
local state = rubble.state
local SECONDS = {turn = 30, retreat = 3, settle = 1, over = 8} -- The last is match.intermission.
local STRONGEST_WIND, LONGEST_WAIT = 120, 15 * 60

local function enter(phase)
    state.phase, state.ticks_left = phase, (SECONDS[phase] or 0) * 60
    if state.soldier then display.clock(SECONDS[phase]) end
end

function arsenal.on_used() enter("retreat") end

local function show_lobby() if state.phase == "lobby" then display.lobby(rubble.players()) end end

-- The first four players get a crew each, and computers the rest. The backend can start a battle too.
function rubble.on_signal(name, args)
    if name ~= "start" or state.phase ~= "lobby" or not ({false, true, true, true})[args.crews] then return end
    local players = rubble.players()
    for team = 1, math.max(args.crews, math.min(#players, 4)) do
        local player, soldiers = players[team] and players[team].name, island.land_squad(team)
        state.squads[team] = {name = player or display.crew_name(team), player = player, team = team, fuse = 3,
                              soldiers = soldiers, full_health = 100 * #soldiers, kills = 0, damage = 0,
                              stock = {cluster = 2, mine = 2, airstrike = 1}}
        for _, id in ipairs(soldiers) do
            rubble.set_weapons(id, {})
            display.enlist(id)
        end
    end
    display.close_lobby()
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
        if #squad.soldiers > 0 then table.insert(standing, squad) end
    end
    if #standing < 2 then
        state.winner = standing[1]
        return rubble.end_round(state.winner and state.winner.name)
    end
    repeat
        state.squad = state.squads[(state.squad and state.squad.team or 0) % #state.squads + 1]
    until #state.squad.soldiers > 0
    state.turn, state.soldier = state.turn + 1, table.remove(state.squad.soldiers, 1)
    table.insert(state.squad.soldiers, state.soldier)
    if state.turn % 3 == 0 then hazards.drop_crate() end
    island.flood(state.turn // 2)
    rubble.set_wind(math.random(-STRONGEST_WIND, STRONGEST_WIND))
    enter("turn")
    arsenal.take_out()
    display.begin_turn()
    hand_over()
end

local function end_turn()
    local soldier = state.soldier
    if not soldier then return end
    computer.stop()
    if state.squad.player then rubble.control(state.squad.player, nil) end
    rubble.drive(soldier, {})
    rubble.rope(soldier)
    rubble.set_weapons(soldier, {})
    state.soldier, state.charge = nil, nil
    display.end_turn(soldier)
    enter("settle")
end

function rubble.on_start()
    end_turn()
    state.squads, state.sailors, state.turn, state.squad, state.winner = {}, {}, 0, nil, nil
    island.furnish()
    enter("lobby")
    show_lobby()
end

function rubble.on_end()
    end_turn()
    enter("over")
    rubble.set_wind(0)
    display.results(state.winner, SECONDS.over)
    for _, player in ipairs(rubble.players()) do
        rubble.sound(state.winner and state.winner.player == player.name and "victory" or "defeat", {to = player.name})
    end
end

function rubble.on_load() -- Edited rules have lost only their timers.
    hazards.relight_mines()
    if state.soldier then hand_over() end
end

rubble.on_join = show_lobby

function rubble.on_leave(player)
    show_lobby()
    if state.soldier and state.squad.player == player then end_turn() end
end

function rubble.on_command(player, name, args)
    if name == "map" and args.down then display.toggle_map(player) end
    if state.soldier and state.squad.player == player then
        if name == "fire" then arsenal.pull_trigger(player, args.down == true) end
        if name == "fuse" and args.down then arsenal.change_fuse() end
    end
    rubble.on_signal(name, args)
end

function rubble.on_hit(hit)
    if not hit.character then return end
    display.health_changed(hit.character, hit.x, hit.y)
    if hit.character == state.soldier then end_turn() end
end

function rubble.on_death(death) if death.prop then hazards.burst(death) else rubble.on_hit(death) end end

function rubble.on_tick()
    local busy = hazards.on_tick()
    if not SECONDS[state.phase] then return end
    state.ticks_left = state.ticks_left - 1
    local seconds = state.ticks_left > 0 and state.ticks_left % 60 == 0 and state.ticks_left // 60
    if state.phase == "over" then
        if seconds then display.results(state.winner, seconds) end
    elseif state.soldier then
        if seconds then display.clock(seconds) end
        if state.ticks_left > 0 then arsenal.on_tick() else end_turn() end
    elseif state.ticks_left <= (busy and -LONGEST_WAIT or 0) then
        next_turn()
    end
end
