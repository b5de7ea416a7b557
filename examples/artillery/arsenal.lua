-- What the soldier whose turn it is can do. A weapon that the squad's stock does not count never runs out.
local display = require("display")
local arsenal, state = {TOP_SPEED = 800}, rubble.state
local FULL_CHARGE, ROPE_REACH, GIRDER_REACH = 90, 400, 200
local MARKS = {girder = "blueprint", airstrike = "crosshair"}
local orders = {} -- The latest input of each player.
local tools = {} -- The weapons that need no charge. Each returns true if it has used up the turn.

local function toward(angle, length) return length * math.cos(math.rad(angle)), length * math.sin(math.rad(angle)) end

local function sound_at(name, me) rubble.sound(name, {x = me.x, y = me.y}) end

function arsenal.take_out()
    local held = {}
    for _, weapon in ipairs{"bazooka", "grenade", "cluster", "rope", "girder", "mine", "airstrike"} do
        if state.squad.stock[weapon] ~= 0 then table.insert(held, weapon) end
    end
    rubble.set_weapons(state.soldier, held)
    state.shown, state.trigger = nil, false
end

function arsenal.change_fuse()
    state.squad.fuse, state.shown = state.squad.fuse % 5 + 1, nil
    rubble.sound("click")
end

function tools.rope(me, order)
    local dx, dy = toward(order.aim, ROPE_REACH)
    local hold = not me.rope_x and rubble.cast_ray(me.x, me.y, me.x + dx, me.y + dy, me.id)
    if hold and hold.kind == "terrain" then rubble.rope(me.id, hold.x, hold.y) else rubble.rope(me.id) end
    sound_at("rope", me)
end

function tools.girder(me, order)
    local x, y, dx, dy = order.target_x, order.target_y, toward(order.aim, 40)
    local far = (x - me.x) ^ 2 + (y - me.y) ^ 2 > GIRDER_REACH ^ 2
    if far or rubble.cast_ray(x - dx, y - dy, x + dx, y + dy) then return rubble.message("Not there", me.player) end
    local u, v = toward(order.aim + 90, 4)
    sound_at("girder", me)
    return rubble.fill_polygon({{x - dx - u, y - dy - v}, {x + dx - u, y + dy - v}, {x + dx + u, y + dy + v},
                                {x - dx + u, y - dy + v}}, {material = "steel"})
end

function tools.mine(me, order)
    local dx, dy = toward(order.aim, 20)
    local mine = not rubble.solid_at(me.x + dx, me.y + dy) and rubble.spawn("mine", me.x + dx, me.y + dy)
    if mine then sound_at("throw", me) end
    return mine and rubble.set_velocity(mine, 6 * dx, 6 * dy)
end

function tools.airstrike(me, order)
    for n = -2, 2 do rubble.shoot("airstrike", order.target_x + 28 * n, -60 - 20 * n, 0, 200, me.id) end
    rubble.sound("plane")
    return true
end

local function launch(me, order)
    local vx, vy = toward(order.aim, order.power * arsenal.TOP_SPEED)
    local fuse = order.weapon == "bazooka" and 0 or state.squad.fuse
    sound_at(order.weapon == "bazooka" and "launch" or "throw", me)
    return rubble.shoot(order.weapon, me.x, me.y, vx, vy, me.id, {fuse = fuse})
end

function arsenal.use(order) -- An order has a weapon, an aim, and a target or a power from 0 to 1.
    local stock, weapon = state.squad.stock, order.weapon
    if stock[weapon] == 0 or (state.phase ~= "turn" and weapon ~= "rope") then return end
    if not (tools[weapon] or launch)(rubble.character(state.soldier), order) then return end
    stock[weapon] = stock[weapon] and stock[weapon] - 1
    display.put_away()
    arsenal.on_used()
end

function rubble.before_fire() return false end -- The trigger charges a shot, and letting go fires it.

function arsenal.pull_trigger(player, is_down)
    local order = orders[player]
    if is_down and not state.trigger and order then
        if tools[order.weapon] then arsenal.use(order) elseif state.phase == "turn" then state.charge = 0 end
    end
    state.trigger = is_down
end

function rubble.on_input(player, input, previous)
    orders[player] = input
    if not state.soldier or state.squad.player ~= player then return end
    if input.fire ~= previous.fire then arsenal.pull_trigger(player, input.fire) end
    if state.phase == "turn" then display.mark(state.squad.stock[input.weapon] ~= 0 and MARKS[input.weapon], input) end
end

function arsenal.on_tick()
    if state.phase ~= "turn" then return end
    local me = rubble.character(state.soldier)
    if not me then return end
    if state.charge and state.trigger and state.charge < FULL_CHARGE then
        if state.charge % 9 == 0 then rubble.sound("charge", {volume = 0.3 + 0.7 * state.charge / FULL_CHARGE}) end
        state.charge = state.charge + 1
        display.weapon(me.weapon, state.charge / FULL_CHARGE)
    elseif state.charge then
        local power = state.charge / FULL_CHARGE
        state.charge, state.shown = nil, nil
        if not tools[me.weapon] then arsenal.use{weapon = me.weapon, aim = me.aim, power = power} end
    elseif state.shown ~= me.weapon then
        state.shown = me.weapon
        display.weapon(me.weapon, 0)
    end
end

return arsenal
