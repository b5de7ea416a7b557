#pragma once

#include <optional>

#include "common/bot/situation.h"
#include "common/core/random.h"

namespace rubble {

enum class GoalKind : std::uint8_t { wander, hunt, hunt_npc, slay, demolish, quarry, ride, order };

/// What a bot is about for the next few seconds.
struct Goal {
    GoalKind kind = GoalKind::wander;
    /// A rival player's slot, the id of another character or of an enemy, or a seesaw's index.
    std::uint32_t subject = 0;
    /// A point in the world, or in the seesaw's frame.
    Vec2 point;
    /// How near it comes to what it shoots or carves.
    float distance_px = 0;
    Tick expires = 0;
};

Goal choose_goal(const Situation& situation, Random& random);

/// Where the goal leads now; nothing once its subject is gone.
std::optional<Vec2> place_of(const Goal& goal, const Situation& situation);

/// Where the rules want the bot to go: its attributes `goal_x` and `goal_y`.
std::optional<Vec2> ordered_place(const Situation& situation);

std::optional<Vec2> nearest_rival(const Situation& situation);

}  // namespace rubble
