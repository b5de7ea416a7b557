-- What players are shown: their kit, where the flags are, and how a round ended.
local classes = require("classes")

local display = {}
local GOLD, MUTED = "#ffd24a", "#b4bdd4"
local teams = {{name = "Blue", color = "#74aef0"}, {name = "Red", color = "#f0806a"}}

local function text(words, color, size) return {type = "text", text = words, color = color, size = size} end
local function icon(image, side) return {type = "image", image = image, width = side, height = side} end

-- Only what has changed is sent, so this can simply be called often.
---@param player rubble.Player
function display.kit(player)
    local name = player.name
    local ammo, gold = rubble.get(name, "ammo"), rubble.get(name, "gold") or 0
    rubble.panel(name, "kit", ammo and not rubble.round().over and {
        type = "row", anchor = "top_left", align = "center", gap = 6,
        icon("ammo", 18),
        {type = "bar", value = ammo, max = classes.of(name).ammo, text = ammo > 0 and ammo or "Empty",
         width = 72, height = 18, color = "#c8862e"},
        icon("art/coin.png", 18),
        text(gold, GOLD),
    } or nil)
end

-- A line for each flag that is away from its base, and a countdown over one that lies on the ground.
---@param flags Flag[]
function display.flags(flags)
    local lines, round = {type = "column", anchor = "top", gap = 2}, rubble.round()
    for team, flag in ipairs(flags) do
        local seconds = flag.returns_at and math.ceil((flag.returns_at - round.tick) / 60)
        local news = flag.carrier and flag.carrier .. " has it" or seconds and "Dropped"
        rubble.label(flag.id, seconds, {color = teams[team].color})
        if news then
            table.insert(lines, {type = "row", align = "center", gap = 4,
                                 icon(flag.colour .. "_flag", 22), text(news, teams[team].color)})
        end
    end
    rubble.panel(nil, "flags", lines[1] and not round.over and lines or nil)
end

---@param ranking rubble.Player[]
---@param captures integer[]
---@param viewer rubble.Player? Nil for spectators.
local function end_screen(ranking, captures, viewer)
    local winner = captures[1] ~= captures[2] and (captures[1] > captures[2] and 1 or 2)
    local screen = {
        type = "column", anchor = "center", align = "center", padding = 10, gap = 2, background = "#f0141826",
        border = winner and teams[winner].color or MUTED,
        winner and text(teams[winner].name .. " wins!", teams[winner].color, 26) or text("A draw", nil, 26),
        {type = "row", align = "center", gap = 10,
         icon("blue_flag", 30), text(captures[1] .. " : " .. captures[2], nil, 24), icon("red_flag", 30)},
    }
    for place, player in ipairs(ranking) do
        local is_viewer = viewer and viewer.name == player.name
        -- A phone on its side has room for four lines: the best three, and the viewer's own.
        if place <= 3 or is_viewer then
            table.insert(screen, {
                type = "row", align = "center", width = 250, gap = 6, padding = 4, selected = is_viewer,
                {type = "text", text = place, color = MUTED, width = 18, align = "end"},
                icon(rubble.get(player.name, "sprite") or "art/coin.png", 20),
                {type = "text", text = player.name, color = teams[player.team].color, grow = true},
                text(player.score .. (player.score == 1 and " point" or " points"), GOLD),
            })
        end
    end
    return screen, winner
end

function display.end_round()
    local ranking, captures = rubble.players(), rubble.round().team_scores
    table.sort(ranking, function(a, b) return a.score > b.score or a.score == b.score and a.name < b.name end)
    rubble.panel(nil, "result", (end_screen(ranking, captures)))
    for _, player in ipairs(ranking) do
        local screen, winner = end_screen(ranking, captures, player)
        rubble.panel(player.name, "result", screen)
        rubble.sound(winner == player.team and "victory" or "defeat", {to = player.name})
    end
end

function display.start_round()
    rubble.panel(nil, "result")
    rubble.camera()
end

return display
