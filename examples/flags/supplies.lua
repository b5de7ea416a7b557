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
local prices, wares = {ammo = 10, medkit = 10, rope = 20}, {}
for ware, price in pairs(prices) do table.insert(wares, ware .. " for " .. price) end

function supplies.start() state.restocking = {} end

---@param player string
---@param gold integer
function supplies.pay(player, gold)
    rubble.set(player, "gold", (rubble.get(player, "gold") or 0) + gold, {to = "team"})
end

---@param player string
---@return boolean had_any
function supplies.spend_ammo(player)
    local ammo = rubble.get(player, "ammo")
    return ammo > 0 and rubble.set(player, "ammo", ammo - 1, {to = "owner"})
end

---@param entity rubble.Prop
---@param player string
function supplies.touch(entity, player)
    if entity.class == "shop" then
        rubble.menu(player, "buy", "Shop", wares)
    elseif effects[entity.class] then
        effects[entity.class](player)
        rubble.remove(entity.id)
        state.restocking[entity.id] = {entity = entity, due = rubble.round().tick + 10 * 60}
    end
end

---@param player string
---@param choice any
function supplies.sell(player, choice)
    local ware = tostring(choice):match("^%a*")
    if not prices[ware] or not rubble.player(player).alive then return end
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
