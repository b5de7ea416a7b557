#include <cstdlib>

#include "common/world/movement.h"

namespace rubble {
namespace {

/// Whether a box can go in a straight line without touching the static world.
bool clear_path(Pixel from, Pixel to, const Surroundings& surroundings) {
    const Pixel way = to - from;
    const int steps = std::max(std::abs(way.x), std::abs(way.y));
    for (int step = 1; step < steps; ++step) {
        const Pixel centre =
            from + rounded(to_vec(way) * (static_cast<float>(step) / static_cast<float>(steps)));
        if (surroundings.blocked.any(character_box(centre, surroundings.settings.character))) return false;
    }
    return true;
}

std::optional<Pixel> search_rows(Pixel centre, int reach_px, bool needs_path,
                                 const Surroundings& surroundings) {
    std::optional<Pixel> best;
    std::int64_t best_squared = std::int64_t{reach_px} * reach_px;
    const int stride_in_solid = std::max(1, surroundings.settings.character.width / 2);
    const auto search_row = [&](int dy, int side) {
        for (int dx = 0; std::int64_t{dx} * dx + std::int64_t{dy} * dy <= best_squared;) {
            const Pixel place = centre + Pixel{side * dx, dy};
            if (!is_free(place, surroundings)) {
                dx += surroundings.blocked.at(place) ? stride_in_solid : 1;
                continue;
            }
            const std::int64_t squared = std::int64_t{dx} * dx + std::int64_t{dy} * dy;
            const bool better = !best || squared < best_squared || place.y < best->y;
            if (better && (!needs_path || clear_path(centre, place, surroundings))) {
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

std::optional<Pixel> nearest_free_place(Pixel centre, int reach_px, const Surroundings& surroundings) {
    // Someone whom only a body has run into must not be squeezed out through a thin floor.
    const bool in_the_open =
        !surroundings.blocked.any(character_box(centre, surroundings.settings.character));
    constexpr int longest_path_px = 256;
    // The place is nearly always close by, and a short reach keeps the first rows short.
    for (int reach = 2;; reach *= 8) {
        const bool needs_path = in_the_open && reach <= longest_path_px;
        if (const auto place = search_rows(centre, std::min(reach, reach_px), needs_path, surroundings))
            return place;
        if (reach >= reach_px) return std::nullopt;
    }
}

}  // namespace rubble
