-- Scenes of many bodies. A signal names one, and gives its `count`.
local ground = 1920
local scenes = {}
local count, made, ids = 0, 0, {}
local scene

-- The place of the i-th of a grid that grows upwards from the ground.
local function grid(i, columns, spacing, height)
    return 60 + (i - 1) % columns * spacing, ground - height - (i - 1) // columns * spacing
end

local function place_marker(i)
    return rubble.spawn("marker", grid(i, 160, 24, 100))
end

-- Ground with nothing under it: a disc with a bite out of one side.
local function make_rock(x, y, radius)
    rubble.fill(x, y, radius)
    rubble.carve(x + (math.random(2) == 1 and 1 - radius or radius - 1), y + math.random(-radius, radius) // 2,
        radius * 5 // 9)
end

scenes.balls = {make = function(i) return rubble.spawn("ball", grid(i, 200, 19, 120)) end}

scenes.crates = {make = function(i)
    local x, y = grid(i, 50, 22, 40)
    return rubble.spawn("crate", x + math.random(-2, 2), y, 16, 16)
end}

scenes.rocks = {make = function(i)
    local x, y = grid(i, 20, 48, 200)
    make_rock(x, y, 18)
end}

-- The heap is as wide whatever the count, so it grows in depth.
scenes.pieces = {make = function(i)
    local x, y = grid(i, 50, 34, 60)
    make_rock(x + math.random(-3, 3), y, 12)
end}

scenes.attributes = {make = place_marker, tick = function(tick)
    for i, id in ipairs(ids) do rubble.set(id, "heat", tick + i) end
end}

scenes.touches = {make = place_marker, start = function() rubble.on_touch = function() end end}

scenes.kinematic = {make = function(i)
    local id = rubble.spawn("shuttle", grid(i, 160, 24, 100))
    rubble.set_velocity(id, 10, -40, 30)
    return id
end}

-- Chains of ten that start level, and swing from a point.
scenes.jointed = {make = function(i)
    local chain, link = (i - 1) // 10, (i - 1) % 10
    local x, y = 200 + chain % 14 * 280 + link * 12, 40 + chain // 14 * 126
    local id = rubble.spawn("link", x + 6, y)
    rubble.join("hinge", id, link > 0 and ids[i - 1] or nil, x, y)
    return id
end}

function rubble.on_signal(name, args)
    scene, count = assert(scenes[name], "there is no such scene"), args.count
    if scene.start then scene.start() end
end

function rubble.on_tick(tick)
    -- A tick has steps for only so many.
    for i = made + 1, math.min(made + 100, count) do ids[i], made = scene.make(i), i end
    if scene and scene.tick then scene.tick(tick) end
end
