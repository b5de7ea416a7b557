-- Soil, stone and slate, with sand, caves and ores that get richer with depth.
local world, level = {}, rubble.level()
local camp = rubble.objects("solid")[1]
world.camp = {x = camp.x + camp.width / 2, y = camp.y - 12}

local function bed(material, top_at)
    local outline = {{level.width, level.height}, {0, level.height}}
    for x = 0, level.width, 16 do table.insert(outline, {x, top_at(x)}) end
    rubble.fill_polygon(outline, {material = material})
end

-- Each has its material, the depths between which it lies, the size of its pockets, and their rarity.
local POCKETS = {
    {"sand", 30, 1500, 170, 0.55}, {"coal", 40, 1300, 70, 0.55}, {"iron", 300, 2100, 60, 0.58},
    {"gold", 900, 2700, 50, 0.64}, {"gem", 1700, 2700, 36, 0.7},
}

function rubble.on_generate(seed)
    if #rubble.objects("terrain") > 0 then return end -- A level with terrain of its own is played as drawn.
    bed("soil", function(x)
        local wildness = math.min(1, math.max(0, math.abs(x - world.camp.x) - camp.width / 2) / 500)
        return camp.y + wildness * (70 * rubble.noise(x / 500, 0.5, seed) + 14 * rubble.noise(x / 90, 3.5, seed) - 40)
    end)
    bed("stone", function(x) return camp.y + 260 + 90 * rubble.noise(x / 400, 5.5, seed) end)
    bed("slate", function(x) return camp.y + 1400 + 200 * rubble.noise(x / 600, 9.5, seed) end)
    for n, pocket in ipairs(POCKETS) do
        local material, from, to, scale, rarity = table.unpack(pocket)
        rubble.fill_noise{y = camp.y + from, height = to - from, scale = scale, seed = seed + n, from = rarity,
                          material = material, only_ground = true}
    end
    for cell = 0, 16 * 10 - 1 do -- Low, wide caves, far enough apart for the rock between them to bear its load.
        local x = cell % 16 * 512 + math.random(140, 370)
        local y = camp.y + 150 + cell // 16 * 250 + math.random(130)
        local half_width, half_height, outline = math.random(50, 110), math.random(18, 40), {}
        for step = 1, 32 do
            local across, down = math.cos(step * math.pi / 16), math.sin(step * math.pi / 16)
            local swell = 1 + 0.5 * rubble.noise(x + 1.5 * across, y + 1.5 * down, seed)
            outline[step] = {x + across * half_width * swell, y + down * half_height * swell}
        end
        rubble.carve_polygon(outline)
    end
end

function world.depth(y) return math.max(0, math.floor((y - camp.y) / 10)) end -- In metres.

function world.box(left, top, right, bottom) return {{left, top}, {right, top}, {right, bottom}, {left, bottom}} end

return world
