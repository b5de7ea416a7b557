-- One random call that makes, removes, drives, hands over or seats a character.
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

local function spawn_or_remove(character)
    if #rubble.characters() > 6 then return rubble.remove(character.id) end
    rubble.spawn_character{x = random(30, 610), y = random(30, 440), name = "extra", health = random(20, 500)}
end

return function()
    local character = pick(rubble.characters())
    if character then pick{seat, hand_over, drive, drive, drive, spawn_or_remove, spawn_or_remove}(character) end
end
