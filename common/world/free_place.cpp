#include "common/world/free_place.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <vector>

namespace rubble {
namespace {

/// Tells which straight moves the barriers allow a character that starts at `origin`.
class PathTest {
public:
    PathTest(Pixel origin, const Build& build, const Surroundings& surroundings, const Barriers& barriers)
        : origin_(origin),
          build_(build),
          around_(surroundings),
          barriers_(barriers),
          starts_in_walls_(barriers.walls.any(build.box_at(origin))) {}

    bool allows(Pixel from, Pixel to) const {
        const Pixel way = to - from;
        const int steps = std::max(std::abs(way.x), std::abs(way.y));
        Pixel last = from;
        for (int step = 1; step <= steps; ++step) {
            const Pixel next =
                from + rounded(to_vec(way) * (static_cast<float>(step) / static_cast<float>(steps)));
            if (meets_wall(last, next) || enters_body(next) || sinks_into_platform(last, next)) return false;
            last = next;
        }
        return true;
    }

private:
    static Rect dot_at(Pixel pixel) { return {pixel.x, pixel.y, 1, 1}; }

    bool meets_wall(Pixel last, Pixel next) const {
        // Taking both pixels together stops a centre from slipping through a diagonal wall.
        return barriers_.walls.any(starts_in_walls_ ? enclosing(dot_at(last), dot_at(next))
                                                    : build_.box_at(next));
    }

    bool enters_body(Pixel centre) const {
        return barriers_.bodies.any_in(dot_at(centre).grown(1), [&](const Obstacle& body) {
            return body.overlaps(dot_at(centre)) && !body.overlaps(dot_at(origin_));
        });
    }

    bool sinks_into_platform(Pixel last, Pixel next) const {
        const Rect box = build_.box_at(next);
        if (next.y > last.y && around_.has_platform({box.x, box.bottom() - 1, box.width, 1})) return true;
        return next.x != last.x && around_.ramp_rise(box, next.x - last.x, build_.max_step) > 0;
    }

    Pixel origin_;
    Build build_;
    const Surroundings& around_;
    Barriers barriers_;
    bool starts_in_walls_;
};

/// Goes outwards row by row, and tries only the first free place each way in a row.
std::optional<Pixel> search_rows(Pixel centre, int reach_px, const Surroundings& surroundings,
                                 const Build& build, const std::optional<PathTest>& paths) {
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
            if (better && (!paths || paths->allows(centre, place))) {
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

std::optional<Pixel> nearest_free_place(Pixel centre, int reach_px, const Surroundings& surroundings,
                                        const Tuning& tuning, const std::optional<Barriers>& barriers) {
    const Build build = build_of(surroundings.settings, tuning);
    std::optional<PathTest> paths;
    if (barriers) paths.emplace(centre, build, surroundings, *barriers);
    // The place is nearly always close by, and a short reach keeps the first rows short.
    for (int reach = 2;; reach *= 8) {
        if (const auto place = search_rows(centre, std::min(reach, reach_px), surroundings, build, paths))
            return place;
        if (reach >= reach_px) return std::nullopt;
    }
}

std::optional<Pixel> reachable_free_place(Pixel centre, const Surroundings& surroundings,
                                          const Tuning& tuning, const Barriers& barriers,
                                          const std::function<bool(Pixel)>& is_wanted) {
    constexpr std::size_t most_places = 1 << 16;
    const Build build = build_of(surroundings.settings, tuning);
    const PathTest paths(centre, build, surroundings, barriers);
    const Rect area = surroundings.blocked.area().grown(2 * std::max(build.width, build.height));
    const int across = build.width / 2;
    const int down = build.height / 2;
    std::vector<Pixel> places{centre};
    std::set<std::pair<int, int>> seen{{centre.x, centre.y}};
    for (std::size_t i = 0; i < std::min(places.size(), most_places); ++i) {
        const Pixel place = places[i];
        if (surroundings.is_free(build.box_at(place)) && is_wanted(place)) return place;
        for (const Pixel step : {Pixel{0, -down}, Pixel{-across, 0}, Pixel{across, 0}, Pixel{0, down}}) {
            const Pixel next = place + step;
            if (!area.contains(next) || seen.contains({next.x, next.y}) || !paths.allows(place, next))
                continue;
            seen.emplace(next.x, next.y);
            places.push_back(next);
        }
    }
    return std::nullopt;
}

}  // namespace rubble
