-- What each miner owns, the workshop, and the panels that show them. All that lasts is in rubble.state, by account.
local world = require("world")
local pack, state = {}, rubble.state
state.miners = state.miners or {}
state.gems = state.gems or 0

local ITEMS = {"timber", "stone", "coal", "iron", "gold", "gem", "dynamite"} -- In the order of art/items.png.
local YIELDS = { -- What each material gives, and for how many pixels.
    stone = {"stone", 900}, slate = {"stone", 900}, brick = {"stone", 256}, timber = {"timber", 400},
    coal = {"coal", 300}, iron = {"iron", 300}, gold = {"gold", 250}, gem = {"gem", 150},
}
local RECIPES = {
    {name = "timber", text = "4 props", cost = {coal = 1}, gives = 4},
    {name = "dynamite", text = "3 dynamite", cost = {coal = 3}, gives = 3},
    {name = "pick", text = "Wider pick", cost = {iron = 6}, most = 3},
    {name = "helmet", text = "Harder helmet", cost = {iron = 3, gold = 3}, most = 4},
    {name = "drill", text = "Your own drill", cost = {iron = 12, gold = 4}},
}
local GOLD, FRAME = "#fcc440", {background = "#d81c140e", border = "#875b33", padding = 8}
local has_workshop_open, quiet_until = {}, {}

function pack.of(player)
    local account = rubble.player(player).account
    state.miners[account] = state.miners[account] or {timber = 6, stone = 8, coal = 4}
    return state.miners[account]
end

function pack.count(player, item) return math.floor(pack.of(player)[item] or 0) end

local function add(player, item, amount)
    local own = pack.of(player)
    own[item] = (own[item] or 0) + amount
end

local function framed(widget)
    for key, value in pairs(FRAME) do widget[key] = value end
    return widget
end

local function item_row(frame, count)
    return {type = "row", gap = 3, {type = "image", image = "items", frame = frame - 1, width = 24, height = 24},
            {type = "text", text = count, color = count == 0 and "#8c7a66" or "#ffffff"}}
end

local function can_make(player, recipe)
    for item, count in pairs(recipe.cost) do
        if pack.count(player, item) < count then return false end
    end
    return pack.count(player, recipe.name) < (recipe.most or math.huge)
end

local function workshop(player)
    local list = framed{type = "column", anchor = "center", gap = 5, {type = "text", text = "Workshop", color = GOLD}}
    for _, recipe in ipairs(RECIPES) do
        local row = {type = "row", gap = 8, {type = "button", text = recipe.text, width = 150, command = "make",
                                             args = {name = recipe.name}, disabled = not can_make(player, recipe)}}
        for frame, item in ipairs(ITEMS) do
            if recipe.cost[item] then table.insert(row, item_row(frame, recipe.cost[item])) end
        end
        table.insert(list, row)
    end
    table.insert(list, {type = "button", text = "Close", command = "workshop", args = {down = true}})
    return list
end

function pack.show(player)
    local items = framed{type = "grid", anchor = "top_left", columns = 4, gap = 8}
    for frame, item in ipairs(ITEMS) do items[frame] = item_row(frame, pack.count(player, item)) end
    rubble.panel(player, "pack", items)
    rubble.panel(player, "workshop", has_workshop_open[player] and workshop(player) or nil)
    rubble.set_weapons(player, pack.count(player, "dynamite") > 0 and {"bullet", "dynamite"} or {"bullet"})
end

function pack.show_depth(miner)
    local own, depth = pack.of(miner.name), world.depth(miner.y)
    own.deepest = math.max(own.deepest or 0, depth)
    rubble.panel(miner.name, "depth", framed{
        type = "column", anchor = "top_right", gap = 3, {type = "text", text = depth .. " m", size = 22, color = GOLD},
        {type = "bar", value = depth, max = 267, width = 110, height = 5, color = GOLD},
        {type = "text", text = ("Best %d m\nCrew's gems %d"):format(own.deepest, state.gems), size = 12}})
end

function pack.toggle_workshop(player)
    has_workshop_open[player] = not has_workshop_open[player] or nil
    pack.show(player)
end

function rubble.on_leave(player) has_workshop_open[player], quiet_until[player] = nil, nil end

function pack.spend(player, item, amount) -- Whether they had that much.
    local before = pack.count(player, item)
    if (pack.of(player)[item] or 0) < amount then return false end
    add(player, item, -amount)
    if pack.count(player, item) ~= before then pack.show(player) end
    return true
end

function pack.make(player, name) -- Whether they could.
    for _, recipe in ipairs(RECIPES) do
        if recipe.name == name and can_make(player, recipe) then
            for item, count in pairs(recipe.cost) do add(player, item, -count) end
            add(player, name, recipe.gives or 1)
            pack.show(player)
            return true
        end
    end
end

function rubble.on_carve(carve)
    if not (carve.by and rubble.player(carve.by)) then return end
    for material, pixels in pairs(carve.pixels) do
        local item, pixels_each = table.unpack(YIELDS[material] or {})
        local before = item and pack.count(carve.by, item)
        if item then add(carve.by, item, pixels / pixels_each) end
        local found = item and pack.count(carve.by, item) - before or 0
        if found > 0 then pack.show(carve.by) end
        if item == "gem" then state.gems = state.gems + found end
        if found > 0 and item ~= "stone" and rubble.round().tick >= (quiet_until[carve.by] or 0) then
            quiet_until[carve.by] = rubble.round().tick + 40 -- A drill finds ore faster than one can read of it.
            rubble.effect("glint", carve.x, carve.y)
            rubble.effect("text", carve.x, carve.y - 14, {text = before + found .. " " .. item, color = GOLD})
            rubble.sound("ore", {to = carve.by})
        end
    end
end

return pack
