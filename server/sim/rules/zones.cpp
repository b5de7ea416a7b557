#include "server/sim/rules/zones.h"

#include "common/core/polygon.h"

namespace rubble {

std::set<ZoneVisit> zone_visits(const ReadingContext& context,
                                const std::function<void(std::int64_t)>& spend) {
    std::set<ZoneVisit> visits;
    const std::vector<Zone>& zones = context.world.level().zones;

    for (std::size_t zone = 0; zone < zones.size(); ++zone) {
        const Polygon& outline = zones[zone].outline;
        spend((std::ssize(outline) + std::ssize(context.characters) + std::ssize(context.props)) / 8);
        const Rect bounds = bounds_of(outline);
        context.bodies.query(
            bounds, {BodyKind::character, BodyKind::prop, BodyKind::marker}, [&](const Body& body) {
                if (!bounds.contains(pixel_at(body.centre))) return;
                spend(10 + std::ssize(outline) / 4);
                if (!contains(outline, body.centre)) return;
                const Character* character = find_component(context.characters, body.id);
                visits.insert(
                    {zone, character != nullptr ? 0 : body.id, character != nullptr ? character->name : ""});
            });
    }
    return visits;
}

}  // namespace rubble
