#include "server/sim/characters/spawns.h"

#include <tuple>

#include "server/sim/characters/safe_place.h"

namespace rubble {
namespace {

/// Larger is better.
auto merit_of(const CharacterContext& context, const Spawn& spawn, int team) {
    constexpr float far_enough_px = 160;
    float room_px = far_enough_px;
    for (const Character& other : context.characters) {
        if (other.alive) room_px = std::min(room_px, length(to_vec(other.state.centre - spawn.centre)));
    }
    const bool vacant = room_px >= static_cast<float>(context.settings.character.height);
    // A spawn that was put right on the ground is half inside it, which placing the character makes good.
    const bool clear =
        nearest_free_place(spawn.centre, context.settings.character.height, context.surroundings())
            .has_value();
    return std::tuple(team == 0 || spawn.team == 0 || spawn.team == team,
                      has_ground_below(spawn.centre, build_of(context.settings), context.surroundings()),
                      clear, vacant, room_px);
}

Pixel best_spawn(const CharacterContext& context, int team) {
    const Level& level = context.world.level();
    if (level.spawns.empty()) {
        return {level.bounds.x + level.bounds.width / 2, level.bounds.y - context.settings.character.height};
    }
    std::size_t best = context.next_spawn;
    auto best_merit = merit_of(context, level.spawns[best], team);
    for (std::size_t i = 1; i < level.spawns.size(); ++i) {
        const std::size_t index = (context.next_spawn + i) % level.spawns.size();
        const auto merit = merit_of(context, level.spawns[index], team);
        if (merit <= best_merit) continue;
        best = index;
        best_merit = merit;
    }
    context.next_spawn = (best + 1) % level.spawns.size();
    return level.spawns[best].centre;
}

}  // namespace

Pixel choose_spawn(const CharacterContext& context, const Character& character) {
    const Pixel best = best_spawn(context, character.team);
    return safe_place(best, best, build_of(context.settings, character.state.tuning), context.surroundings());
}

}  // namespace rubble
