local r, m = rubble, math
function r.on_tick(t)
local list = {m.tan(t), m.asin(0.1), m.acos(-1), m.log(t + 1, 2), m.log(9, 10), m.exp(t), m.atan(t, -1), t ^ 0.5, m.fmod(1e300, 3)}
table.sort(list) table.insert(list, 2, m.random(9)) print(table.concat(table.move(list, 1, 3, 2), ","), "a" < "b")
print(r.player("a"), r.projectiles(), r.prop(r.props()[1].id), utf8.char(233), ("%5.2f %q"):format(t, "a"))
r.hurt("b", 30, "a") r.set_health(r.props()[1].id, 5) r.shoot("cluster", 50, 50, 10, 10)
end
