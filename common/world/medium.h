#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/world/bounds_index.h"
#include "common/world/level.h"
#include "common/world/view.h"

// What zones do to the things in them.
namespace rubble {

/// Where zones overlap, their effects add up.
struct Medium {
    float gravity_scale = 1;
    /// A second.
    float drag = 0;
    float buoyancy = 0;

    /// `share` is how much of the thing is in the zone, from 0 to 1.
    void add(const Zone& zone, float share);
    /// The factor on gravity, lift included.
    float pull(float density = 1) const { return gravity_scale - buoyancy / density; }
};

/// The share of its speed that a thing keeps in one tick.
float kept_speed(float drag);

/// It has no name.
Zone zone_of(const ZoneView& added);

/// A zone that changes movement.
struct ActiveZone {
    /// One of the level's is not owned.
    std::shared_ptr<const Zone> zone;
    Rect bounds;
};

/// The level's, and then those that the rules added.
std::vector<ActiveZone> active_zones(const Level& level, std::span<const ZoneView> added);

/// At how many even places along a tick's travel a box must feel the zones, so that it skips none.
int zone_samples(Rect box, Vec2 travel);

/// `fraction` moves the box by less than a pixel. With `travel`, it is the mean over the way ahead.
Medium medium_in(Indexed<ActiveZone> zones, Rect box, Vec2 fraction = {}, Vec2 travel = {});

struct Immersion {
    float area_px = 0;
    Vec2 centre;
};

/// What a straight path has in common with an outline, in shares of the path's length.
struct Passage {
    /// Where it is first inside, or 1 if it never is.
    float entry = 1;
    float share = 0;
};

Passage passage_through(const Polygon& outline, Vec2 from, Vec2 to);

/// The mean over a point's path, so that a fast thing feels a thin zone in proportion.
Medium medium_along(Indexed<ActiveZone> zones, Vec2 from, Vec2 to);

/// What a convex, clockwise part has in common with a zone.
Immersion immersion_of(const Polygon& part, const Zone& zone);

}  // namespace rubble
