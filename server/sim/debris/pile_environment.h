#pragma once

#include <vector>

#include "common/world/medium.h"
#include "common/world/world.h"
#include "server/sim/debris/pile_bodies.h"
#include "server/sim/terrain/distance_field.h"

namespace rubble {

/// A match as the pile sees it, for one tick.
class PileEnvironment final : public pile::Environment {
public:
    PileEnvironment(const World& world, Indexed<ActiveZone> zones, DistanceField& field,
                    const PileBodies& bodies);

    float clearance_px(Vec2 point) override { return field_.clearance_px(point); }
    void measure_clearances(std::span<const Vec2> points, float* clearances_px) override;
    pile::Plane ground_near(Vec2 point) override;
    pile::SurfaceMaterial material_at(Vec2 point) override;

    bool has_platforms() const override { return !world_.level().platforms.area().empty(); }
    bool has_media() const override { return !media_.empty(); }
    std::optional<float> platform_below(Vec2 point, float depth_px) override;
    pile::Medium medium_at(Vec2 centre, Vec2 move, float radius_px, float density) override;

    std::span<const pile::CoupledBody> bodies() override { return bodies_.bodies(); }
    std::vector<Polygon> parts_of(std::size_t body) override { return bodies_.parts_of(body); }
    std::vector<pile::Support> supports_of(std::size_t body) override { return bodies_.supports_of(body); }

private:
    const World& world_;
    DistanceField& field_;
    const PileBodies& bodies_;
    std::vector<ActiveZone> media_;
    BoundsIndex media_index_;
};

}  // namespace rubble
