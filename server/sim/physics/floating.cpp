#include "server/sim/physics/floating.h"

#include "common/core/polygon.h"

namespace rubble {
namespace {

/// With the skin that make_body() takes off a lone part, since the body's mass includes it.
float displaced_area(const std::vector<Polygon>& parts) {
    float area = 0;
    for (const Polygon& part : parts) area += signed_area(part);
    if (parts.size() > 1) return area;
    for (std::size_t i = 0; i < parts[0].size(); ++i)
        area += skin_px * length(parts[0][(i + 1) % parts[0].size()] - parts[0][i]);
    return area;
}

/// Of all the parts together, moved by `shift`.
Immersion immersion_of_all(const std::vector<Polygon>& parts, Vec2 shift, const Zone& zone) {
    const Vec2 origin = parts[0][0];
    float area = 0;
    Vec2 moment;
    for (Polygon part : parts) {
        for (Vec2& corner : part) corner = corner + shift;
        const Immersion inside = immersion_of(part, zone);
        area += inside.area_px;
        moment = moment + (inside.centre - origin) * inside.area_px;
    }
    return {area, area > 0 ? origin + moment * (1 / area) : origin};
}

/// As high and as deep as a zone's bounds, and wider than a body's.
Zone band_across(Rect zone, Rect body) {
    return {.outline = box_polygon(to_vec({body.x - body.height, zone.y}),
                                   to_vec({body.width + 2 * body.height, zone.height}))};
}

}  // namespace

bool apply_zones(b2Body& body, Indexed<ActiveZone> zones) {
    if (zones.empty() || !is_simulated(body)) return false;
    const Vec2 travel = to_px(body.GetLinearVelocity()) * step_seconds;
    const Rect box = bounds_of(body);
    const Rect swept = enclosing(box, box.moved(rounded(travel))).grown(1);
    std::vector<const ActiveZone*> met;
    zones.for_each_in(swept, [&](const ActiveZone& near) { met.push_back(&near); });
    if (met.empty()) {
        body.SetGravityScale(1);
        return false;
    }
    // The lift holds for a whole tick. Taken where the body is now, it would lag, and keep it bobbing.
    const std::vector<Polygon> parts = parts_of(body, step_seconds);
    const b2Vec2 centre = body.GetWorldCenter() + step_seconds * body.GetLinearVelocity();
    float area = 0;
    for (const Polygon& part : parts) area += signed_area(part);
    // Anything lighter would be shot out of the water.
    constexpr float least_density = 0.25F;
    const float lifted_mass = std::min(displaced_area(parts) / unit_area_px, body.GetMass() / least_density);
    Medium medium;
    // The bounds are rounded outwards from the skin, and the parts lie within it.
    const int samples = zone_samples(box.grown(-2), travel);
    for (int sample = 0; sample < samples; ++sample) {
        const Vec2 back = travel * (static_cast<float>(-sample) / static_cast<float>(samples));
        for (const ActiveZone* near : met) {
            const auto& [zone, bounds] = *near;
            const Rect reach = box.moved(rounded(travel + back));
            if (!overlap(bounds, reach)) continue;
            const Immersion inside = immersion_of_all(parts, back, *zone);
            const float share = inside.area_px / (area * static_cast<float>(samples));
            medium.add(*zone, share);
            if (share == 0 || zone->buoyancy == 0) continue;
            // Lift on only that half of a body which is within a pool's open side would spin it for ever. So
            // such a body is turned as if the pool were wider.
            const bool straddles_side = reach.x < bounds.x || reach.right() > bounds.right();
            const Vec2 lifted_at = straddles_side
                                       ? immersion_of_all(parts, back, band_across(bounds, reach)).centre
                                       : inside.centre;
            const b2Vec2 lift = -zone->buoyancy * share * lifted_mass * body.GetWorld()->GetGravity();
            body.ApplyTorque(b2Cross(to_metres(lifted_at - back) - centre, lift), false);
        }
    }
    body.SetGravityScale(medium.pull(body.GetMass() / lifted_mass));
    body.SetLinearDamping(body.GetLinearDamping() + medium.drag);
    body.SetAngularDamping(body.GetAngularDamping() + medium.drag);
    return body.GetGravityScale() != 1;
}

}  // namespace rubble
