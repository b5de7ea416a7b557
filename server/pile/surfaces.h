#pragma once

#include <array>
#include <vector>

#include "server/pile/blocks.h"
#include "server/pile/environment.h"
#include "server/pile/impulse_cache.h"

// Where blocks meet the ground, platforms and bodies. A block is cut into cells, and each cell at its rim is
// tested against the plane that is nearest to the cell's middle.
namespace rubble::pile {

/// A contact whose first side is the ground or a body.
struct SurfaceContact {
    BlockIndex surface = fixed_slot;
    /// A block, or for a Support a body.
    BlockIndex other = fixed_slot;
    /// In the block's ImpulseCache.
    std::uint32_t key = 0;
    Vec2 normal;
    std::array<Vec2, 2> points;
    std::array<float, 2> gaps{};
    SurfaceMaterial material;
    /// The speed at which it will be hit in this tick, or 0.
    float impact_px_per_s = 0;
    /// A factor on the block's mass.
    float bracing = 1;
    /// A block that lies on a body which yields may not be braced. It would hold up one body without weighing
    /// on the other, and a body could lift itself by the blocks in its own hollow.
    bool may_brace = true;
    /// What the solver starts from, and then what it found.
    Impulses impulses;
};

/// One convex part of a body.
class Hull {
public:
    explicit Hull(const Polygon& corners);

    const Bounds& bounds() const { return bounds_; }
    Plane plane_near(Vec2 point) const;

private:
    struct Edge {
        Vec2 start;
        Vec2 direction;
        float length = 0;
    };

    std::vector<Edge> edges_;
    Bounds bounds_;
};

/// Wider than between blocks, since others may shove a block at a surface within the tick.
inline constexpr float surface_margin_px = 1;
/// A crushed block's centre stays this far from the ground, so that it is not in it once rounded for a view.
inline constexpr float centre_margin_px = 0.125F;

/// These append a block's contacts for the coming tick.
void meet_ground(const Blocks& blocks, BlockIndex slot, Environment& environment,
                 std::vector<SurfaceContact>& contacts);
void meet_platforms(const Blocks& blocks, BlockIndex slot, Environment& environment,
                    std::vector<SurfaceContact>& contacts);
/// `pattern` has the body's slot and material, and a key for the part.
void meet_hull(const Blocks& blocks, BlockIndex slot, const Hull& hull, const SurfaceContact& pattern,
               std::vector<SurfaceContact>& contacts);

/// How far a point gets along a move before it would enter the ground, however thin that is.
Vec2 farthest_free(Environment& environment, Vec2 from, Vec2 move);

}  // namespace rubble::pile
