-- The island and the sea. A level with terrain of its own is played as drawn, with a soldier at each team's spawns.
local island, state, level = {}, rubble.state, rubble.level()
local drawn = #rubble.objects("terrain") > 0
local NAMES = {"Al", "Bo", "Cob", "Dot", "Eli", "Fay", "Gus", "Hob", "Ivy", "Jo", "Kit", "Lu", "Mo", "Ned", "Oz", "Pip"}

function rubble.on_generate(seed)
    if drawn then return end
    local outline = {}
    for x = 80, level.width - 80, 8 do
        local shore = math.min(1, (x - 80) / 220, (level.width - 80 - x) / 220)
        local hills = 300 + 170 * rubble.noise(x / 260, 0.5, seed) + 30 * rubble.noise(x / 70, 7.5, seed)
        table.insert(outline, {x, level.height - hills * shore * (2 - shore)})
    end
    rubble.fill_polygon(outline, {material = "soil"})
    rubble.fill_noise{scale = 90, seed = seed + 1, from = 0.45, material = "rock", only_ground = true}
    rubble.carve_noise{scale = 150, seed = seed + 2, from = 0.5}
end

function island.surface(x) -- The y of the topmost ground at x, if that is bare and well above the sea.
    local ground = rubble.cast_ray(x, 0, x, state.sea_level - 40)
    return ground and ground.kind == "terrain" and ground.y or nil
end

local function free_place() -- Just above bare and level ground. Each try settles for a shorter stretch of it.
    for room = 10, 0.1, -0.1 do
        local x = math.random(level.width)
        local y = island.surface(x)
        for n = -2, 2 do y = y and math.abs((island.surface(x + n * room) or math.huge) - y) < 24 and y end
        if y then return x, y - 16 end
    end
    return level.width / 2, 0
end

function island.furnish()
    state.sea_level = level.height - 60
    state.sea = rubble.add_zone{name = "sea", x = -level.width, y = state.sea_level, width = 3 * level.width,
                                height = 2 * level.height, buoyancy = 0.5, drag = 3}
    for n = 1, drawn and 0 or 8 do rubble.spawn(n % 2 == 0 and "barrel" or "mine", free_place()) end
end

function island.land_squad(team)
    local soldiers = {}
    local function land(x, y)
        local name = NAMES[(4 * team - 4 + #soldiers) % #NAMES + 1]
        table.insert(soldiers, rubble.spawn_character{x = x, y = y, team = team, name = name})
    end
    for _, spawn in ipairs(rubble.objects("spawn")) do
        if spawn.properties.team == team then land(spawn.x, spawn.y) end
    end
    for _ = 1, #soldiers == 0 and 4 or 0 do land(free_place()) end
    return soldiers
end

function island.flood(pixels)
    state.sea_level = state.sea_level - pixels
    rubble.set_zone(state.sea, {y = state.sea_level})
end

function island.splash(x)
    rubble.effect("splash", x, state.sea_level)
    rubble.sound("splash", {x = x, y = state.sea_level})
end

function rubble.on_enter(visit)
    if visit.zone ~= "sea" or visit.prop and visit.prop == state.mark then return end
    local sunk = visit.character and rubble.character(visit.character) or visit.prop and rubble.prop(visit.prop)
    if sunk and sunk.class ~= "fire" then island.splash(sunk.x) end
    if visit.character then rubble.hurt(visit.character, 1000000) else rubble.remove(visit.prop) end
end

return island
