#include "server/sim/match/zones.h"

#include <algorithm>
#include <iterator>

#include "common/core/polygon.h"
#include "server/sim/entities/entity.h"

namespace rubble {
namespace {

std::vector<Rect> area_stirred_by(const ZoneView& view) {
    const Zone zone = zone_of(view);
    return zone.changes_movement() ? std::vector{bounds_of(zone.outline).grown(1)} : std::vector<Rect>{};
}

/// If only its edges have moved, these are the strips that they swept. So what lies at the bottom of rising
/// water sleeps on.
std::vector<Rect> area_stirred_between(const ZoneView& before, const ZoneView& after) {
    std::vector<Rect> areas = area_stirred_by(before);
    std::ranges::copy(area_stirred_by(after), std::back_inserter(areas));
    ZoneView moved = before;
    moved.corner = after.corner;
    moved.size = after.size;
    if (areas.empty() || moved != after) return areas;

    const Rect all = enclosing(areas[0], areas[1]);
    const Rect kept = intersection(areas[0], areas[1]).grown(-2);
    if (kept.empty()) return areas;
    const Pixel start = after.corner - before.corner;
    const Pixel end = start + after.size - before.size;
    areas.clear();
    if (start.x != 0) areas.push_back({all.x, all.y, kept.x - all.x, all.height});
    if (start.y != 0) areas.push_back({all.x, all.y, all.width, kept.y - all.y});
    if (end.x != 0) areas.push_back({kept.right(), all.y, all.right() - kept.right(), all.height});
    if (end.y != 0) areas.push_back({all.x, kept.bottom(), all.width, all.bottom() - kept.bottom()});
    return areas;
}

}  // namespace

std::vector<Rect> Zones::put(const ZoneView& zone) {
    ZoneView* known = find_component(added_, zone.id);
    std::vector<Rect> stirred = known != nullptr ? area_stirred_between(*known, zone) : area_stirred_by(zone);
    if (known != nullptr) {
        *known = zone;
    } else {
        added_.insert(component_position(added_, zone.id), zone);
    }
    active_ = active_zones(level_, added_);
    index_.invalidate();
    return stirred;
}

std::vector<Rect> Zones::remove(EntityId id) {
    const ZoneView* known = find_component(added_, id);
    if (known == nullptr) return {};
    std::vector<Rect> stirred = area_stirred_by(*known);
    added_.erase(component_position(added_, id));
    active_ = active_zones(level_, added_);
    index_.invalidate();
    return stirred;
}

}  // namespace rubble
