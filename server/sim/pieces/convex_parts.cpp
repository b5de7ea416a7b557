#include "server/sim/pieces/convex_parts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

// Box2D takes only convex polygons, and its cost grows with their number. This is an approximate convex
// decomposition. A connected lump of pixels is measured against its convex hull. The lump with the deepest
// hollow is cut in two, along the row or the column through that hollow, until no hollow is deeper than the
// tolerance; then the hulls are the parts. Working on pixels, and never on an outline, leaves no holes,
// crossings or slivers to go wrong.
namespace rubble {
namespace {

constexpr float part_inset_px = 0.25F;

/// In reading order.
using LumpRuns = std::vector<Rect>;

struct Lump {
    LumpRuns runs;
    Rect bounds;
    Polygon hull;
    float hollow_px = 0;
    /// The deepest pixel corner at a hollow, and whether a cut down through it leads out of the hull sooner
    /// than one across.
    Pixel notch;
    bool cuts_down = false;
};

/// Exact, since all points are on a grid of quarter pixels.
double turn_between(Vec2 a, Vec2 b, Vec2 c) {
    return (double{b.x} - a.x) * (double{c.y} - b.y) - (double{b.y} - a.y) * (double{c.x} - b.x);
}

void extend_chain(Polygon& chain, Vec2 point, double way) {
    while (chain.size() >= 2 && way * turn_between(chain[chain.size() - 2], chain.back(), point) <= 0)
        chain.pop_back();
    chain.push_back(point);
}

template <typename Visit>
void for_each_row(const LumpRuns& runs, Visit visit) {
    for (std::size_t first = 0, end = 0; first < runs.size(); first = end) {
        while (end < runs.size() && runs[end].y == runs[first].y) ++end;
        visit(std::span(runs).subspan(first, end - first));
    }
}

/// Follows one side of a hull from the top down.
class HullSide {
public:
    explicit HullSide(const Polygon& chain) : chain_(chain) {}

    float x_at(float y) {
        while (next_ + 1 < chain_.size() && chain_[next_].y < y) ++next_;
        const Vec2 from = chain_[next_ - 1];
        const Vec2 line = chain_[next_] - from;
        return from.x + line.x * (y - from.y) / line.y;
    }

private:
    const Polygon& chain_;
    std::size_t next_ = 1;
};

class HollowFinder {
public:
    explicit HollowFinder(Lump& lump) : lump_(lump) {
        Vec2 from = lump.hull.back();
        for (const Vec2 to : lump.hull) {
            const Vec2 line = to - from;
            edges_.push_back({to, Vec2{-line.y, line.x} * (1 / length(line))});
            from = to;
        }
    }

    /// For a gap in a row from `left` to `right`, and one of its ends at which the lump has a pixel.
    void consider(int y, float left, float right, int end) {
        const float middle_px = depth_at({(left + right) / 2, static_cast<float>(y) + 0.5F}).first;
        for (const Pixel corner : {Pixel{end, y}, Pixel{end, y + 1}}) {
            const auto [depth_px, inward] = depth_at(to_vec(corner));
            const float hollow_px = std::max(depth_px, middle_px);
            lump_.hollow_px = std::max(lump_.hollow_px, hollow_px);
            if (hollow_px <= hollow_tolerance_px || depth_px <= notch_px_) continue;
            notch_px_ = depth_px;
            lump_.notch = corner;
            lump_.cuts_down = std::abs(inward.y) > std::abs(inward.x);
        }
    }

private:
    struct Edge {
        Vec2 point;
        Vec2 inward;
    };

    std::pair<float, Vec2> depth_at(Vec2 point) const {
        std::pair<float, Vec2> nearest{std::numeric_limits<float>::max(), {}};
        for (const Edge& edge : edges_) {
            const float depth_px = dot(point - edge.point, edge.inward);
            if (depth_px < nearest.first) nearest = {depth_px, edge.inward};
        }
        return nearest;
    }

    Lump& lump_;
    std::vector<Edge> edges_;
    float notch_px_ = std::numeric_limits<float>::lowest();
};

Lump measured_lump(LumpRuns runs) {
    Lump lump{std::move(runs)};
    Polygon left;
    Polygon right;
    for_each_row(lump.runs, [&](std::span<const Rect> row) {
        const Rect span = enclosing(row.front(), row.back());
        lump.bounds = enclosing(lump.bounds, span);
        for (const float down : {part_inset_px, 1 - part_inset_px}) {
            extend_chain(left, to_vec({span.x, span.y}) + Vec2{part_inset_px, down}, -1);
            extend_chain(right, to_vec({span.right(), span.y}) + Vec2{-part_inset_px, down}, 1);
        }
    });
    lump.hull = right;
    lump.hull.insert(lump.hull.end(), left.rbegin(), left.rend());

    HollowFinder finder(lump);
    HullSide left_side(left);
    HullSide right_side(right);
    for_each_row(lump.runs, [&](std::span<const Rect> row) {
        const int y = row[0].y;
        const Vec2 ends = to_vec({row.front().x, row.back().right()});
        const float leftmost = left_side.x_at(static_cast<float>(y) + 0.5F);
        const float rightmost = right_side.x_at(static_cast<float>(y) + 0.5F);
        if (ends.x - leftmost > hollow_tolerance_px) finder.consider(y, leftmost, ends.x, row.front().x);
        if (rightmost - ends.y > hollow_tolerance_px)
            finder.consider(y, ends.y, rightmost, row.back().right());
        for (std::size_t i = 1; i < row.size(); ++i) {
            const Vec2 gap = to_vec({row[i - 1].right(), row[i].x});
            for (const int end : {row[i - 1].right(), row[i].x}) finder.consider(y, gap.x, gap.y, end);
        }
    });
    return lump;
}

/// Sorts runs into the sets that join edge to edge.
std::vector<LumpRuns> joined_sets(const LumpRuns& runs) {
    std::vector<std::size_t> links(runs.size());
    std::iota(links.begin(), links.end(), 0);
    const auto root_of = [&](std::size_t run) {
        while (links[run] != run) run = links[run] = links[links[run]];
        return run;
    };
    for (std::size_t upper = 0, lower = 0; lower < runs.size();) {
        const Rect lowered = runs[upper].moved({0, 1});
        if (overlap(lowered, runs[lower])) {
            const std::size_t a = root_of(upper);
            const std::size_t b = root_of(lower);
            links[std::max(a, b)] = std::min(a, b);
        }
        ++(std::pair(lowered.y, lowered.right()) < std::pair(runs[lower].y, runs[lower].right()) ? upper
                                                                                                 : lower);
    }
    std::vector<LumpRuns> sets;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (links[run] == run) {
            links[run] = sets.size();
            sets.emplace_back();
        } else {
            links[run] = links[links[run]];
        }
        sets[links[run]].push_back(runs[run]);
    }
    return sets;
}

/// Neither is empty.
std::array<LumpRuns, 2> halves_of(const Lump& lump) {
    const Rect all = lump.bounds;
    const bool can_cut_down = lump.notch.x > all.x && lump.notch.x < all.right();
    const bool can_cut_across = lump.notch.y > all.y && lump.notch.y < all.bottom();
    const bool down = can_cut_down == can_cut_across
                          ? (can_cut_down ? lump.cuts_down : all.width > all.height)
                          : can_cut_down;
    const Pixel before = can_cut_down || can_cut_across ? lump.notch - Pixel{all.x, all.y}
                                                        : Pixel{all.width / 2, all.height / 2};
    const std::array sides{
        down ? Rect{all.x, all.y, before.x, all.height} : Rect{all.x, all.y, all.width, before.y},
        all.moved(down ? Pixel{before.x, 0} : Pixel{0, before.y})};
    std::array<LumpRuns, 2> halves;
    for (const Rect run : lump.runs) {
        for (std::size_t side = 0; side < sides.size(); ++side) {
            if (overlap(run, sides[side])) halves[side].push_back(intersection(run, sides[side]));
        }
    }
    return halves;
}

void add_lumps(LumpRuns runs, std::vector<Lump>& lumps) {
    std::vector<LumpRuns> sets = joined_sets(runs);
    if (lumps.size() + sets.size() > max_convex_parts) sets = {std::move(runs)};
    for (LumpRuns& set : sets) lumps.push_back(measured_lump(std::move(set)));
}

/// Drops the corners that hardly stand out, and cuts the rest into fans.
void add_parts(Polygon hull, std::vector<Polygon>& parts) {
    constexpr std::size_t most_corners = 8;
    while (hull.size() > 3) {
        std::pair<double, std::size_t> flattest{std::numeric_limits<double>::max(), 0};
        for (std::size_t i = 0; i < hull.size(); ++i) {
            const Vec2 before = hull[(i + hull.size() - 1) % hull.size()];
            const Vec2 after = hull[(i + 1) % hull.size()];
            flattest = std::min(flattest, {turn_between(before, hull[i], after) / length(after - before), i});
        }
        if (flattest.first > (hull.size() > most_corners ? 0.4 : 0.1)) break;
        hull.erase(hull.begin() + static_cast<std::ptrdiff_t>(flattest.second));
    }
    while (hull.size() > most_corners) {
        const auto taken = static_cast<std::ptrdiff_t>(std::min(most_corners, hull.size() / 2 + 1));
        parts.emplace_back(hull.begin(), hull.begin() + taken);
        hull.erase(hull.begin() + 1, hull.begin() + taken - 1);
    }
    parts.push_back(std::move(hull));
}

}  // namespace

std::vector<Polygon> convex_parts(const Mask& mask, Pixel origin) {
    LumpRuns runs;
    mask.for_each_run([&](Rect run) { runs.push_back(run.moved(Pixel{} - origin)); });
    std::vector<Lump> lumps;
    add_lumps(std::move(runs), lumps);
    while (!lumps.empty() && lumps.size() < max_convex_parts) {
        const auto worst = std::ranges::max_element(lumps, {}, &Lump::hollow_px);
        if (worst->hollow_px <= hollow_tolerance_px) break;
        std::array<LumpRuns, 2> halves = halves_of(*worst);
        lumps.erase(worst);
        for (LumpRuns& half : halves) add_lumps(std::move(half), lumps);
    }
    std::vector<Polygon> parts;
    for (Lump& lump : lumps) add_parts(std::move(lump.hull), parts);
    return parts;
}

}  // namespace rubble
