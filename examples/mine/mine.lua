-- Deep Dig: a crew digs for ore in a world that lasts. This file has the miners' tools.
local drill, pack, world = require("drill"), require("pack"), require("world")
require("grubs")

local inputs = {}
function rubble.on_input(player, input) inputs[player] = input end

local function equip(player)
    rubble.tune(player, {health = 100 + 25 * pack.count(player, "helmet")})
    pack.show(player)
end

function rubble.on_spawn(player)
    equip(player)
    rubble.set_health(player, 100 + 25 * pack.count(player, "helmet"))
end

function rubble.on_start()
    rubble.camera(nil, {zoom = 2})
    rubble.spawn("drill", world.camp.x + 76, world.camp.y)
end

function rubble.on_load()
    for _, miner in ipairs(rubble.players()) do equip(miner.name) end
end

function rubble.before_fire(player, weapon) return weapon ~= "dynamite" or pack.spend(player, "dynamite", 1) end

function rubble.before_carve(player, x, y)
    local pick = player and pack.count(player, "pick") or 0
    if pick > 0 then rubble.carve(x, y - 3 * pick, 16 + 3 * pick, player) end
end

local function is_anyone_in(left, top, right, bottom)
    for _, other in ipairs(rubble.characters()) do
        local is_level = other.y + 10 > top and other.y - 10 < bottom
        if other.alive and is_level and other.x + 5 > left and other.x - 5 < right then return true end
    end
end

local function build(miner, item, material, left, top, right, bottom)
    if is_anyone_in(left, top, right, bottom) or not pack.spend(miner.name, item, 1) then return false end
    rubble.fill_polygon(world.box(left, top, right, bottom), {material = material})
    return rubble.sound("place", {x = left, y = bottom})
end

-- Each is given a living miner and their controls, and says whether it worked.
local tools = {}

function tools.prop(miner, input) -- From floor to roof, on the side that they point to.
    local x = miner.x + (input.target_x < miner.x and -14 or 14)
    local roof, floor = rubble.cast_ray(x, miner.y, x, miner.y - 120), rubble.cast_ray(x, miner.y, x, miner.y + 120)
    if not (roof and floor) or floor.y - roof.y < 8 then return false end
    return build(miner, "timber", "timber", x - 3, roof.y - 4, x + 3, floor.y + 4)
end

function tools.block(miner, input) -- On a grid, as near to the pointer as they reach.
    local dx, dy = input.target_x - miner.x, input.target_y - miner.y
    local share = math.min(1, 48 / math.sqrt(dx * dx + dy * dy))
    local x, y = (miner.x + dx * share) // 16 * 16, (miner.y + dy * share) // 16 * 16
    return not rubble.material_at(x + 8, y + 8) and build(miner, "stone", "brick", x, y, x + 16, y + 16)
end

tools.drive = drill.get_in_or_out

function tools.home(miner)
    rubble.move(miner.mounted and miner.riding or miner.name, world.camp.x, world.camp.y)
    return rubble.sound("lift", {to = miner.name})
end

local function make(player, name)
    if not pack.make(player, name) then return end
    rubble.sound("made", {to = player})
    if name == "drill" then drill.build(player) else equip(player) end
end

local function controls_of(miner)
    return inputs[miner.name] or {move = 0, climb = 0, target_x = miner.x, target_y = miner.y}
end

function rubble.on_command(player, name, args)
    local miner = rubble.player(player)
    if name == "workshop" and args.down then pack.toggle_workshop(player) end
    if name == "make" and miner.alive then make(player, args.name) end
    if tools[name] and args.down and not (miner.alive and tools[name](miner, controls_of(miner))) then
        rubble.sound("refuse", {to = player})
    end
end

function rubble.on_strain(strain) -- The ground shakes under those who are near, and a bot reaches for a prop.
    for _, miner in ipairs(rubble.players()) do
        if miner.alive and math.abs(miner.x - strain.x) < 300 and math.abs(miner.y - strain.y) < 300 then
            rubble.camera(miner.name, {zoom = 2, shake = 3})
            if miner.bot and math.random(2) == 1 then tools.prop(miner, {target_x = strain.x}) end
        end
    end
end

function rubble.on_tick(tick)
    if tick % 2 ~= 0 then return end
    for _, miner in ipairs(rubble.players()) do
        if miner.mounted then drill.drive(miner, controls_of(miner), tick) end
        if miner.alive and tick % 30 == 0 then pack.show_depth(miner) end
    end
end

rubble.every(15, function() -- A bot works down a claim of its own, begins again at the bottom, and makes what it can.
    local level, miners = rubble.level(), rubble.players()
    for n, miner in ipairs(miners) do
        if miner.bot and miner.alive then
            if miner.y > level.height - 150 then tools.home(miner) end
            local claim = (n - 0.5) / #miners * level.width
            local y = math.abs(miner.x - claim) > 500 and miner.y - 40 or miner.y + math.random(150)
            rubble.set(miner.name, "goal_x", claim + math.random(-350, 350), {to = "owner"})
            rubble.set(miner.name, "goal_y", math.min(level.height - 60, y), {to = "owner"})
            local upgrade = math.random(2) == 1 and "pick" or "helmet"
            make(miner.name, pack.count(miner.name, "timber") < 2 and "timber" or upgrade)
        end
    end
end)
