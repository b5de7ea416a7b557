-- A scene for each feature. A signal names one, and gives its `count`. Things are as close together at any count.
-- The measure `features` runs each at its `most`, which is near the feature's limit, and at a tenth of that.
local scenes = {}
local count, made, ids = 0, 0, {}
local scene

-- The i-th of the places along the floors, `spacing` apart, and `height` above them.
local function spot(i, spacing, height)
    return 40 + i // 3 * spacing, ({1920, 1600, 1280})[i % 3 + 1] - height
end

local function crate(i)
    local x, y = spot(i, 12, 4)
    return rubble.spawn("crate", x, y, 8, 8)
end

local function marker(i) return rubble.spawn("marker", spot(i, 12, 100)) end

local function character(i, spacing)
    local x, y = spot(i, spacing or 24, 30)
    return rubble.spawn_character{x = x, y = y}
end

local function pace(tick)
    if tick % 30 ~= 0 then return end
    for _, id in ipairs(ids) do rubble.drive(id, {move = tick % 60 == 0 and 1 or -1, jump = id % 4 == 0}) end
end

local function ignore() end

-- Calls `act` for a share of the things in each tick, so that all get their turn.
local function in_turns(ticks, act)
    return function(tick)
        for i = tick % ticks + 1, made, ticks do act(i, tick) end
    end
end

local function shatter(i) rubble.shatter(i // 11, 19 + i % 11) end

scenes.sleeping_crates = {most = 2000, make = crate}

scenes.walkers = {most = 1000, make = character, tick = pace}

scenes.walkers_on_crates = {most = 1000, tick = pace, make = function(i)
    crate(2 * i)
    crate(2 * i + 1)
    return character(i)
end}

scenes.riders = {most = 1000, make = function(i)
    local id = character(i)
    rubble.mount(id, crate(2 * i), 0, -16)
    return id
end}

scenes.routes = {most = 1000, make = character, tick = in_turns(60, function(i, tick)
    rubble.go_to(ids[i], spot(i + 3 * (tick % 7), 24, 10))
end)}

scenes.goals_out_of_reach = {most = 1000, make = function(i)
    rubble.go_to(character(i), spot(i + 1, 24, 10))
end}

scenes.bots = {most = 120, make = function() return rubble.add_bot() end, start = function()
    local arrivals = 0
    rubble.on_spawn = function(player)
        arrivals = arrivals + 1
        rubble.move(player, spot(arrivals % count, 200, 30))
    end
end}

scenes.shots_among_posts = {most = 2000, make = function(i)
    rubble.spawn("post", spot(i, 12, 100))
    local x, y = spot(i, 12, 130)
    rubble.shoot("dart", x, y, 10, 0)
end}

scenes.shots_among_walkers = {most = 1000, tick = pace, make = function(i)
    local x, y = spot(i, 24, 200)
    rubble.shoot("dart", x, y, 10, 0)
    return character(i)
end}

scenes.blasts = {most = 2000, make = crate, tick = in_turns(100, function(i)
    rubble.explode("puff", spot(i, 12, 4))
end)}

scenes.rays = {most = 2000, make = crate, tick = in_turns(10, function(i)
    local x, y = spot(i, 12, 60)
    rubble.cast_ray(x, y, x, y + 70)
end)}

scenes.zones = {most = 2000, start = function() rubble.on_enter = ignore end, make = function(i)
    local x, y = spot(i, 12, 60)
    if i % 8 == 0 then rubble.add_zone{x = x, y = y, width = 90, height = 60, buoyancy = 2, drag = 0.5} end
    return crate(i)
end}

scenes.walkers_in_zones = {most = 1000, tick = pace, start = function() rubble.on_enter = ignore end, make = function(i)
    local x, y = spot(i, 24, 60)
    if i % 4 == 0 then rubble.add_zone{x = x, y = y, width = 40, height = 60, drag = 0.5} end
    return character(i)
end}

scenes.touching_column = {most = 2000, start = function() rubble.on_touch = ignore end, make = function(i)
    return rubble.spawn("marker", 100, 1900 - 10 * i)
end}

scenes.asking_touches = {most = 2000, make = marker, tick = in_turns(10, function(i) rubble.touching(ids[i]) end)}

scenes.attached = {most = 2000, make = function(i)
    local id = marker(i)
    if i > 1 then rubble.attach(id, ids[i - 1], 1, 0) end
    return id
end, tick = function(tick) rubble.move(ids[1], 100, 300 + tick) end}

scenes.replaced = {most = 2000, make = crate, tick = in_turns(20, function(i)
    rubble.remove(ids[i])
    ids[i] = crate(i)
end)}

scenes.teleported = {most = 2000, make = crate, tick = in_turns(20, function(i)
    rubble.move(ids[i], spot(i, 12, 30))
end)}

scenes.welded = {most = 2000, make = function(i)
    local x, y = 40 + (i - 1) // 10 * 40, 1920 - 4 - (i - 1) % 10 * 8
    local id = rubble.spawn("crate", x, y, 8, 8)
    if i % 10 ~= 1 then rubble.join("weld", id, ids[i - 1], x, y + 4) end
    return id
end, tick = in_turns(20, function(i) rubble.push(ids[i], 20, 0) end)}

scenes.roped = {most = 2000, make = function(i)
    local x, y = spot(i, 12, 200)
    local id = rubble.spawn("crate", x, y, 6, 6)
    rubble.join("rope", id, nil, x + 20, y - 100)
    return id
end}

scenes.timers = {most = 4000, make = function() return rubble.every(0.05, ignore) end}

scenes.many_attributes = {most = 250, make = function(i)
    local id = marker(i)
    for key = 1, 64 do rubble.set(id, "key" .. key, 0) end
    return id
end, tick = function(tick)
    for _, id in ipairs(ids) do rubble.set(id, "key1", tick) end
end}

scenes.attributes = {most = 2000, make = marker, tick = function(tick)
    for i, id in ipairs(ids) do rubble.set(id, "heat", tick + i) end
end}

scenes.labelled = {most = 2000, make = marker, tick = in_turns(4, function(i, tick) rubble.label(ids[i], tick) end)}

scenes.effects = {most = 500, make = ignore, tick = in_turns(4, function(i)
    local x, y = spot(i, 12, 60)
    rubble.effect("text", x, y, {text = i})
end)}

scenes.labelled_crowd = {most = 2000, tick = scenes.labelled.tick, make = function(i)
    return rubble.spawn("marker", 40 + i % 50 * 12, 1900 - i // 50 * 6)
end}

scenes.sounds = {most = 500, make = ignore, tick = in_turns(4, function(i)
    local x, y = spot(i, 12, 60)
    rubble.sound("explosion", {x = x, y = y})
end)}

scenes.panels = {most = 500, make = ignore, tick = function(tick)
    local grid = {type = "grid", columns = 25}
    for i = 1, made do grid[i] = {type = "text", text = (tick + i) % 10} end
    rubble.panel(nil, "board", grid)
end}

scenes.digging = {most = 2000, make = crate, tick = in_turns(50, function(i, tick)
    rubble.carve(40 + i * 4, 1920 + tick // 10, 6)
end)}

scenes.building = {most = 2000, make = crate, tick = in_turns(50, function(i, tick)
    rubble.fill(40 + i * 4, 1925 - tick // 20, 6)
end)}

scenes.digging_under_walkers = {most = 1000, make = character, tick = in_turns(25, function(i, tick)
    rubble.carve(40 + i * 8, 1920 + tick // 10, 6)
end)}

scenes.dug_pieces = {most = 1000, make = function(i)
    local x, y = spot(i, 24, 14)
    rubble.fill(x, y, 11)
end, tick = in_turns(50, function(i)
    local x, y = spot(i, 24, math.random(4, 20))
    rubble.carve(x + 11, y, 2)
end)}

-- Each tile is 36 blocks.
scenes.blocks = {most = 2750, make = shatter}

scenes.blocks_and_crates = {most = 550, make = function(i)
    shatter(i)
    rubble.spawn("crate", 20 + i * 3, 500 - i % 5 * 20, 10, 10)
end}

scenes.blocks_in_zones = {most = 550, make = function(i)
    shatter(i)
    if i % 3 == 0 then rubble.add_zone{x = i * 3, y = 500, width = 9, height = 460, drag = 1} end
end}

scenes.blasted_blocks = {most = 550, make = shatter, tick = in_turns(20, function(i)
    rubble.explode("puff", i * 3, 950)
end)}

function rubble.on_signal(name, args)
    scene, count = assert(scenes[name], "there is no such scene"), args.count
    if scene.start then scene.start() end
end

-- Any count takes 40 ticks to make.
function rubble.on_tick(tick)
    for i = made + 1, math.min(count * tick // 40, count) do ids[i], made = scene.make(i), i end
    if scene.tick and made > 0 then scene.tick(tick) end
end
