-- Fills a world with `count` props and much else, and then spends three ticks' steps on the call that a signal names.
local random = math.random
local calls = {}
local count, call
local props, markers, characters, players, joints, zones = {}, {}, {}, {}, {}, {}

local function any(list) return list[random(#list)] end
local function x() return 40 + random(4 * count) end
local function y() return random(1000, 1980) end
local function ignore() end

local function triangle()
    local left, top = x(), y()
    return {{left, top}, {left + 30, top + 5}, {left + 10, top + 30}}
end

local function patch(top, scale, from)
    return {x = x(), y = top, width = 200, height = 80, scale = scale, from = from, to = 1}
end

local function make(i)
    local left, floor = 40 + i // 3 * 12, ({1920, 1600, 1280})[i % 3 + 1]
    if i % 4 == 0 then
        markers[#markers + 1] = rubble.spawn("marker", left, floor - 100)
    else
        props[#props + 1] = rubble.spawn("enemy", left, floor - 4, 8, 8)
    end
    if i % 4 == 1 then characters[#characters + 1] = rubble.spawn_character{x = left, y = floor - 40, health = 1e6} end
    if i % 10 == 1 then joints[#joints + 1] = rubble.join("hinge", props[#props], nil, left, floor - 4) end
    if i % 10 == 2 then
        zones[#zones + 1] = rubble.add_zone{x = left, y = floor - 200, width = 30, height = 30, drag = 1}
    end
    if i % 10 == 3 then rubble.fill(left, floor - 250, 11) end
    if i % 20 == 4 then rubble.shatter(i // 20, 19) end
    if i % 32 == 5 then players[#players + 1] = rubble.add_bot() end
    if i % 4 == 2 then rubble.shoot("dart", left, floor - 150, 5, 0) end
end

calls.nothing = ignore
calls.carve = function() rubble.carve(x(), random(1920, 1980), 8) end
calls.fill = function() rubble.fill(x(), y(), 8) end
calls.carve_polygon = function() rubble.carve_polygon(triangle()) end
calls.fill_polygon = function() rubble.fill_polygon(triangle(), "#806040") end
calls.carve_noise = function() rubble.carve_noise(patch(1900, 8, 0)) end
calls.fill_noise = function() rubble.fill_noise(patch(y(), 30, 0.3)) end
calls.shatter = function() rubble.shatter(random(0, 255), random(19, 29)) end
calls.set_tile = function() rubble.set_tile(random(0, 255), random(19, 29), 0) end
calls.set_tiles = function() rubble.set_tiles(random(0, 250), random(19, 28), 2, {0, 0, 0, 0}) end
calls.tile = function() rubble.tile(random(0, 255), random(19, 29)) end
calls.solid_at = function() rubble.solid_at(x(), y()) end
calls.material_at = function() rubble.material_at(x(), y()) end
calls.noise = function() rubble.noise(x() / 9, y() / 9) end
calls.explode = function() rubble.explode("bazooka", x(), y()) end
calls.shoot = function() rubble.shoot("bazooka", x(), y(), 0, 3000) end
calls.cast_ray = function() rubble.cast_ray(x(), y(), x(), y()) end
calls.spawn = function() rubble.remove(rubble.spawn("crate", x(), y()) or 1e9) end
calls.remove = function() rubble.remove(any(props)) end
calls.move = function() rubble.move(any(props), x(), y()) end
calls.move_character = function() rubble.move(any(characters), x(), y()) end
calls.push = function() rubble.push(any(props), 9, -9) end
calls.hurt = function() rubble.hurt(any(characters), 1) end
calls.set_health = function() rubble.set_health(any(characters), 50) end
calls.freeze = function() rubble.freeze(any(players), true) end
calls.player = function() rubble.player(any(players)) end
calls.players = rubble.players
calls.character = function() rubble.character(any(characters)) end
calls.characters = rubble.characters
calls.prop = function() rubble.prop(any(props)) end
calls.props = rubble.props
calls.pieces = rubble.pieces
calls.projectiles = rubble.projectiles
calls.zones = rubble.zones
calls.joints = rubble.joints
calls.objects = rubble.objects
calls.round = rubble.round
calls.spawn_character = function() rubble.spawn_character{} end
calls.control = function() rubble.control(any(players), any(characters)) end
calls.drive = function() rubble.drive(any(characters), {move = 1, fire = true}) end
calls.go_to = function() rubble.go_to(any(characters), x(), y()) end
calls.add_bot = rubble.add_bot
calls.remove_bot = function() rubble.remove_bot(any(players)) end
calls.mount = function() rubble.mount(any(characters), random(2) == 1 and any(props) or nil) end
calls.after = function() rubble.cancel(rubble.after(random(99), ignore)) end
calls.set_score = function() rubble.set_score(any(players), random(9)) end
calls.publish = function() rubble.publish("key" .. random(64), random()) end
calls.message = function() rubble.message("Hello") end
calls.set = function() rubble.set(any(props), "key" .. random(8), random()) end
calls.get = function() rubble.get(any(props), "key") end
calls.menu = function() rubble.menu(any(players), "shop", "Shop", {"rope", "drill"}) end
calls.report = function() rubble.report("score", {1, 2, 3}) end
calls.camera = function() rubble.camera(any(players), {x = x(), y = y()}) end
calls.label = function() rubble.label(any(props), random(99), {to = players[random(2)]}) end
calls.panel = function() rubble.panel(any(players), "bag", {type = "row", "Ore", {type = "bar", value = random()}}) end
calls.sound = function() rubble.sound("explosion", {x = x(), y = y()}) end
calls.effect = function() rubble.effect("text", x(), y(), {text = "Ouch"}) end
calls.set_team = function() rubble.set_team(any(players), random(2)) end
calls.set_weapons = function() rubble.set_weapons(any(players), {"bullet", "drill"}) end
calls.tune = function() rubble.tune(any(characters), {width = random(8, 60), height = random(8, 60)}) end
calls.rope = function() rubble.rope(any(characters), x(), y()) end
calls.set_velocity = function() rubble.set_velocity(any(props), 0, -200, 90) end
calls.set_angle = function() rubble.set_angle(any(props), random(360)) end
calls.attach = function() rubble.attach(any(markers), any(characters)) end
calls.detach = function()
    local id = any(props)
    rubble.attach(id, any(characters))
    rubble.detach(id)
end
calls.touching = function() rubble.touching(any(markers)) end
calls.join = function() rubble.join("rope", any(props), nil, x(), y()) end
calls.unjoin = function() rubble.unjoin(any(joints)) end
calls.set_motor = function() rubble.set_motor(any(joints), 90, 100) end
calls.set_zone = function() rubble.set_zone(any(zones), {x = x(), y = y()}) end
calls.add_zone = function() rubble.remove_zone(rubble.add_zone{x = x(), y = y(), width = 99, height = 99, drag = 1}) end

function rubble.on_signal(name, args)
    call, count = assert(calls[name], "there is no such call"), args.count
end

function rubble.on_tick(tick)
    for i = count * (tick - 1) // 20 + 1, math.min(count * tick // 20, count) do make(i) end
    while tick > 21 and tick <= 24 and rubble.steps_left() > 200000 do call() end
end
