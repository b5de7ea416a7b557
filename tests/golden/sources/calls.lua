-- Takes one step of a script every ten ticks, and counts the hooks that it hears.
local tally = require("tally")
local lift, ball, hat, tie

local steps = {
    function() lift, ball = rubble.spawn("lift", 320, 200), rubble.spawn("ball", 320, 180) end,
    function() rubble.set_velocity(lift, 10, -20) end,
    function() hat = rubble.spawn("coin", 0, 0) end,
    function() rubble.attach(hat, "bob", 0, -16) end,
    function() tie = rubble.join("spring", ball, lift, 325, 190, {stiffness = 3}) end,
    function() rubble.fill_polygon({{420, 260}, {440, 200}, {460, 260}}, "#8b5a2b") end,
    function() rubble.carve_polygon({{410, 240}, {470, 230}, {470, 238}, {410, 248}}) end,
    function() rubble.set_tile(30, 13, rubble.tile(30, 15)) end,
    function() rubble.rope("ann", 100, 110) end,
    function() rubble.tune("bob", {walk_speed = 200, height = 28, gravity_scale = 0.5}) end,
    function() rubble.set_weapons("bob", {"grenade"}) end,
    function() rubble.detach(hat) end,
    function() rubble.unjoin(tie) end,
    function() rubble.move(ball, 560, 180) end,
    function() rubble.rope("ann") end,
    function() rubble.move("ann", 610, 200) end,
    function() rubble.hurt("bob", 20, "ann") end,
    function() rubble.set_health("bob", 150) end,
    function() rubble.set_team("bob", 1) end,
    function() rubble.set_team_score(2, 7) end,
    function() rubble.carve(500, 275, 40) end,
    function() rubble.remove(lift) end,
}

function rubble.on_start()
    for _, coin in ipairs(rubble.objects("coin")) do rubble.set(coin.entity, "worth", coin.properties.worth) end
end

function rubble.on_tick(tick)
    if tick % 10 == 0 and steps[tick // 10] then steps[tick // 10]() end
    if tick % 30 ~= 0 then return end
    local seen = #rubble.props() + #rubble.joints() + #rubble.projectiles() + #rubble.zones() + #rubble.players()
    rubble.publish("seen", seen + rubble.seesaws()[1].angle + rubble.level().width + rubble.round().tick)
    rubble.set("ann", "buried", rubble.solid_at(440, 220), {to = "team"})
end

function rubble.on_touch(id, other)
    tally("touch")
    if other == "bob" and rubble.get(id, "worth") then rubble.publish("touching", #rubble.touching(id)) end
end

function rubble.before_fire() return rubble.round().tick % 2 == 0 end
function rubble.before_carve(_, x) return x > 10 end
function rubble.before_hit(hit) return hit.hit_points + 1 end

for _, name in ipairs({"end", "leave", "spawn", "input", "fire", "hit", "death", "exit", "untouch"}) do
    rubble["on_" .. name] = function() tally(name) end
end
