-- A drill bores the way that its driver steers, and burns their coal.
local pack, world = require("pack"), require("world")
local drill = {}
local SPEED, COAL_A_STEP = 70, 1 / 120

function drill.build(player) -- It takes the place of their last, so that drills do not pile up.
    local own, miner = pack.of(player), rubble.player(player)
    local old = own.drill_id and rubble.prop(own.drill_id)
    if old and old.class == "drill" then rubble.remove(old.id) end
    rubble.carve(miner.x, miner.y - 10, 30)
    own.drill_id = rubble.spawn("drill", miner.x, miner.y - 4)
    if own.drill_id then rubble.mount(player, own.drill_id, 0, -11) end
end

function drill.get_in_or_out(miner) -- Whether they could.
    if miner.mounted then return rubble.mount(miner.name) end
    local taken = {}
    for _, other in ipairs(rubble.players()) do
        if other.mounted then taken[other.riding] = true end
    end
    for _, prop in ipairs(rubble.props()) do
        if not taken[prop.id] and math.abs(prop.x - miner.x) < 50 and math.abs(prop.y - miner.y) < 40 then
            return rubble.mount(miner.name, prop.id, 0, -11)
        end
    end
end

function drill.drive(miner, input, tick) -- Every other tick.
    local body = rubble.prop(miner.riding)
    local runs = (input.move ~= 0 or input.climb ~= 0) and pack.spend(miner.name, "coal", COAL_A_STEP)
    local is_left = input.move < 0 or input.move == 0 and (rubble.get(body.id, "animation") or ""):find("left")
    rubble.set(body.id, "animation", runs and (is_left and "left" or "right") or is_left and "parked_left" or nil)
    rubble.set_velocity(body.id, runs and input.move * SPEED or 0, runs and input.climb < 0 and -SPEED or body.vy)
    if not runs or tick % 4 ~= 0 then return end
    local x, floor = body.x + 10 * input.move, body.y + 10 + 3 * math.max(input.climb, 0)
    rubble.carve_polygon(world.box(x - 30, floor - 42, x + 30, floor), miner.name)
    if tick % 16 == 0 then rubble.sound("drill", {x = body.x, y = body.y}) end
end

return drill
