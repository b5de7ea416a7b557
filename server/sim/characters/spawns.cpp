#include "server/sim/characters/spawns.h"

#include <tuple>

#include "server/sim/stage.h"

namespace rubble {
namespace {

bool has_ground_below(const Stage& stage, Pixel centre) {
    Rect shaft = character_box(centre, stage.settings().character);
    shaft.height = std::max(shaft.height, stage.world.blocked().area().bottom() - shaft.y);
    const std::vector<Obstacle>& obstacles = stage.arena->obstacles;
    return stage.world.blocked().any(shaft) ||
           std::any_of(obstacles.begin(), obstacles.end(),
                       [&](const Obstacle& body) { return body.overlaps(shaft); });
}

/// Larger is better.
auto merit_of(const Stage& stage, const Spawn& spawn, int team) {
    constexpr float far_enough_px = 160;
    float room_px = far_enough_px;
    for (const Character& other : stage.characters) {
        if (other.alive) room_px = std::min(room_px, length(to_vec(other.state.centre - spawn.centre)));
    }
    const bool vacant = room_px >= static_cast<float>(stage.settings().character.height);
    // A spawn that was put right on the ground is half inside it, which placing the character makes good.
    const bool clear =
        nearest_free_place(spawn.centre, stage.settings().character.height, stage.surroundings()).has_value();
    return std::tuple(team == 0 || spawn.team == 0 || spawn.team == team,
                      has_ground_below(stage, spawn.centre), clear, vacant, room_px);
}

}  // namespace

Pixel choose_spawn(Stage& stage, int team) {
    const Level& level = stage.level();
    if (level.spawns.empty()) {
        return {level.bounds.x + level.bounds.width / 2, level.bounds.y - stage.settings().character.height};
    }
    std::size_t best = stage.next_spawn;
    auto best_merit = merit_of(stage, level.spawns[best], team);
    for (std::size_t i = 1; i < level.spawns.size(); ++i) {
        const std::size_t index = (stage.next_spawn + i) % level.spawns.size();
        const auto merit = merit_of(stage, level.spawns[index], team);
        if (merit <= best_merit) continue;
        best = index;
        best_merit = merit;
    }
    stage.next_spawn = (best + 1) % level.spawns.size();
    return level.spawns[best].centre;
}

}  // namespace rubble
