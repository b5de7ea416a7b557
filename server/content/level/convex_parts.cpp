#include "server/content/level/convex_parts.h"

#include <algorithm>
#include <cmath>

#include "common/core/polygon.h"
#include "common/world/level.h"

namespace rubble {
namespace {

constexpr std::size_t max_part_corners = 8;
constexpr float least_edge_px = 0.75F;
/// A corner this near to the line between its neighbours is no corner.
constexpr double least_bulge_px = 0.1;

/// Positive where a, b, c turn clockwise on the screen.
double turn_at(Vec2 a, Vec2 b, Vec2 c) {
    return (double{b.x} - a.x) * (double{c.y} - b.y) - (double{b.y} - a.y) * (double{c.x} - b.x);
}

struct Corner {
    Vec2 before;
    Vec2 at;
    Vec2 after;

    Corner(const Polygon& polygon, std::size_t index)
        : before(polygon[(index + polygon.size() - 1) % polygon.size()]),
          at(polygon[index]),
          after(polygon[(index + 1) % polygon.size()]) {}
    double turn() const { return turn_at(before, at, after); }
};

Polygon without_needless_corners(Polygon polygon) {
    for (std::size_t i = 0, kept = 0; polygon.size() >= 3 && kept < polygon.size(); i %= polygon.size()) {
        const Corner corner(polygon, i);
        if (length(corner.at - corner.before) < least_edge_px ||
            std::abs(corner.turn()) < least_bulge_px * length(corner.after - corner.before)) {
            polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(i));
            kept = 0;
        } else {
            ++i;
            ++kept;
        }
    }
    return polygon;
}

bool crosses_itself(const Polygon& polygon) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Corner a(polygon, i);
        for (std::size_t j = 0; j < i; ++j) {
            const Corner b(polygon, j);
            if (turn_at(a.at, a.after, b.at) * turn_at(a.at, a.after, b.after) < 0 &&
                turn_at(b.at, b.after, a.at) * turn_at(b.at, b.after, a.after) < 0) {
                return true;
            }
        }
    }
    return false;
}

bool is_ear(const Polygon& polygon, const Corner& corner) {
    return corner.turn() > 0 && std::ranges::none_of(polygon, [&](Vec2 other) {
               return other != corner.before && other != corner.at && other != corner.after &&
                      turn_at(corner.before, corner.at, other) >= 0 &&
                      turn_at(corner.at, corner.after, other) >= 0 &&
                      turn_at(corner.after, corner.before, other) >= 0;
           });
}

/// Cuts off the ear with the shortest cut each time, which keeps triangles from becoming needles.
std::vector<Polygon> triangles_of(Polygon polygon) {
    std::vector<Polygon> triangles;
    while (polygon.size() >= 3) {
        std::optional<std::size_t> best;
        float shortest_cut = 0;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Corner corner(polygon, i);
            const float cut = length(corner.after - corner.before);
            if ((best && cut >= shortest_cut) || !is_ear(polygon, corner)) continue;
            best = i;
            shortest_cut = cut;
        }
        if (!best) break;
        const Corner ear(polygon, *best);
        triangles.push_back({ear.before, ear.at, ear.after});
        polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(*best));
    }
    return triangles;
}

/// The union of two parts that share an edge, if it is convex and has few enough corners.
std::optional<Polygon> joined_parts(Polygon a, Polygon b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto shared = std::ranges::find(b, a[i]);
        if (shared == b.end() || Corner(b, shared - b.begin()).before != Corner(a, i).after) continue;
        std::ranges::rotate(b, shared);
        a.insert(a.begin() + static_cast<std::ptrdiff_t>(i) + 1, b.begin() + 1, b.end() - 1);
        const Polygon simplified = without_needless_corners(a);
        if (simplified.size() > max_part_corners) return {};
        for (std::size_t j = 0; j < a.size(); ++j) {
            if (Corner(a, j).turn() < 0) return {};
        }
        return a;
    }
    return {};
}

}  // namespace

std::optional<std::vector<Polygon>> convex_parts(Polygon outline) {
    outline = without_needless_corners(std::move(outline));
    if (crosses_itself(outline)) return {};
    if (signed_area(outline) < 0) std::ranges::reverse(outline);
    if (is_usable_part(outline)) return std::vector<Polygon>{outline};
    std::vector<Polygon> parts = triangles_of(std::move(outline));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        for (std::size_t j = i + 1; j < parts.size(); ++j) {
            std::optional<Polygon> joined = joined_parts(parts[i], parts[j]);
            if (!joined) continue;
            parts[i] = std::move(*joined);
            parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(j));
            j = i;
        }
    }
    for (Polygon& part : parts) part = without_needless_corners(std::move(part));
    std::erase_if(parts, [](const Polygon& part) { return !is_usable_part(part); });
    return parts;
}

}  // namespace rubble
