#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/geometry.h"
#include "server/pile/tuning.h"

// All that blocks meet, apart from each other. Lengths are in pixels, times in seconds and angles in radians.
// A pixel of density 1 has a mass of 1.
namespace rubble::pile {

/// The nearest surface, taken as flat.
struct Plane {
    float distance_px = 0;
    /// Away from the solid; zero where there is no telling.
    Vec2 normal;
};

struct Bounds {
    Vec2 low;
    Vec2 high;

    /// It holds no point, until it takes one in.
    static Bounds none() { return {{1e9F, 1e9F}, {-1e9F, -1e9F}}; }
    void take_in(Vec2 p) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }
    Bounds grown(float by) const { return {low - Vec2{by, by}, high + Vec2{by, by}}; }
    bool contains(Vec2 p) const { return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y; }
};

/// What a surface is like, against a block.
struct SurfaceMaterial {
    float friction = block_friction;
    /// It counts where it is more than the block's own.
    float bounce = 0;
};

/// What a zone does to a block.
struct Medium {
    float gravity_scale = 1;
    /// The share of its speed that a block keeps over a tick.
    float speed_kept = 1;
};

/// A body that another engine moves. The pile solves it with the blocks, and says what they did to it.
struct CoupledBody {
    /// Above 0, and the same from tick to tick.
    std::uint32_t id = 0;
    Bounds bounds;
    /// What it turns about.
    Vec2 centre;
    float angle = 0;
    Vec2 velocity;
    float spin = 0;
    /// What the tick will add to those, if it touches nothing.
    Vec2 velocity_gain;
    float spin_gain = 0;
    /// Both are 0 if blocks cannot move it.
    float inverse_mass = 0;
    float inverse_inertia = 0;
    SurfaceMaterial material;
    /// It stands fast until it is woken.
    bool is_asleep = false;
    bool is_piece = false;
};

/// What a step did to a body.
struct Reaction {
    Vec2 impulse;
    float angular_impulse = 0;
    /// The move that takes it out of the blocks.
    Vec2 shift;
    float turn = 0;
    bool wakes = false;
};

/// A point at which a body touches the ground or another body. Without these, blocks would lie on a crate
/// that seemed to be falling.
struct Support {
    /// A place among the bodies, or none for the ground.
    std::optional<std::size_t> other;
    Vec2 point;
    /// Towards the body.
    Vec2 normal;
    float friction = 0;
    /// Of the last tick: along the normal, and a quarter turn clockwise from it.
    float push = 0;
    float rub = 0;
};

class Environment {
public:
    virtual ~Environment() = default;

    /// No ground is nearer to the point than this. It is negative in the ground, and only there.
    virtual float clearance_px(Vec2 point) = 0;
    /// The same for many points, which saves a call for each.
    virtual void measure_clearances(std::span<const Vec2> points, float* clearances_px) {
        for (const Vec2 point : points) *clearances_px++ = clearance_px(point);
    }
    virtual Plane ground_near(Vec2 point) = 0;
    /// For a point just inside the ground or a platform.
    virtual SurfaceMaterial material_at(Vec2 /*point*/) { return {}; }

    /// The next two are asked only if these say so.
    virtual bool has_platforms() const { return false; }
    virtual bool has_media() const { return false; }
    /// The y of the first top of a platform, from a point down to `depth_px` below it.
    virtual std::optional<float> platform_below(Vec2 /*point*/, float /*depth_px*/) { return {}; }
    /// The mean over a block's move.
    virtual Medium medium_at(Vec2 /*centre*/, Vec2 /*move*/, float /*radius_px*/, float /*density*/) {
        return {};
    }

    /// In order of id.
    virtual std::span<const CoupledBody> bodies() { return {}; }
    /// For a place among the bodies: its convex parts where they are now, clockwise on the screen.
    virtual std::vector<Polygon> parts_of(std::size_t /*body*/) { return {}; }
    virtual std::vector<Support> supports_of(std::size_t /*body*/) { return {}; }
};

}  // namespace rubble::pile
