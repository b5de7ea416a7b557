#pragma once

#include <optional>
#include <span>

#include "common/world/build.h"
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
    /// For its platforms and zones, if they matter.
    const Level* level = nullptr;

    bool is_free(Rect box) const;
    /// Whether the top of a platform is in a rectangle.
    bool has_platform(Rect rect) const;
};

bool is_free(Pixel centre, const Surroundings& surroundings, const Tuning& tuning = {});

/// The nearest centre within `reach_px` at which a character fits, and to which it can go in a straight line
/// without touching `walls`, and without its centre entering one of the `barriers`. Of equally near ones, the
/// highest.
std::optional<Pixel> nearest_free_place(Pixel centre, int reach_px, const Surroundings& surroundings,
                                        const Mask& walls = {}, const Tuning& tuning = {},
                                        std::span<const Obstacle> barriers = {});

/// A character at rest in a free place, riding whatever is under it.
MoveState standing_at(Pixel centre, const Surroundings& surroundings, const Tuning& tuning = {});

/// From a character's centre to a point, and no longer than that. It holds any ground within 2 px of the
/// point. There is none if the point is further than max_rope_px.
Rope rope_to(Pixel point, const MoveState& state, const Surroundings& surroundings);

/// One tick of one character, for both the server and a client's prediction. One that is stuck too deep for a
/// small nudge stays where it is, and the server then finds it a place.
MoveState move(MoveState state, const Input& input, const Surroundings& surroundings);

}  // namespace rubble
