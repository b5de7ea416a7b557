#include "server/sim/rules/zones.h"

#include "common/core/polygon.h"
#include "server/sim/stage.h"

namespace rubble {

std::set<ZoneVisit> zone_visits(const Stage& stage, const std::function<void(std::int64_t)>& spend) {
    std::set<ZoneVisit> visits;
    const std::vector<Zone>& zones = stage.level().zones;
    const std::vector<Prop>& props = stage.arena->props;
    for (std::size_t zone = 0; zone < zones.size(); ++zone) {
        const Polygon& outline = zones[zone].outline;
        spend((std::ssize(outline) + std::ssize(stage.characters) + std::ssize(props)) / 8);
        const Rect bounds = bounds_of(outline);
        const auto holds = [&](Vec2 centre) {
            if (!bounds.contains(pixel_at(centre))) return false;
            spend(10 + std::ssize(outline) / 4);
            return contains(outline, centre);
        };
        for (const Character& character : stage.characters) {
            if (character.alive && holds(to_vec(character.state.centre)))
                visits.insert({zone, 0, character.name});
        }
        for (const Prop& prop : props) {
            if (holds(prop.pose.position())) visits.insert({zone, prop.id, {}});
        }
    }
    return visits;
}

}  // namespace rubble
