-- Every other tick, one call that changes the world, at a random place.
local random = math.random

local function any(list) return list[random(#list)] end

local function spawn(x, y, props)
    if #props >= 50 then rubble.remove(any(props).id) end
    local class = any{"crate", "crate", "enemy", "wheel", "anvil", "straw", "ram", "post"}
    if class == "crate" then rubble.spawn(class, x, y, random(6, 64), random(6, 64)) else rubble.spawn(class, x, y) end
end

local function jagged(x, y)
    local points, reach = {}, any{15, 60, 180}
    for i = 1, random(3, 8) do points[i] = {x + random(-reach, reach), y + random(-reach, reach)} end
    return points
end

local calls = {
    spawn, spawn, spawn,
    function(x, y) rubble.carve(x, y, random(5, 60)) end,
    function(x, y) rubble.fill(x, y, random(5, 60)) end,
    function(x, y) rubble.carve_polygon(jagged(x, y)) end,
    function(x, y) rubble.fill_polygon(jagged(x, y), "#806040") end,
    function(x, y) rubble.set_tile(x // 20, y // 20, random(12)) end,
    function(x, y) rubble.shatter(x // 20, y // 20, 2, 2) end,
    function(x, y) rubble.explode(any{"bazooka", "cluster", "builder"}, x, y) end,
    function(x, y, props) rubble.move(any(props).id, x, y) end,
    function(_, _, props)
        rubble.set_velocity(any(props).id, random(-500, 500), random(-500, 500), random(-500, 500))
    end,
    function(_, _, props)
        local a, b = any(props), any(props)
        local kind = any{"hinge", "rope", "weld", "spring", "slider"}
        local motor = kind == "hinge" and random(2) == 1 and {motor_speed = 120, motor_force = 2000} or {}
        -- The two may be one, or too far apart.
        pcall(rubble.join, kind, a.id, random(3) > 1 and b.id or nil, a.x + random(-20, 20), a.y, motor)
    end,
}

function rubble.on_tick(tick)
    if tick % 2 == 0 then any(calls)(random(0, 1279), random(200, 719), rubble.props()) end
end
