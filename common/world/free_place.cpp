#include <algorithm>
#include <cstdlib>

#include "common/world/movement.h"

namespace rubble {
namespace {

struct Hindrances {
    const Mask& walls;
    std::span<const Obstacle> barriers;
};

/// Whether a box can go in a straight line without touching a wall, or its centre a barrier.
bool clear_path(Pixel from, Pixel to, const Hindrances& hindrances, const Build& build) {
    const Pixel way = to - from;
    const int steps = std::max(std::abs(way.x), std::abs(way.y));
    for (int step = 1; step < steps; ++step) {
        const Pixel centre =
            from + rounded(to_vec(way) * (static_cast<float>(step) / static_cast<float>(steps)));
        const auto is_entered = [&](const Obstacle& barrier) {
            return barrier.overlaps({centre.x, centre.y, 1, 1}) && !barrier.overlaps({from.x, from.y, 1, 1});
        };
        if (hindrances.walls.any(build.box_at(centre)) ||
            std::ranges::any_of(hindrances.barriers, is_entered))
            return false;
    }
    return true;
}

std::optional<Pixel> search_rows(Pixel centre, int reach_px, const Surroundings& surroundings,
                                 const Hindrances& hindrances, const Build& build) {
    std::optional<Pixel> best;
    std::int64_t best_squared = std::int64_t{reach_px} * reach_px;
    const int stride_in_solid = std::max(1, build.width / 2);
    const auto search_row = [&](int dy, int side) {
        for (int dx = 0; std::int64_t{dx} * dx + std::int64_t{dy} * dy <= best_squared;) {
            const Pixel place = centre + Pixel{side * dx, dy};
            if (!surroundings.is_free(build.box_at(place))) {
                dx += surroundings.blocked.at(place) ? stride_in_solid : 1;
                continue;
            }
            const std::int64_t squared = std::int64_t{dx} * dx + std::int64_t{dy} * dy;
            const bool better = !best || squared < best_squared || place.y < best->y;
            if (better && clear_path(centre, place, hindrances, build)) {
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

bool Surroundings::is_free(Rect box) const {
    return !blocked.any(box) &&
           std::none_of(obstacles.begin(), obstacles.end(),
                        [&](const Obstacle& obstacle) { return obstacle.overlaps(box); });
}

bool Surroundings::has_platform(Rect rect) const {
    if (level == nullptr) return false;
    const Mask& platforms = level->platforms;
    rect = intersection(rect, platforms.area());
    for (int y = rect.y; y < rect.bottom(); ++y) {
        for (int x = rect.x; x < rect.right(); x += 64) {
            const std::uint64_t tops = platforms.row_bits({x, y}) & ~platforms.row_bits({x, y - 1});
            if (tops << std::max(0, 64 - (rect.right() - x)) != 0) return true;
        }
    }
    return false;
}

bool is_free(Pixel centre, const Surroundings& surroundings, const Tuning& tuning) {
    return surroundings.is_free(build_of(surroundings.settings, tuning).box_at(centre));
}

std::optional<Pixel> nearest_free_place(Pixel centre, int reach_px, const Surroundings& surroundings,
                                        const Mask& walls, const Tuning& tuning,
                                        std::span<const Obstacle> barriers) {
    const Build build = build_of(surroundings.settings, tuning);
    if (walls.any(build.box_at(centre))) return std::nullopt;
    // The place is nearly always close by, and a short reach keeps the first rows short.
    for (int reach = 2;; reach *= 8) {
        if (const auto place =
                search_rows(centre, std::min(reach, reach_px), surroundings, {walls, barriers}, build))
            return place;
        if (reach >= reach_px) return std::nullopt;
    }
}

}  // namespace rubble
