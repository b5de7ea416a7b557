#pragma once

#include "common/world/level.h"
#include "server/sim/physics/gaps.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// A body that meets a platform and is further into it than this has not come from above.
inline constexpr float deepest_on_platform_px = 4;

/// Gives Box2D the upward faces of a level's platforms, which never change.
void make_platforms(b2World& physics, const Level& level);

inline bool is_with_platform(const b2Contact& contact) {
    return (contact.GetFixtureA()->GetFilterData().categoryBits & category::platform) != 0;
}

/// Whether a platform holds up a body that touches it. Its edges are one-sided, but that is not enough: a
/// body that comes from below or from the side must not be snapped on top as soon as its centre has passed
/// one.
bool platform_bears(const b2Contact& contact, const Gap& gap, bool was_touching);

/// For a body that is put elsewhere: having borne it is no longer a reason for a platform to do so.
void leave_platforms(b2Body& body);

}  // namespace rubble
