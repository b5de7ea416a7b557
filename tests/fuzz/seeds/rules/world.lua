local r = rubble
function r.on_tick(t)
r.carve(t * 9, 160, 12) r.fill(70, 150, 25) r.shatter(0, 0, t, 2) r.explode("cluster", 200, 150, "a")
r.shoot("drill", 9, 9, 900, 1000, "b") print(r.cast_ray(0, 0, 250, 190, "a"))
local id = r.spawn("enemy", 150, 90, 20, 100) r.push(id, 99999, -99999) r.hurt(id - 1, 60) r.remove(id - 2)
end
