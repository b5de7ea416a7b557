local r, a = rubble, require("lib.a")
function r.on_start()
    flag, ball = r.spawn("flag", 50, 150), r.spawn("ball", 100, 40)
    r.unjoin(r.join("hinge", ball, 1, 100, 40, {motor_speed = 90}))
    r.join("rope", ball, nil, 100, 10, {length = 50})
    r.set_velocity(ball, 10, 0, 90)
    r.carve_polygon{{90, 160}, {120, 160}, {100, 180}}
    r.fill_polygon({10, 10, 30, 10, 20, 30}, "#ff8000")
    r.set_tile(4, 1, r.tile(1, 1))
    r.log(r.solid_at(20, 15), #r.joints(), r.objects("enemy")[1].properties.gold)
end
function r.on_spawn(p)
    r.set(p, "ammo", a.n, {to = "owner"})
    r.set_team(p, 2) r.set_weapons(p, {"bullet"}) r.tune(p, {height = 30}) r.rope(p, 60, 100)
    r.menu(p, "buy", "Shop", {"rope"})
end
function r.on_touch(id, other) r.attach(id, other, 0, -10) r.touching(id) end
function r.on_untouch(id) r.detach(id) r.move(id, 10, 10) end
function r.before_fire(p) return r.get(p, "ammo") > 0 end
function r.before_carve(_, x) return x > 0 end
function r.before_hit(hit) return hit.hit_points * 2 end
function r.on_command(_, _, args) return args.text ~= "no" end
function r.on_signal(name, args) r.report(name, args) r.next_level("caves") end
