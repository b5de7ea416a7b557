#include "client/scene/characters.h"

#include "client/scene/positions.h"
#include "common/core/polygon.h"
#include "common/world/build.h"
#include "common/world/medium.h"

namespace rubble {

CharacterSettings settings_of(const CharacterView& character, const Settings& settings) {
    const Build build = build_of(settings, character.state.tuning);
    CharacterSettings own = settings.character;
    own.width = build.width;
    own.height = build.height;
    own.health += character.extra_health;
    return own;
}

bool is_on_ladder(const CharacterView& character, const Level& level) {
    if (character.state.grounded || character.state.velocity.y != 0) return false;
    return std::ranges::any_of(level.zones, [&](const Zone& zone) {
        return zone.climb && contains(zone.outline, to_vec(character.state.centre) + Vec2{0.5F, 0.5F});
    });
}

bool can_climb(const CharacterView& character, const Settings& settings, const Level& level,
               std::span<const ZoneView> added_zones) {
    const Vec2 centre = position_of(character);
    const Vec2 soles = centre + Vec2{0, static_cast<float>(settings_of(character, settings).height + 1) / 2};
    return rope_end_of(character) ||
           std::ranges::any_of(active_zones(level, added_zones), [&](const ActiveZone& active) {
               const Zone& zone = *active.zone;
               return zone.climb && (contains(zone.outline, centre) || contains(zone.outline, soles));
           });
}

std::optional<Vec2> rope_end_of(const CharacterView& character) {
    const Rope& rope = character.state.rope;
    return rope.length == 0 ? std::nullopt : std::optional(to_vec(rope.point));
}

bool is_armed(const CharacterView& character, const Settings& settings) {
    return character.may_select(settings.weapons, character.weapon);
}

}  // namespace rubble
