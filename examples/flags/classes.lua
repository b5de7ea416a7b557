-- Three classes. A choice counts from the next life, or at once if it is a player's first.
local classes = {}

---@alias Class {weapons: string[], ammo: integer, harm: number, body: table<string, number>}
---@type table<string, Class>
local by_name = {
    scout = {weapons = {"shotgun", "hook"}, ammo = 12, harm = 1.25, body = {walk_speed = 170, width = 10, height = 18}},
    soldier = {weapons = {"rifle", "grenade"}, ammo = 20, harm = 1, body = {walk_speed = 130, width = 10, height = 20}},
    heavy = {weapons = {"bazooka", "bullet"}, ammo = 30, harm = 0.6, body = {walk_speed = 95, width = 14, height = 24}},
}

---@param player string
---@return Class
function classes.of(player) return by_name[rubble.get(player, "class") or "soldier"] end

---@param player string
function classes.offer(player) rubble.menu(player, "class", "Choose a class", {"scout", "soldier", "heavy"}) end

---@param player string
function classes.equip(player)
    local name = rubble.get(player, "choice") or "soldier"
    rubble.set(player, "class", name)
    rubble.set(player, "sprite", name .. rubble.player(player).team)
    rubble.set(player, "ammo", by_name[name].ammo, {to = "owner"})
    rubble.set_weapons(player, by_name[name].weapons)
    rubble.tune(player, by_name[name].body)
end

---@param player string
---@param name any
function classes.choose(player, name)
    if not by_name[name] then return end
    local is_first = not rubble.get(player, "choice")
    rubble.set(player, "choice", name, {to = "server"})
    if is_first then classes.equip(player) else rubble.message("You will come back as a " .. name, player) end
end

return classes
