#include "common/world/medium.h"

#include <cmath>

#include "common/core/polygon.h"
#include "common/core/time.h"

namespace rubble {
namespace {

/// What lies on the right hand of a line. A concave outline may get edges of no width, which have no area.
Polygon right_of(const Polygon& outline, Vec2 from, Vec2 to) {
    Polygon kept;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec2 a = outline[i];
        const Vec2 b = outline[(i + 1) % outline.size()];
        const float side_a = cross(to - from, a - from);
        const float side_b = cross(to - from, b - from);
        if (side_a >= 0) kept.push_back(a);
        if ((side_a >= 0) != (side_b >= 0)) kept.push_back(a + (b - a) * (side_a / (side_a - side_b)));
    }
    return kept;
}

}  // namespace

void Medium::add(const Zone& zone, float share) {
    gravity_scale = std::clamp(gravity_scale + (zone.gravity_scale - 1) * share, -100.0F, 100.0F);
    drag += zone.drag * share;
    buoyancy = std::clamp(buoyancy + zone.buoyancy * share, -100.0F, 100.0F);
}

float kept_speed(float drag) {
    return 1 / (1 + drag * static_cast<float>(tick_seconds));
}

Zone zone_of(const ZoneView& added) {
    constexpr float step = 1.0F / subpixels_per_px;
    return {.outline = box_polygon(to_vec(added.corner) * step, to_vec(added.size) * step),
            .gravity_scale = static_cast<float>(added.gravity_scale) * step,
            .drag = static_cast<float>(added.drag) * step,
            .buoyancy = static_cast<float>(added.buoyancy) * step,
            .climb = added.climb,
            .drawn = added.drawn};
}

std::vector<ActiveZone> active_zones(const Level& level, std::span<const ZoneView> added) {
    std::vector<ActiveZone> zones;
    for (const Zone& zone : level.zones) {
        if (zone.changes_movement())
            zones.push_back({{std::shared_ptr<void>(), &zone}, bounds_of(zone.outline)});
    }
    for (const ZoneView& view : added) {
        auto zone = std::make_shared<const Zone>(zone_of(view));
        if (zone->changes_movement()) zones.push_back({zone, bounds_of(zone->outline)});
    }
    return zones;
}

int zone_samples(Rect box, Vec2 travel) {
    const float lengths = std::max(std::abs(travel.x) / static_cast<float>(std::max(box.width, 1)),
                                   std::abs(travel.y) / static_cast<float>(std::max(box.height, 1)));
    constexpr int most_samples = 32;
    return std::clamp(-floor_to_int(-lengths), 1, most_samples);
}

Passage passage_through(const Polygon& outline, Vec2 from, Vec2 to) {
    // The edges cut the path into stretches, each of which is wholly inside or wholly outside.
    const Vec2 path = to - from;
    std::vector<float> cuts;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec2 a = outline[i] - from;
        const Vec2 b = outline[(i + 1) % outline.size()] - from;
        const float across = cross(path, b - a);
        if (across == 0 || cross(path, a) * cross(path, b) > 0) continue;
        if (const float cut = cross(a, b - a) / across; cut > 0 && cut < 1) cuts.push_back(cut);
    }
    std::sort(cuts.begin(), cuts.end());
    Passage passage;
    for (std::size_t i = 0; i <= cuts.size(); ++i) {
        const float start = i == 0 ? 0 : cuts[i - 1];
        const float end = i == cuts.size() ? 1 : cuts[i];
        if (end == start || !contains(outline, from + path * ((start + end) / 2))) continue;
        passage.entry = std::min(passage.entry, start);
        passage.share += end - start;
    }
    return passage;
}

Medium medium_along(Indexed<ActiveZone> zones, Vec2 from, Vec2 to) {
    Medium medium;
    if (zones.empty()) return medium;
    const Rect swept =
        enclosing(Rect{0, 0, 1, 1}.moved(pixel_at(from)), Rect{0, 0, 1, 1}.moved(pixel_at(to)));
    zones.for_each_in(swept, [&](const ActiveZone& near) {
        medium.add(*near.zone, passage_through(near.zone->outline, from, to).share);
    });
    return medium;
}

Medium medium_in(Indexed<ActiveZone> zones, Rect box, Vec2 fraction, Vec2 travel) {
    Medium medium;
    if (zones.empty()) return medium;
    const Vec2 size = to_vec({box.width, box.height});
    const int samples = zone_samples(box, travel);
    for (int sample = 0; sample < samples; ++sample) {
        const Vec2 ahead = travel * (static_cast<float>(sample) / static_cast<float>(samples));
        zones.for_each_in(box.moved(rounded(ahead)).grown(2), [&](const ActiveZone& near) {
            const Zone& zone = *near.zone;
            const bool is_only_a_ladder = zone.gravity_scale == 1 && zone.drag == 0 && zone.buoyancy == 0;
            if (is_only_a_ladder) return;
            const Polygon outline = box_polygon(to_vec({box.x, box.y}) + fraction + ahead, size);
            medium.add(zone,
                       immersion_of(outline, zone).area_px / (size.x * size.y * static_cast<float>(samples)));
        });
    }
    return medium;
}

Immersion immersion_of(const Polygon& part, const Zone& zone) {
    // Measured from the part, so that nothing is lost to rounding far from the world's origin.
    const Vec2 origin = part[0];
    Polygon shared = zone.outline;
    for (Vec2& corner : shared) corner = corner - origin;
    for (std::size_t i = 0; i < part.size(); ++i)
        shared = right_of(shared, part[i] - origin, part[(i + 1) % part.size()] - origin);
    float twice_area = 0;
    Vec2 moment;
    for (std::size_t i = 0; i < shared.size(); ++i) {
        const Vec2 next = shared[(i + 1) % shared.size()];
        twice_area += cross(shared[i], next);
        moment = moment + (shared[i] + next) * cross(shared[i], next);
    }
    if (std::abs(twice_area) < 0.01F) return {};
    return {std::abs(twice_area) / 2, origin + moment * (1 / (3 * twice_area))};
}

}  // namespace rubble
