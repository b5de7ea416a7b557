-- One random call that makes, removes, drives, sends, hands over or seats a character, or adds or removes a bot.
local random = math.random

local function pick(list) return #list > 0 and list[random(#list)] or nil end

local function seat(character)
    local body = pick(pick{rubble.props(), rubble.seesaws()})
    if character.mounted then
        rubble.mount(character.id)
    elseif body then
        rubble.mount(character.id, body.id, random(-10, 10), -20)
    end
    rubble.log("moved " .. character.id)
end

local function hand_over(character)
    local player = pick(rubble.players())
    if not player then return end
    rubble.control(player.name, random(6) > 1 and character.id or nil)
    rubble.log("handed over")
end

local function drive(character)
    rubble.drive(character.id, {
        move = random(-1, 1), climb = random(-1, 1), jump = random(3) == 1, fire = random(4) == 1, aim = random(360),
    })
end

local function send(character) rubble.go_to(character.id, random(30, 610), random(200, 450)) end

local function add_or_remove_bot()
    if not rubble.add_bot("robot") then rubble.remove_bot("robot") end
end

local function spawn_or_remove(character)
    if #rubble.characters() > 6 then return rubble.remove(character.id) end
    rubble.spawn_character{x = random(30, 610), y = random(30, 440), name = "extra", health = random(20, 500)}
end

local calls = {seat, hand_over, drive, drive, send, add_or_remove_bot, spawn_or_remove, spawn_or_remove}

return function()
    local character = pick(rubble.characters())
    if character then pick(calls)(character) end
end
