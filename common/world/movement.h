#pragma once

#include <optional>
#include <span>

#include "common/world/bounds_index.h"
#include "common/world/build.h"
#include "common/world/input.h"
#include "common/world/mask.h"
#include "common/world/medium.h"
#include "common/world/move_state.h"
#include "common/world/obstacle.h"
#include "common/world/settings.h"

namespace rubble {

bool has_platform_top(const Level& level, Rect rect);

/// The rows that the soles of a box pass as it goes down.
inline Rect rows_under(Rect box, int rows = 1) {
    return {box.x, box.bottom(), box.width, rows};
}

/// What a character moves through. The obstacles are by rising id, and stand where they are at the end of the
/// tick.
struct Surroundings {
    const Settings& settings;
    const Mask& blocked;
    Indexed<Obstacle> obstacles;
    /// For its platforms and zones, if they matter.
    const Level* level = nullptr;
    std::span<const ZoneView> added_zones;
    /// What active_zones() gives for those two, from a caller who makes many moves. Else each move finds
    /// them.
    std::optional<Indexed<ActiveZone>> known_zones;

    bool is_free(Rect box) const;
    /// Whether the top of a platform is in a rectangle.
    bool has_platform(Rect rect) const;
    /// For a box that has just gone a pixel towards `side`: how far it must rise to stay above a sloping
    /// platform that it was above. It is 0 where there is none, or the slope is steeper than `max_step`.
    int ramp_rise(Rect box, int side, int max_step) const;
};

bool is_free(Pixel centre, const Surroundings& surroundings, const Tuning& tuning = {});

/// A character at rest in a free place, riding whatever is under it.
MoveState standing_at(Pixel centre, const Surroundings& surroundings, const Tuning& tuning = {});

/// A taut rope from a character's centre to a point. It is tied to the ground within 2 px of the point, or
/// else to a body there, or else to the air. There is none if the point is further than max_rope_px.
Rope rope_to(Pixel point, const MoveState& state, const Surroundings& surroundings);

/// Whether what a rope is tied to is still at its end.
bool is_still_tied(const Rope& rope, const Surroundings& surroundings);

/// Where the centre of a mounted character is.
Pixel seat_on(const Obstacle& body, Pixel anchor);

/// One tick of one character, for both the server and a client's prediction. One that is stuck too deep for a
/// small nudge stays where it is, and the server then finds it a place.
MoveState move(MoveState state, const Input& input, const Surroundings& surroundings);

}  // namespace rubble
