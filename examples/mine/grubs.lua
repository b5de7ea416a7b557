-- Grubs hatch in the dark near miners, find their way to the nearest, and bite.
local world = require("world")
local MOST, SIGHT = 12, 420

local function all_grubs()
    local grubs = {}
    for _, character in ipairs(rubble.characters()) do
        if not character.player then table.insert(grubs, character) end
    end
    return grubs
end

local function nearest_miner(grub, miners)
    local nearest, least = nil, SIGHT
    for _, miner in ipairs(miners) do
        local distance = miner.alive and math.sqrt((miner.x - grub.x) ^ 2 + (miner.y - grub.y) ^ 2) or math.huge
        if distance < least then nearest, least = miner, distance end
    end
    return nearest, least
end

local function hatch_near(miner)
    for _ = 1, 8 do
        local x, y = miner.x + math.random(140, 300) * (2 * math.random(2) - 3), miner.y + math.random(-120, 120)
        local is_open = world.depth(y) > 12 and x > 0 and x < rubble.level().width and not rubble.material_at(x, y)
        local id = is_open and rubble.spawn_character{x = x, y = y, name = "Grub", health = 30 + world.depth(y) // 4}
        if id then
            rubble.set(id, "sprite", "grub")
            return rubble.tune(id, {width = 16, height = 10, walk_speed = 70, jump_speed = 300, weight = 0.3})
        end
    end
end

rubble.every(4, function()
    local miners = rubble.players()
    local miner = #miners > 0 and miners[math.random(#miners)]
    if miner and miner.alive and #all_grubs() < math.min(MOST, 2 * #miners) then hatch_near(miner) end
end)

rubble.every(1, function()
    local miners = rubble.players()
    for _, grub in ipairs(all_grubs()) do
        local prey, distance = nearest_miner(grub, miners)
        if not prey then
            rubble.remove(grub.id)
        elseif distance < 26 then
            rubble.hurt(prey.name, 12, grub.id)
            rubble.sound("bite", {x = grub.x, y = grub.y})
        elseif rubble.round().tick >= (rubble.get(grub.id, "dozes_until") or 0) then
            rubble.go_to(grub.id, prey.x, prey.y)
        end
    end
end)

function rubble.on_arrive(grub, reached) -- One that is walled in waits for someone to dig nearer.
    if not reached then rubble.set(grub, "dozes_until", rubble.round().tick + 300, {to = "server"}) end
end
