-- Rules that make random calls, all of them valid, until the calm. They log "moved TARGET" for whatever they put
-- somewhere else and "pushed" when they hand out speed, so that the test can tell a jump that has a cause.
local CALM_TICK = 600
local random = math.random
local counts, motors, timers = {}, {}, {}
local handle_a_character = require("random_characters")

local function pick(list) return #list > 0 and list[random(#list)] or nil end
local function any_x() return random(30, 610) end
local function any_y() return random(30, 450) end
local function any_speed() return random(-1, 1) * pick{100, 400, 1500} end
local function any_weapon() return pick{"bullet", "bazooka", "grenade", "cluster", "drill", "builder", "rail"} end
local function is_calm() return rubble.round().tick >= CALM_TICK end

-- Calls `act` with a random player or prop, if there is one.
local function with(list, act)
    return function()
        local chosen = pick(list())
        if chosen then act(chosen, chosen.id or chosen.name) end
    end
end
local function with_player(act)
    return with(rubble.characters, function(character) act(character, character.player or character.id) end)
end
local function with_prop(act) return with(rubble.props, act) end

-- A place with nothing within `reach`, or nil. Rules put a prop exactly where they are told to.
local function clear_place(reach)
    local x, y = any_x(), any_y()
    for dy = -reach, reach, 4 do
        if rubble.cast_ray(x - reach, y + dy, x + reach, y + dy) then return end
    end
    if not rubble.cast_ray(x, y - reach, x, y + reach) then return x, y end
end

local function any_polygon()
    local x, y, points = any_x(), random(200, 440), {}
    for i = 1, random(3, 6) do points[i] = {x + random(-40, 40), y + random(-40, 40)} end
    return points
end

-- The first thing under a point: its id if it is a body, and where it was met.
local function body_below(x, y)
    local hit = rubble.cast_ray(x, y, x, y + 120)
    if hit then return hit.prop or hit.piece or hit.seesaw, hit.x, hit.y end
end

local function join(prop)
    local kind, options = pick{"hinge", "rope", "weld", "spring", "slider"}, {break_force = pick{0, 10, 100}}
    local other, x, y = body_below(prop.x, prop.y + 26)
    if not x or other == prop.id then return end
    if kind ~= "rope" and kind ~= "spring" then x, y = prop.x + random(-4, 4), prop.y end
    if (kind == "hinge" or kind == "slider") and random(2) == 1 then
        options.motor_speed, options.motor_force = pick{-90, 45}, 10
        options.lower_limit, options.upper_limit = -40, 40
    end
    local id = rubble.join(kind, prop.id, other, x, y, options)
    if id and options.motor_speed then motors[#motors + 1] = id end
end

local calls = {
    function() rubble.carve(any_x(), random(200, 450), random(2, 45)) end,
    function() rubble.carve_polygon(any_polygon()) end,
    function() rubble.fill(any_x(), random(200, 450), random(2, 30)) end,
    function() rubble.fill_polygon(any_polygon(), "#aa5500") end,
    function() rubble.carve_noise{x = any_x(), y = any_y(), width = 60, height = 60, scale = 30, from = 0.2} end,
    function() rubble.set_tile(random(2, 29), random(10, 21), random(0, 12), pick{"solid", "breakable"}) end,
    function() rubble.shatter(random(0, 28), random(10, 20), 3, 3) end,
    function() rubble.explode(any_weapon(), any_x(), any_y(), "ann") end,
    function() rubble.shoot(any_weapon(), any_x(), any_y(), any_speed(), random(100, 900), "bob") end,
    function() rubble.set_wind(random(-200, 200)) end,
    function()
        local x, y = any_x(), any_y()
        timers[#timers + 1] = pick{rubble.after, rubble.every}(random(), function()
            rubble.publish("seen", (rubble.material_at(x, y) or "air") .. #rubble.pieces() .. rubble.steps_left())
        end)
        if random(3) == 1 then rubble.cancel(pick(timers)) end
    end,
    function() if random(30) == 1 then rubble.end_round("nobody") end end,
    function()
        local x, y = clear_place(28)
        if x then rubble.spawn(pick{"coin", "post", "tray", "ball", "anvil"}, x, y) end
    end,
    function()
        local x, y = clear_place(24)
        if x then rubble.spawn(pick{"crate", "enemy"}, x, y, random(4, 40), random(4, 40)) end
    end,
    with(rubble.joints, function(_, id) if random(3) == 1 then rubble.unjoin(id) end end),
    with_prop(join),
    with(rubble.joints, function(joint, id)
        if rubble.set_motor(id, pick{-45, 0, 45}, 10) then motors[#motors + 1] = joint.id end
    end),
    function()
        local x, y = clear_place(28)
        local id = x and rubble.spawn(pick{"barrel", "ball", "post"}, x, y, random(8, 36), random(8, 36))
        if id then rubble.set_angle(id, random(360)) end
    end,
    function()
        rubble.shoot("grenade", any_x(), any_y(), any_speed(), 0, nil, {fuse = random(), carve_radius = random(0, 30)})
    end,
    with(rubble.projectiles, function(_, id) rubble.remove(id) end),
    function()
        rubble.add_zone{name = "pool", x = any_x(), y = any_y(), width = random(200), height = random(100),
            buoyancy = pick{0, 1.7}, drag = 3, climb = random(4) == 1}
    end,
    with(rubble.zones, function(zone)
        if not zone.id then return end
        if random(3) == 1 then rubble.remove_zone(zone.id) else rubble.set_zone(zone.id, {y = zone.y - 7.5}) end
    end),
    with_prop(function(_, id) if #rubble.props() > 12 then rubble.remove(id) end end),
    with_prop(function(_, id) rubble.set(id, "mark", random(1000), {to = "all"}) end),
    with_prop(function(_, id)
        rubble.push(id, any_speed(), any_speed())
        rubble.log("pushed")
    end),
    with_prop(function(prop, id)
        local share = prop.class == "tray" and 0.05 or 1
        rubble.set_velocity(id, any_speed() * share, any_speed() * share, random(-360, 360) * share)
        rubble.log("pushed")
    end),
    with_prop(function(_, id)
        local x, y = clear_place(32)
        if x and rubble.move(id, x, y) then rubble.log("moved " .. id) end
    end),
    with_prop(function(prop, id)
        local player = pick(rubble.players())
        if prop.carrier then
            rubble.detach(id)
            rubble.log("pushed")
        elseif player and rubble.attach(id, player.name, 0, -8) then
            rubble.log("moved " .. id)
        end
    end),
    with_player(function(_, name) rubble.push(name, any_speed(), any_speed()) end),
    with_player(function(_, name) rubble.hurt(name, random(60), "cy") end),
    with_player(function(player, name)
        local camera = pick{{follow = name, shake = 3}, {x = any_x(), y = any_y(), zoom = 0.5}, false}
        local panel = pick{{type = "row", "x", {type = "bar", value = random()}}, false}
        rubble.camera(player.player, camera or nil)
        rubble.panel(player.player, pick{"a", "b"}, panel or nil)
        rubble.label(name, pick{"Mo", 7}, {to = pick{"cy", false} or nil})
    end),
    with_prop(function(prop, id)
        rubble.label(id, prop.class)
        rubble.sound("hit", {x = prop.x, y = prop.y})
        rubble.effect("text", prop.x, prop.y, {text = id})
    end),
    with_player(function(_, name) rubble.freeze(name, random(5) == 1) end),
    with_player(function(_, name) rubble.set_weapons(name, random(3) == 1 and {any_weapon()} or nil) end),
    with_player(function(_, name) if rubble.move(name, any_x(), any_y()) then rubble.log("moved " .. name) end end),
    with_player(function(_, name)
        rubble.tune(name, {width = random(4, 30), height = random(8, 60), gravity_scale = pick{0.5, 1, 1, 2}})
    end),
    with_player(function(player, name)
        local hit = rubble.cast_ray(player.x, player.y, player.x + random(-200, 200), player.y - 300, name)
        if hit and not player.rope_length then rubble.rope(name, hit.x, hit.y) else rubble.rope(name) end
    end),
    with_player(function(player) rubble.fill(player.x + random(-10, 10), player.y, random(4, 30)) end),
    with_player(function(player) rubble.carve(player.x, player.y + 30, random(10, 30)) end),
}

-- Stops whatever would otherwise be driven for ever.
local function calm_down()
    rubble.remove_bot("robot")
    for _, id in ipairs(motors) do rubble.unjoin(id) end
    for _, character in ipairs(rubble.characters()) do
        rubble.rope(character.id)
        rubble.drive(character.id)
    end
    for _, prop in ipairs(rubble.props()) do
        if prop.class == "tray" then rubble.set_velocity(prop.id, 0, 0, 0) end
    end
end

function rubble.on_tick(tick)
    if tick == CALM_TICK then calm_down() end
    if tick < CALM_TICK and random(15) == 1 then handle_a_character() end
    if tick < CALM_TICK and random(5) == 1 then pick(calls)() end
end

-- A hook that publishes how often it was called, so that the hashes cover its calls and its variables.
local function counter(name)
    return function()
        counts[name] = (counts[name] or 0) + 1
        rubble.publish(name, counts[name])
    end
end
for _, name in ipairs{
    "start", "end", "join", "leave", "spawn", "input", "fire", "hit", "death", "tile_broken", "enter", "exit", "touch",
    "untouch", "signal", "explosion", "collapse",
} do
    rubble["on_" .. name] = counter(name) -- luacheck: ignore 122
end

function rubble.on_carve(carve)
    for _, pixels in pairs(carve.pixels) do counts.carved = (counts.carved or 0) + pixels end
    rubble.publish("carved", counts.carved)
end

function rubble.on_command(player, name)
    if name == "dice" then rubble.set(player, "dice", random(6), {to = "all"}) end
end

function rubble.before_hit(hit)
    if not is_calm() and random(8) == 1 then return (hit.hit_points + 1) // 2 end
end
