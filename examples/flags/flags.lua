-- Capture the flag. Each hook hands what happens to the module that cares.
local capture = require("capture")
local classes = require("classes")
local display = require("display")
local rope = require("rope")
local supplies = require("supplies")

function rubble.on_start()
    capture.start()
    supplies.start()
    display.start_round()
end

-- All that lasts is in attributes and in rubble.state, so nobody needs to be greeted again.
function rubble.on_load()
    if not rubble.state.flags[1] then capture.start() end
end

rubble.on_join = classes.offer

function rubble.on_spawn(player)
    classes.equip(player)
    rubble.camera(player)
end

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

function rubble.on_untouch(id, other)
    local entity = rubble.prop(id)
    if entity and entity.class == "shop" and type(other) == "string" then rubble.panel(other, "shop") end
end

function rubble.on_death(death)
    if not death.player then return end
    capture.drop(death.player)
    if death.by and death.by ~= death.player then
        supplies.pay(death.by, 10)
        rubble.effect("text", death.x, death.y - 30, {text = "+10 gold", color = "#ffd24a", to = death.by})
        rubble.camera(death.player, {follow = death.by, shake = 6})
    end
end

function rubble.on_tick(tick)
    capture.tick(tick)
    supplies.tick(tick)
    if tick % 20 == 0 then capture.direct_bots() end
    if tick % 5 ~= 0 then return end
    display.flags(rubble.state.flags)
    for _, player in ipairs(rubble.players()) do display.kit(player) end
end

-- A client may send anything, so nothing in `args` is trusted.
function rubble.on_command(player, name, args)
    if name == "class" then classes.choose(player, args.choice) end
    if name == "buy" then supplies.sell(player, args.choice) end
    if name == "pick_class" and args.down then classes.offer(player) end
end

function rubble.on_end(winner)
    display.end_round()
    rubble.panel(nil, "shop")
    local players = {}
    for i, player in ipairs(rubble.players()) do
        players[i] = {name = player.name, team = player.team, score = player.score, deaths = player.deaths}
    end
    local level, captures = rubble.level().name, rubble.round().team_scores
    rubble.report("result", {level = level, winner = winner, captures = captures, players = players})
    local rotation = rubble.objects("rotation")[1]
    if rotation then rubble.next_level(rotation.properties.next) end
end
