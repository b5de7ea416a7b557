-- Taking, dropping, returning and capturing the flags. Team 1 is blue and team 2 is red.
local supplies = require("supplies")
local HELD_UP = 30 -- A carried flag flies above its carrier's name.

---@alias Flag {id: integer, colour: string, home: rubble.Prop, carrier: string?, returns_at: integer?}
local flags = rubble.state.flags or {} ---@type Flag[]
local capture, captures = {}, rubble.state.captures or {}
rubble.state.flags, rubble.state.captures = flags, captures -- So that a saved round outlives an edit to the rules.

function capture.start()
    for team, colour in ipairs{"blue", "red"} do
        local object = assert(rubble.objects(colour .. "_flag")[1], "the map has no " .. colour .. "_flag")
        flags[team] = {id = object.entity, colour = colour, home = rubble.prop(object.entity)}
        captures[team] = 0
    end
end

---@param flag Flag
local function send_home(flag)
    rubble.move(flag.id, flag.home.x, flag.home.y)
    flag.carrier, flag.returns_at = nil, nil
end

---@param player string
function capture.drop(player)
    for _, flag in ipairs(flags) do
        if flag.carrier == player then
            local at = rubble.prop(flag.id)
            local ground = rubble.cast_ray(at.x, at.y + HELD_UP, at.x, at.y + 1000, player)
            flag.carrier, flag.returns_at = nil, rubble.round().tick + 15 * 60
            if ground then rubble.move(flag.id, at.x, ground.y - 22) else send_home(flag) end
        end
    end
end

-- Each team hears its own side of what has happened.
---@param team integer
---@param its_sound string
---@param others_sound string
local function announce(team, its_sound, others_sound)
    for _, player in ipairs(rubble.players()) do
        rubble.sound(player.team == team and its_sound or others_sound, {to = player.name})
    end
end

---@param team integer Whose flag it is.
---@param player rubble.Player
local function reach(team, player)
    local flag, other = flags[team], flags[3 - team]
    if flag.carrier or not player.alive or rubble.round().over then return end
    if player.team ~= team then
        flag.carrier, flag.returns_at = player.name, nil
        rubble.attach(flag.id, player.name, 4, -HELD_UP)
        announce(team, "alarm", "taken")
        rubble.message(player.name .. " has the " .. flag.colour .. " flag")
    elseif flag.returns_at then
        send_home(flag)
        rubble.sound("returned")
        rubble.effect("sparkle", flag.home.x, flag.home.y)
        rubble.message(player.name .. " returns the " .. flag.colour .. " flag")
    elseif other.carrier == player.name then
        send_home(other)
        captures[team] = captures[team] + 1
        rubble.set_score(player.name, player.score + 5)
        supplies.pay(player.name, 30)
        announce(team, "captured", "alarm")
        rubble.effect("sparkle", player.x, player.y - 20)
        rubble.message(player.name .. " captures the " .. other.colour .. " flag")
    end
end

---@param tick integer
function capture.tick(tick)
    for team, flag in ipairs(flags) do
        if flag.returns_at and tick >= flag.returns_at then send_home(flag) end
        for _, target in ipairs(rubble.touching(flag.id)) do
            if type(target) == "string" then reach(team, rubble.player(target)) end
        end
    end
    for team, count in ipairs(captures) do rubble.set_team_score(team, count) end -- A kill is no team's point.
end

-- Bots fetch the other flag. Once it is taken they go to their own: to score, to guard it, or to win it back.
function capture.direct_bots()
    for _, player in ipairs(rubble.players()) do
        local ours, theirs = flags[player.team], flags[3 - player.team]
        local goal = rubble.prop((theirs.carrier or ours.returns_at) and ours.id or theirs.id)
        rubble.set(player.name, "goal_x", goal.x, {to = "owner"})
        rubble.set(player.name, "goal_y", goal.y, {to = "owner"})
    end
end

return capture
