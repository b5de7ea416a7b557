-- The computer walks a little way towards an enemy, tries many arcs in its head, and fires the best, a little off.
local arsenal = require("arsenal")
local island = require("island")
local computer, state, timer = {}, rubble.state, nil
local GRAVITY, BLAST = 490, 48 -- Of the bazooka.

local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

local function survey() -- The soldier whose turn it is, and everyone, with the nearest enemies first.
    local me, all = rubble.character(state.soldier), rubble.characters()
    for _, other in ipairs(all) do other.rank = distance(me, other) + (other.team == me.team and 1e6 or 0) end
    table.sort(all, function(a, b) return a.rank < b.rank end)
    return me, all
end

-- The harm that a shot would do to enemies, less twice that to friends, and less a little for missing its target.
local function worth(me, all, target, vx, vy)
    local wind, at = rubble.round().wind, me
    for t = 0.1, 4, 0.1 do
        local x, y = me.x + vx * t + wind * t * t / 2, me.y + vy * t + GRAVITY * t * t / 2
        at = rubble.cast_ray(at.x, at.y, x, y, me.id) or {x = x, y = y}
        if at.kind then break end
    end
    local sum = -distance(at, target) / 10000
    for _, other in ipairs(all) do
        sum = sum + math.max(0, 1 - distance(at, other) / BLAST) * (other.team == me.team and -2 or 1)
    end
    return sum
end

local function take_aim()
    local me, all = survey()
    local best = {value = -math.huge, aim = -90, power = 1, target_x = all[1].x}
    for _, target in ipairs{table.unpack(all, 1, 6)} do
        for t = 0.2, 3, 0.2 do -- For each time of flight, one velocity ends at the target.
            local vx, vy = (target.x - me.x) / t - rubble.round().wind * t / 2, (target.y - me.y) / t - GRAVITY * t / 2
            local power = math.sqrt(vx * vx + vy * vy) / arsenal.TOP_SPEED
            local value = power <= 1 and target.team ~= me.team and worth(me, all, target, vx, vy) or -math.huge
            if value > best.value then best.value, best.power, best.aim = value, power, math.deg(math.atan(vy, vx)) end
        end
    end
    best.aim = best.aim + 2 * math.random() - 1
    best.weapon = best.value <= 0 and state.squad.stock.airstrike > 0 and "airstrike" or "bazooka"
    rubble.drive(me.id, {weapon = best.weapon, aim = best.aim})
    timer = rubble.after(0.7, function() arsenal.use(best) end)
end

function computer.play()
    local me, all = survey()
    local x = me.x + (all[1].x > me.x and 1 or -1) * (distance(me, all[1]) > 150 and 70 or -50)
    local y = island.surface(x)
    for _, prop in ipairs(rubble.props()) do
        if prop.class == "mine" and math.abs(prop.x - (me.x + x) / 2) < 50 then y = nil end
    end
    if y and y < me.y + 90 then rubble.go_to(me.id, x, y) end
    timer = rubble.after(2.5, take_aim)
end

function computer.stop() rubble.cancel(timer) end

return computer
