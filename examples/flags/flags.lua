-- Capture the flag. Each hook hands what happens to the module that cares.
local capture = require("capture")
local classes = require("classes")
local rope = require("rope")
local supplies = require("supplies")

function rubble.on_start()
    capture.start()
    supplies.start()
end

-- All that lasts is in attributes and in rubble.state, so nobody needs to be greeted again.
function rubble.on_load()
    if not rubble.state.flags[1] then capture.start() end
end

function rubble.on_join(player)
    rubble.message("Bring their flag to yours. Say /class to change, and /t TEXT to talk to your team.", player)
    classes.offer(player)
end

rubble.on_spawn = classes.equip
rubble.on_input = rope.follow_trigger
rubble.on_leave = capture.drop

function rubble.before_fire(player, weapon)
    return weapon ~= "hook" and supplies.spend_ammo(player)
end

function rubble.before_hit(hit)
    if hit.player then return hit.hit_points * classes.of(hit.player).harm end
end

function rubble.on_touch(id, other)
    if type(other) == "string" then supplies.touch(rubble.prop(id), other) end
end

function rubble.on_death(death)
    if not death.player then return end
    capture.drop(death.player)
    if death.by and death.by ~= death.player then supplies.pay(death.by, 10) end
end

function rubble.on_tick(tick)
    capture.tick(tick)
    supplies.tick(tick)
    if tick % 20 == 0 then capture.direct_bots() end
end

---@param speaker string
---@param text string
local function tell_team(speaker, text)
    local team = rubble.player(speaker).team
    for _, player in ipairs(rubble.players()) do
        if player.team == team then rubble.message("(team) " .. speaker .. ": " .. text, player.name) end
    end
end

-- A client may send anything, so nothing in `args` is trusted.
function rubble.on_command(player, name, args)
    if name == "class" then classes.choose(player, args.choice) end
    if name == "buy" then supplies.sell(player, args.choice) end
    if name ~= "say" or type(args.text) ~= "string" then return end
    if args.text == "/class" then classes.offer(player) end
    if args.text:sub(1, 3) == "/t " then tell_team(player, args.text:sub(4)) end
    return args.text:sub(1, 1) ~= "/"
end

function rubble.on_end(winner)
    local players = {}
    for i, player in ipairs(rubble.players()) do
        players[i] = {name = player.name, team = player.team, score = player.score, deaths = player.deaths}
    end
    local level, captures = rubble.level().name, rubble.round().team_scores
    rubble.report("result", {level = level, winner = winner, captures = captures, players = players})
    local rotation = rubble.objects("rotation")[1]
    if rotation then rubble.next_level(rotation.properties.next) end
end
