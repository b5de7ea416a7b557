-- What players see: the lobby, the turn, the crews, the power bar, the end screen, labels and the camera.
local display, state, level = {}, rubble.state, rubble.level()
local CREWS = {{"Herons", "#8cc0ff"}, {"Crabs", "#ffa088"}, {"Pipers", "#ffe884"}, {"Turtles", "#a8ec98"}}
local WEAPONS = {bazooka = "Bazooka", grenade = "Grenade", cluster = "Cluster bomb", rope = "Rope", girder = "Girder",
                 mine = "Mine", airstrike = "Air strike"}
local GOLD, DIM, NIGHT = "#ffd98a", "#c4c8e8", "#f0202450"
local on_map = {} -- The players who are looking at the whole island.

function display.crew_name(team) return CREWS[team][1] end
local function color_of(team) return CREWS[team][2] end

local function text(words, size, color, width, align)
    return {type = "text", text = words, size = size, color = color, width = width, align = align}
end

local function name_text(name, size, color, width) -- With a height, a long name is cut short and does not wrap.
    return {type = "text", text = name, size = size, color = color, width = width, height = size * 1.3}
end

local function card(...)
    return {type = "column", anchor = "center", align = "center", background = NIGHT, border = GOLD, padding = 12,
            gap = 8, ...}
end

local function aim_camera(camera)
    state.camera, on_map = {follow = camera.follow, x = camera.x, y = camera.y, zoom = camera.zoom}, {}
    rubble.camera(nil, camera)
end

local function whole_island() -- A narrow screen gets the part around the sailor whose turn it is.
    return {follow = state.soldier, x = level.width / 2, y = level.height / 2, zoom = 0.53}
end

function display.toggle_map(player)
    on_map[player] = not on_map[player]
    rubble.camera(player, on_map[player] and whole_island() or state.camera)
end

function display.lobby(players)
    local seats, buttons = {type = "grid", columns = 2, gap = 6}, {type = "row", gap = 6}
    for team = 1, 4 do
        seats[team] = {type = "row", gap = 6, align = "center", {type = "image", image = tostring(team), height = 20},
                       name_text(players[team] and players[team].name or "Computer", 13, color_of(team), 104)}
    end
    for crews = math.min(math.max(#players, 2), 4), 4 do
        table.insert(buttons, {type = "button", text = crews .. " crews", key = tostring(crews), command = "start",
                               args = {crews = crews}})
    end
    local title = {type = "row", gap = 10, align = "center", {type = "image", image = "art/icon.png", height = 48},
                   text("High Tide", 30, GOLD)}
    rubble.panel(nil, "card", card(title, seats, text("Set sail with", 13, DIM), buttons))
    aim_camera(whole_island())
end

function display.close_lobby() rubble.panel(nil, "card", nil) end

local function label(id)
    local sailor = state.sailors[id]
    rubble.label(id, ("%s%s %d"):format(id == state.soldier and "▼ " or "", sailor.name, sailor.health),
                 {color = id == state.soldier and "#ffffff" or color_of(sailor.team)})
end

local function show_crews()
    local rows, health = {type = "column", anchor = "top_left", gap = 2}, {}
    for _, sailor in pairs(state.sailors) do health[sailor.team] = (health[sailor.team] or 0) + sailor.health end
    for team, squad in ipairs(state.squads) do
        rows[team] = {type = "row", gap = 6, align = "center", disabled = not health[team],
                      text(display.crew_name(team), 12, color_of(team), 52),
                      {type = "bar", value = health[team] or 0, max = squad.full_health, color = color_of(team),
                       width = 56, height = 8}}
    end
    rubble.panel(nil, "crews", rows)
end

function display.enlist(id)
    local sailor = rubble.character(id)
    state.sailors[id] = {name = sailor.name, team = sailor.team, health = sailor.health}
    label(id)
    show_crews()
end

-- A number rises from whoever has lost or gained health, and the crew whose turn it is gets the credit.
function display.health_changed(id, x, y)
    local sailor, now = state.sailors[id], rubble.character(id)
    local health = now and now.alive and now.health or 0
    if not sailor or health == sailor.health then return end
    local change, scorer = health - sailor.health, state.squad and state.squad.team ~= sailor.team and state.squad
    rubble.effect("text", x, y - 44, {text = ("%+d"):format(change), color = change > 0 and "#a8ec98" or "#fff4c0"})
    if scorer and change < 0 then scorer.damage = scorer.damage - change end
    sailor.health = health
    if health > 0 then
        label(id)
    else
        if scorer then scorer.kills = scorer.kills + 1 end
        state.sailors[id] = nil
        rubble.effect("ghost", x, y)
        rubble.message(sailor.name .. (y >= state.sea_level and " has drowned" or " is lost"))
    end
    show_crews()
end

function display.clock(seconds)
    local squad, is_late = state.squad, state.phase == "turn" and seconds <= 5
    if is_late then rubble.sound("tick") end
    -- It is small enough to stand between the buttons and the wind on an upright phone.
    local name = name_text(state.phase == "turn" and squad.name or "Run!", 14, color_of(squad.team), 100)
    name.align = "center"
    rubble.panel(nil, "turn", {type = "row", anchor = "top", gap = 2, padding = 4, border = color_of(squad.team), name,
                               text(seconds, 22, is_late and "#ff7a66" or nil, 32, "center")})
end

function display.weapon(weapon, power) -- A power is from 0 to 1.
    local left, has_fuse = state.squad.stock[weapon], weapon == "grenade" or weapon == "cluster"
    local words = WEAPONS[weapon] .. (left and " ×" .. left or "")
    if has_fuse then words = ("%s, %d s"):format(words, state.squad.fuse) end
    rubble.panel(nil, "power", {type = "bar", anchor = "bottom", text = words, value = power, width = 190, height = 22,
                                size = 13, color = power > 0.75 and "#e04c34" or "#e8902c"})
end

function display.mark(kind, order) -- Shows where a girder or an air strike would go; with no kind, nothing.
    local mark = state.mark and rubble.prop(state.mark)
    if mark and mark.class ~= kind then mark = not rubble.remove(state.mark) end
    state.mark = kind and (mark and mark.id or rubble.spawn(kind, order.target_x, order.target_y)) or nil
    if not state.mark then return end
    rubble.move(state.mark, order.target_x, order.target_y)
    if kind == "blueprint" then rubble.set_angle(state.mark, order.aim) end
end

function display.put_away()
    display.mark(nil)
    rubble.panel(nil, "power", nil)
end

function display.begin_turn()
    label(state.soldier)
    aim_camera{follow = state.soldier, zoom = 1}
    rubble.sound("turn")
end

function display.end_turn(soldier)
    if state.sailors[soldier] then label(soldier) end
    rubble.panel(nil, "turn", nil)
    display.put_away()
end

function display.follow(shot) -- The camera stays with one shot until that has gone.
    if state.camera.follow ~= shot.id then aim_camera{follow = shot.id, x = shot.x, y = shot.y} end
end

function display.look_at(x, y, shake) aim_camera{x = x, y = y, shake = shake} end

function display.results(winner, seconds)
    local function line(color, name, kills, damage)
        return {type = "row", name_text(name, 14, color, 120), text(kills, 14, color, 44, "end"),
                text(damage, 14, color, 72, "end")}
    end
    local rows = {type = "column", gap = 2, line(DIM, "Crew", "Sunk", "Damage")}
    for team, squad in ipairs(state.squads) do
        rows[team + 1] = line(color_of(team), squad.name, squad.kills, squad.damage)
    end
    local headline = winner and {type = "row", gap = 10, align = "center",
                                 {type = "image", image = tostring(winner.team), height = 40},
                                 text("The " .. display.crew_name(winner.team) .. " win!", 22, color_of(winner.team))}
    rubble.panel(nil, "crews", nil)
    aim_camera(whole_island())
    rubble.panel(nil, "card", card(headline or text("The sea takes all", 22, GOLD), rows,
                                   text(("A new island in %d"):format(seconds), 13, DIM)))
end

return display
