-- King of the seesaw. Of all who ride a seesaw, the highest is king, and scores a point for each second of it.
-- Long reigns are rocked by falling crates.
local POINTS_TO_WIN = 20
local POINTS_PER_CRATE = 5
local MOST_CRATES = 6

-- These are in rubble.state, so that a saved round goes on even if this file is edited.
local state = rubble.state
state.reigns = state.reigns or {} -- Ticks as king in this round, by name.
state.crates = state.crates or {} -- The ids of those dropped in this round, oldest first.

local function highest_rider()
    local is_seesaw = {}
    for _, seesaw in ipairs(rubble.seesaws()) do is_seesaw[seesaw.id] = true end
    local highest
    for _, player in ipairs(rubble.players()) do
        if is_seesaw[player.riding] and (not highest or player.y < highest.y) then highest = player end
    end
    return highest
end

local function drop_crate_near(king)
    local crate = rubble.spawn("crate", king.x + math.random(-40, 40), king.y - 120, 18, 18)
    if crate then table.insert(state.crates, crate) end
    if #state.crates > MOST_CRATES then rubble.remove(table.remove(state.crates, 1)) end
end

local function points_of(name)
    return (state.reigns[name] or 0) // 60
end

function rubble.on_start()
    state.reigns, state.crates = {}, {}
    rubble.message(("Ride highest for %d seconds to win"):format(POINTS_TO_WIN))
end

function rubble.on_leave(name)
    state.reigns[name] = nil
end

-- A kill would earn a point, but here only reigning counts.
function rubble.on_death(death)
    if death.by then rubble.set_score(death.by, points_of(death.by)) end
end

function rubble.on_tick()
    local king = not rubble.round().over and highest_rider()
    rubble.publish("king", king and king.name or "nobody")
    if not king then return end

    state.reigns[king.name] = (state.reigns[king.name] or 0) + 1
    if state.reigns[king.name] % 60 ~= 0 then return end
    local points = points_of(king.name)
    rubble.set_score(king.name, points)
    if points == POINTS_TO_WIN then
        rubble.end_round(king.name)
    elseif points % POINTS_PER_CRATE == 0 then
        drop_crate_near(king)
    end
end
