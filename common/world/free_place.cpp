#include "common/world/free_place.h"

#include <algorithm>
#include <array>
#include <cmath>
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

/// Finds the first free place in each row of one quarter round a centre, going outwards. Where a box is not
/// free, it narrows down which part is not, and so rules out all the places further on that share that part.
class Quarter {
public:
    /// `way` is 1 or -1 on each axis.
    Quarter(Rect first_box, Pixel way, const Surroundings& surroundings)
        : first_box_(first_box), way_(way), around_(surroundings) {}

    Pixel way() const { return way_; }

    /// Rows must come in order. `last` is the last column to try.
    std::optional<int> first_free(int row, int last) {
        for (int column = 0; column <= last; column = taken_[column].x + 1) {
            if (column < std::ssize(taken_) && taken_[column].y >= row) continue;
            const Rect box = first_box_.moved({way_.x * column, way_.y * row});
            if (around_.is_free(box)) return column;
            const Pixel corner = Pixel{column, row} + also_taken(box, last - column);
            if (corner.x >= std::ssize(taken_)) taken_.resize(corner.x + 1, {0, -1});
            std::fill(taken_.begin() + column, taken_.begin() + corner.x + 1, corner);
        }
        return std::nullopt;
    }

private:
    /// How far a box that is not free can go on, at least, without being free.
    Pixel also_taken(Rect box, int most_columns) const {
        const auto is_free_ahead = [&](Pixel by) {
            return around_.is_free(intersection(box, box.moved({way_.x * by.x, way_.y * by.y})));
        };
        Pixel by{std::min(box.width - 1, most_columns), 0};
        while (by.x > 0 && is_free_ahead(by)) by.x /= 2;
        by.y = box.height - 1;
        while (by.y > 0 && is_free_ahead(by)) by.y /= 2;
        return by;
    }

    Rect first_box_;
    Pixel way_;
    const Surroundings& around_;
    /// By column: the far corner of a block of places that are not free.
    std::vector<Pixel> taken_;
};

/// Goes outwards row by row, and tries only the first free place each way in a row.
std::optional<Pixel> search_rows(Pixel centre, int reach_px, const Surroundings& surroundings,
                                 const Build& build, const std::optional<PathTest>& paths) {
    std::optional<Pixel> best;
    std::int64_t best_squared = std::int64_t{reach_px} * reach_px;
    const Rect box = build.box_at(centre);
    std::array quarters{Quarter(box, {-1, -1}, surroundings), Quarter(box, {1, -1}, surroundings),
                        Quarter(box, {-1, 1}, surroundings), Quarter(box, {1, 1}, surroundings)};
    for (int row = 0; std::int64_t{row} * row <= best_squared; ++row) {
        for (Quarter& quarter : quarters) {
            const std::int64_t row_squared = std::int64_t{row} * row;
            const std::optional<int> column = quarter.first_free(
                row, static_cast<int>(std::sqrt(static_cast<double>(best_squared - row_squared))));
            if (!column) continue;
            const Pixel place = centre + Pixel{quarter.way().x * *column, quarter.way().y * row};
            const std::int64_t squared = std::int64_t{*column} * *column + row_squared;
            const bool better = !best || squared < best_squared || place.y < best->y;
            if (!better || (paths && !paths->allows(centre, place))) continue;
            best = place;
            best_squared = squared;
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
