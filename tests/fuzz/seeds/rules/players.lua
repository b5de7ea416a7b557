local r = rubble
function r.on_join(p) r.move(p, 99999, -99999) r.set_score(p, 999999999) r.push(p, 9999, 0) end
function r.on_input(p, i) r.freeze(p, i.fire) r.set_health(p, 9) r.message(p, p) r.set_wind(i.aim) end
function r.on_death(d) r.set_team_score(1, 5) r.publish("d", d.x) r.end_round(d.player) end
function r.on_enter(v) print(v.zone, r.players(), r.props(), r.seesaws(), r.zones(), r.level(), r.round()) end
function r.on_tile_broken(c, w) r.shatter(c + 1, w) end
