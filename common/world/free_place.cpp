#include <cstdlib>

#include "common/world/movement.h"

namespace rubble {
namespace {

/// Whether a box can go in a straight line without touching a wall.
bool clear_path(Pixel from, Pixel to, const Mask& walls, const CharacterSettings& build) {
    const Pixel way = to - from;
    const int steps = std::max(std::abs(way.x), std::abs(way.y));
    for (int step = 1; step < steps; ++step) {
        const Pixel centre =
            from + rounded(to_vec(way) * (static_cast<float>(step) / static_cast<float>(steps)));
        if (walls.any(character_box(centre, build))) return false;
    }
    return true;
}

std::optional<Pixel> search_rows(Pixel centre, int reach_px, const Surroundings& surroundings,
                                 const Mask& walls) {
    const CharacterSettings& build = surroundings.settings.character;
    std::optional<Pixel> best;
    std::int64_t best_squared = std::int64_t{reach_px} * reach_px;
    const int stride_in_solid = std::max(1, build.width / 2);
    const auto search_row = [&](int dy, int side) {
        for (int dx = 0; std::int64_t{dx} * dx + std::int64_t{dy} * dy <= best_squared;) {
            const Pixel place = centre + Pixel{side * dx, dy};
            if (!is_free(place, surroundings)) {
                dx += surroundings.blocked.at(place) ? stride_in_solid : 1;
                continue;
            }
            const std::int64_t squared = std::int64_t{dx} * dx + std::int64_t{dy} * dy;
            const bool better = !best || squared < best_squared || place.y < best->y;
            if (better && clear_path(centre, place, walls, build)) {
                best = place;
                best_squared = squared;
            }
            return;
        }
    };
    for (int distance = 0; std::int64_t{distance} * distance <= best_squared; ++distance) {
        for (const int dy : {-distance, distance}) {
            search_row(dy, -1);
            search_row(dy, 1);
        }
    }
    return best;
}

}  // namespace

Rect character_box(Pixel centre, const CharacterSettings& settings) {
    return {centre.x - settings.width / 2, centre.y - settings.height / 2, settings.width, settings.height};
}

bool is_free(Pixel centre, const Surroundings& surroundings) {
    const Rect box = character_box(centre, surroundings.settings.character);
    return !surroundings.blocked.any(box) &&
           std::none_of(surroundings.obstacles.begin(), surroundings.obstacles.end(),
                        [&](const Obstacle& obstacle) { return obstacle.overlaps(box); });
}

std::optional<Pixel> nearest_free_place(Pixel centre, int reach_px, const Surroundings& surroundings,
                                        const Mask& walls) {
    if (walls.any(character_box(centre, surroundings.settings.character))) return std::nullopt;
    // The place is nearly always close by, and a short reach keeps the first rows short.
    for (int reach = 2;; reach *= 8) {
        if (const auto place = search_rows(centre, std::min(reach, reach_px), surroundings, walls))
            return place;
        if (reach >= reach_px) return std::nullopt;
    }
}

}  // namespace rubble
