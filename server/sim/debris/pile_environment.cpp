#include "server/sim/debris/pile_environment.h"

#include <cmath>

#include "common/core/polygon.h"

namespace rubble {

PileEnvironment::PileEnvironment(const World& world, Indexed<ActiveZone> zones, DistanceField& field,
                                 const PileBodies& bodies)
    : world_(world), field_(field), bodies_(bodies) {
    for (const ActiveZone& active : zones) {
        const Zone& zone = *active.zone;
        if (zone.gravity_scale != 1 || zone.drag != 0 || zone.buoyancy != 0) media_.push_back(active);
    }
}

[[gnu::flatten]] void PileEnvironment::measure_clearances(std::span<const Vec2> points,
                                                          float* clearances_px) {
    for (const Vec2 point : points) *clearances_px++ = field_.clearance_px(point);
}

pile::Plane PileEnvironment::ground_near(Vec2 point) {
    const Face face = field_.surface_near(point);
    return {face.distance_px, face.normal};
}

pile::SurfaceMaterial PileEnvironment::material_at(Vec2 point) {
    const Level& level = world_.level();
    if (level.materials.empty()) return {};
    const Material& material = level.material(world_.material_at(pixel_at(point)));
    return {
        material.friction ? b2MixFriction(pile::block_friction, *material.friction) : pile::block_friction,
        material.bounce.value_or(0)};
}

std::optional<float> PileEnvironment::platform_below(Vec2 point, float depth_px) {
    const Mask& platforms = world_.level().platforms;
    const Pixel start = pixel_at(point);
    const int last = floor_to_int(point.y + depth_px);
    bool is_in_the_open = !platforms.at(start);
    for (int y = start.y + 1; y <= last; ++y) {
        const bool is_platform = platforms.at({start.x, y});
        if (is_platform && is_in_the_open) return static_cast<float>(y);
        is_in_the_open = !is_platform;
    }
    return {};
}

pile::Medium PileEnvironment::medium_at(Vec2 centre, Vec2 move, float radius_px, float density) {
    pile::Medium medium;
    float lift = 0;
    // A block is felt along a line through its height and its move, so it sinks by degrees and skips no thin
    // zone. The line is a whole number of moves high, so that as many ticks feel a zone wherever it lies.
    const float drop_px = std::abs(move.y);
    const float extra_px = drop_px > 0.01F ? std::floor(2 * radius_px / drop_px) * drop_px : 2 * radius_px;
    const Vec2 overhang{0, std::copysign(extra_px / 2, move.y)};
    const Vec2 from = centre - overhang;
    const Vec2 to = centre + move + overhang;
    const Rect swept =
        enclosing(Rect{0, 0, 1, 1}.moved(pixel_at(from)), Rect{0, 0, 1, 1}.moved(pixel_at(to)));
    Indexed<ActiveZone>(media_, &media_index_).for_each_in(swept, [&](const ActiveZone& near) {
        const Zone& zone = *near.zone;
        const float share = passage_through(zone.outline, from, to).share;
        medium.gravity_scale *= 1 + (zone.gravity_scale - 1) * share;
        medium.speed_kept /= 1 + zone.drag * share * step_seconds;
        lift += zone.buoyancy * share / density;
    });
    medium.gravity_scale *= 1 - lift;
    return medium;
}

}  // namespace rubble
