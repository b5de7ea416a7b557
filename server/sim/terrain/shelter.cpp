// Shadows are cast a row at a time, away from the blast. The directions that are still open are kept as spans
// of x / y, and each run of wall in a row closes one span, so the cost is the number of runs and not the
// area.
//
// A carve that a shadow cuts short is sent as polygons, which every client knows how to carve.
#include "server/sim/terrain/shelter.h"

#include <algorithm>
#include <utility>

#include "common/world/edit.h"

namespace rubble {
namespace {

using OpenSpans = std::vector<std::pair<double, double>>;

/// Closes the directions that pass through a box, given from the blast, with `near` above 0.
void close_directions(OpenSpans& open, double left, double right, double near, double far) {
    const double low = std::min(left / near, left / far);
    const double high = std::max(right / near, right / far);
    const auto first = std::ranges::upper_bound(open, low, {}, &OpenSpans::value_type::second);
    const auto end = std::ranges::lower_bound(first, open.end(), high, {}, &OpenSpans::value_type::first);
    if (first == end) return;
    OpenSpans rest;
    if (first->first < low) rest.emplace_back(first->first, low);
    if ((end - 1)->second > high) rest.emplace_back(high, (end - 1)->second);
    open.insert(open.erase(first, end), rest.begin(), rest.end());
}

/// Clears what is lit in the rows on one side of the blast.
void light_rows(const std::vector<std::vector<Rect>>& wall_rows, Pixel from, int way, Mask& shadow) {
    // The blast's own row is taken to lie just off it.
    constexpr double least_depth = 1e-6;
    const Rect area = shadow.area();
    const double widest = area.width / least_depth;
    OpenSpans open{{-widest, widest}};
    for (int depth = 0; area.contains({from.x, from.y + way * depth}) && !open.empty(); ++depth) {
        const int y = from.y + way * depth;
        const auto close_between = [&](double near, double far) {
            for (const Rect run : wall_rows[y - area.y])
                close_directions(open, run.x - from.x - 0.5, run.right() - from.x - 0.5, near, far);
        };
        const double middle = std::max<double>(depth, least_depth);
        close_between(std::max(depth - 0.5, least_depth * least_depth), middle);
        const auto column = [&](double direction) {
            return from.x + floor_to_int(std::clamp<double>(direction * middle, -area.width, area.width)) + 1;
        };
        for (const auto& [low, high] : open)
            shadow.fill({column(low), y, column(high) - column(low), 1}, false);
        close_between(middle, depth + 0.5);
    }
}

/// The corners lie on the middles of the rows, where a polygon is sampled.
Polygon outline_of_strip(const std::vector<Rect>& runs) {
    Polygon left;
    Polygon right;
    const auto add = [](Polygon& side, int x, float y) {
        const Vec2 corner{static_cast<float>(x), y};
        if (side.size() >= 2 && side.back().x == corner.x && side[side.size() - 2].x == corner.x)
            side.pop_back();
        side.push_back(corner);
    };
    for (const Rect run : runs) {
        add(left, run.x, static_cast<float>(run.y) + 0.5F);
        add(right, run.right(), static_cast<float>(run.y) + 0.5F);
    }
    add(left, runs.back().x, static_cast<float>(runs.back().bottom()));
    add(right, runs.back().right(), static_cast<float>(runs.back().bottom()));
    left.insert(left.end(), right.rbegin(), right.rend());
    return left;
}

}  // namespace

Mask shadow_of(const Mask& walls, Pixel from, Rect area) {
    if (!walls.any(area) || walls.at(from) || !area.contains(from)) return {};
    std::vector<std::vector<Rect>> wall_rows(area.height);
    walls.cropped(area).for_each_run([&](Rect run) { wall_rows[run.y - area.y].push_back(run); });
    Mask shadow(area);
    shadow.fill(area, true);
    for (const int way : {-1, 1}) light_rows(wall_rows, from, way, shadow);
    return shadow;
}

std::vector<Polygon> strips_of(const Mask& shape) {
    constexpr std::size_t most_rows = max_edit_corners / 2 - 1;
    std::vector<Polygon> outlines;
    // The runs of each strip, one a row; and which strips the row above and this row have extended.
    std::vector<std::vector<Rect>> strips;
    std::vector<std::size_t> above;
    std::vector<std::size_t> extended;
    int row = 0;
    shape.for_each_run([&](Rect run) {
        if (std::exchange(row, run.y) != run.y) above = std::exchange(extended, {});
        const auto joined = std::ranges::find_if(above, [&](std::size_t strip) {
            return strips[strip].size() < most_rows && overlap(strips[strip].back().moved({0, 1}), run);
        });
        extended.push_back(joined != above.end() ? *joined : strips.size());
        if (joined == above.end()) strips.emplace_back();
        strips[extended.back()].push_back(run);
    });
    outlines.reserve(strips.size());
    for (const std::vector<Rect>& strip : strips) outlines.push_back(outline_of_strip(strip));
    return outlines;
}

}  // namespace rubble
