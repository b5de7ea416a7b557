-- The grappling hook holds for as long as the trigger does.
local rope = {}

---@param player string
---@param input rubble.Input
---@param previous rubble.Input
function rope.follow_trigger(player, input, previous)
    if previous.fire and not input.fire then rubble.rope(player) end
    local me, aim = rubble.player(player), math.rad(input.aim)
    if previous.fire or not input.fire or me.weapon ~= "hook" then return end
    local hit = rubble.cast_ray(me.x, me.y, me.x + 260 * math.cos(aim), me.y + 260 * math.sin(aim), player)
    if hit and not (hit.player or hit.prop or hit.seesaw or hit.piece) then
        rubble.rope(player, hit.x, hit.y)
        rubble.sound("hook", {x = me.x, y = me.y})
    end
end

return rope
