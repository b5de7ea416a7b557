local tally = require("tally")

function rubble.on_generate(seed)
    local points = {{0, 320}}
    for x = 0, 640, 16 do points[#points + 1] = {x, 180 + 30 * rubble.noise(x / 200, 0.5, seed)} end
    points[#points + 1] = {640, 320}
    rubble.fill_polygon(points, {material = "soil"})
    rubble.fill_noise{scale = 40, seed = seed, from = 0.4, material = "gold", only_ground = true}
    rubble.carve_noise{y = 240, height = 60, scale = 120, seed = seed + 1, from = 0.3}
end

function rubble.on_start()
    local water = rubble.add_zone{x = 0, y = 290, width = 640, height = 30, buoyancy = 1.3, drag = 2}
    rubble.every(1, function() rubble.set_zone(water, {y = 290 - rubble.round().tick // 4, height = 120}) end)
    rubble.go_to(rubble.spawn_character{x = 300, y = 120, name = "Walker"}, 420, 170)
    rubble.drive(rubble.spawn_character{x = 600, y = 120, health = 20}, {move = -1, jump = true})
    rubble.mount(rubble.spawn_character{x = 520, y = 60}, rubble.spawn("cart", 520, 100), 0, -15)
    rubble.after(2, function() rubble.shoot("grenade", 500, 60, 0, 100, nil, {fuse = 0.5}) end)
end

function rubble.on_join(player)
    local first, second = rubble.spawn_character(), rubble.spawn_character{x = 200, y = 120}
    rubble.control(player, first)
    rubble.after(1, function() rubble.control(player, second) end)
end

function rubble.on_explosion() tally("explosions") end
function rubble.on_arrive(_, reached) rubble.publish("reached", reached) end

function rubble.on_carve(carve)
    rubble.state.gold = (rubble.state.gold or 0) + (carve.pixels.gold or 0)
    rubble.publish("gold", rubble.state.gold)
end
