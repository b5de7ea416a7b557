#include "server/sim/debris/pile_environment.h"

#include "common/core/polygon.h"

namespace rubble {
namespace {

/// The share of an upright line that lies in a polygon, if it crosses the outline once at most.
float share_inside(const Polygon& outline, Vec2 centre, float half_height) {
    const auto is_inside = [&](float share) {
        return contains(outline, centre + Vec2{0, half_height * (2 * share - 1)});
    };
    const bool top_is_inside = is_inside(0);
    if (top_is_inside == is_inside(1)) return top_is_inside ? 1 : 0;
    float crossing = 0.5F;
    for (int halving = 2; halving < 9; ++halving)
        crossing += (is_inside(crossing) == top_is_inside ? 1.0F : -1.0F) / static_cast<float>(1 << halving);
    return top_is_inside ? crossing : 1 - crossing;
}

}  // namespace

PileEnvironment::PileEnvironment(const World& world, Indexed<ActiveZone> zones, DistanceField& field,
                                 const PileBodies& bodies)
    : world_(world), field_(field), bodies_(bodies) {
    for (const ActiveZone& active : zones) {
        const Zone& zone = *active.zone;
        if (zone.gravity_scale != 1 || zone.drag != 0 || zone.buoyancy != 0) media_.push_back(active);
    }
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
    const Rect box = Rect{0, 0, 1, 1}.moved(pixel_at(centre)).grown(static_cast<int>(radius_px) + 1);
    // A fast block is tried at several places along its move, so that it skips no thin zone.
    const int samples = zone_samples(box.grown(-1), move);
    const Rect swept = samples == 1 ? box : enclosing(box, box.moved(rounded(move)));
    Indexed<ActiveZone>(media_, &media_index_).for_each_in(swept, [&](const ActiveZone& near) {
        const Zone& zone = *near.zone;
        float share = 0;
        for (int sample = 0; sample < samples; ++sample) {
            const Vec2 ahead = move * (static_cast<float>(sample) / static_cast<float>(samples));
            share += share_inside(zone.outline, centre + ahead, radius_px) / static_cast<float>(samples);
        }
        medium.gravity_scale *= 1 + (zone.gravity_scale - 1) * share;
        medium.speed_kept /= 1 + zone.drag * share * step_seconds;
        lift += zone.buoyancy * share / density;
    });
    medium.gravity_scale *= 1 - lift;
    return medium;
}

}  // namespace rubble
