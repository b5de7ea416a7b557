#pragma once

#include <optional>
#include <span>

#include "common/world/input.h"
#include "common/world/mask.h"
#include "common/world/move_state.h"
#include "common/world/obstacle.h"
#include "common/world/settings.h"

namespace rubble {

/// What a character moves through. The obstacles stand where they are at the end of the tick.
struct Surroundings {
    const Settings& settings;
    const Mask& blocked;
    std::span<const Obstacle> obstacles;
};

Rect character_box(Pixel centre, const CharacterSettings& settings);

bool is_free(Pixel centre, const Surroundings& surroundings);

/// The nearest centre within `reach_px` at which a character fits. Of equally near ones, the highest.
std::optional<Pixel> nearest_free_place(Pixel centre, int reach_px, const Surroundings& surroundings);

/// One tick of one character. The server and a client's prediction both call it, and nothing else moves one.
MoveState move(MoveState state, const Input& input, const Surroundings& surroundings);

}  // namespace rubble
