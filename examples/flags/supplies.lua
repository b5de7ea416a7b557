-- Ammunition, gold, pick-ups and the shop.
local classes = require("classes")

local supplies = {}
local state = rubble.state
---@type table<integer, {entity: rubble.Prop, due: integer}> The pick-ups that will come back, by their old ids.
state.restocking = state.restocking or {}

---@type table<string, fun(player: string)> By the class of a pick-up, or the name of a ware.
local effects = {
    ammo = function(player) rubble.set(player, "ammo", classes.of(player).ammo, {to = "owner"}) end,
    medkit = function(player) rubble.set_health(player, 100) end,
    rope = function(player) rubble.set_weapons(player, {"hook", table.unpack(classes.of(player).weapons)}) end,
}
local prices = {ammo = 10, medkit = 10, rope = 20}
local wares = {
    {name = "ammo", title = "Ammo", image = "ammo"},
    {name = "medkit", title = "Medkit", image = "medkit"},
    {name = "rope", title = "Hook", image = "art/hook.png"},
}

-- The shop is open for as long as a player stands at it.
---@param player string
local function show_shop(player)
    local shelf = {type = "row", gap = 4}
    for place, ware in ipairs(wares) do
        shelf[place] = {
            type = "button", command = "buy", args = {choice = ware.name}, key = place, align = "center", gap = 2,
            disabled = (rubble.get(player, "gold") or 0) < prices[ware.name], width = 76,
            {type = "image", image = ware.image, width = 28, height = 28},
            ware.title,
            {type = "text", text = prices[ware.name] .. " gold", size = 12, color = "#ffd24a"},
        }
    end
    rubble.panel(player, "shop", {
        type = "column", anchor = "top", order = 1, align = "center", background = "#f0141826", border = "#c8862e",
        "Shop", shelf, {type = "text", text = "A kill earns 10 gold, and a capture 30.", size = 11},
    })
end

---@param player string
---@return boolean
local function is_at_shop(player)
    for _, shop in ipairs(rubble.objects("shop")) do
        for _, target in ipairs(rubble.touching(shop.entity)) do
            if target == player then return true end
        end
    end
    return false
end

function supplies.start() state.restocking = {} end

---@param player string
---@param gold integer
function supplies.pay(player, gold)
    rubble.set(player, "gold", (rubble.get(player, "gold") or 0) + gold, {to = "team"})
    rubble.sound("coin", {to = player})
    if is_at_shop(player) and not rubble.round().over then show_shop(player) end
end

---@param player string
---@return boolean had_any
function supplies.spend_ammo(player)
    local ammo = rubble.get(player, "ammo")
    -- A held trigger asks in every tick.
    if ammo == 0 and rubble.round().tick % 20 == 0 then rubble.sound("empty", {to = player}) end
    return ammo > 0 and rubble.set(player, "ammo", ammo - 1, {to = "owner"})
end

---@param entity rubble.Prop
---@param player string
function supplies.touch(entity, player)
    if entity.class == "shop" then
        if not rubble.round().over then show_shop(player) end
    elseif effects[entity.class] then
        effects[entity.class](player)
        rubble.sound("pickup", {x = entity.x, y = entity.y})
        rubble.effect("sparkle", entity.x, entity.y)
        rubble.remove(entity.id)
        state.restocking[entity.id] = {entity = entity, due = rubble.round().tick + 10 * 60}
    end
end

---@param player string
---@param ware any
function supplies.sell(player, ware)
    if not prices[ware] or not is_at_shop(player) then return end
    if (rubble.get(player, "gold") or 0) < prices[ware] then return rubble.message("Not enough gold", player) end
    supplies.pay(player, -prices[ware])
    effects[ware](player)
end

---@param tick integer
function supplies.tick(tick)
    for id, taken in pairs(state.restocking) do
        local entity = taken.entity
        if tick >= taken.due and rubble.spawn(entity.class, entity.x, entity.y) then state.restocking[id] = nil end
    end
end

return supplies
