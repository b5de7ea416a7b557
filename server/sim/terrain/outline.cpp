// Box2D needs the ground as lines, and a crate would catch on every stair of a line that followed the pixels.
// An outline is made in three steps. Contour following walks along the sides that solid pixels turn to clear
// ones. Each corner of that walk is then averaged with up to three on either side, which turns stairs into
// slopes; the average stops short of real corners, so boxes stay square. Last, the Douglas-Peucker method
// drops the points that add nothing.
//
// Each chunk is traced alone, so that an edit costs only what it touches. A corner's place depends only on
// the pixels near it, so neighbouring chunks agree exactly on the point where their stretches meet.

#include "server/sim/terrain/outline.h"

#include <algorithm>
#include <bit>

namespace rubble {
namespace {

/// The corners that a stretch borrows from each of its neighbours, to be smoothed as they are.
constexpr int smoothing_margin = 8;
static_assert(smoothing_margin + 2 <= outline_reach_px);

constexpr int averaging_reach = 3;
constexpr float longest_shift_px = 0.65F;
constexpr float straightening_px = 0.33F;
constexpr float shortest_line_px = 0.2F;
static_assert(longest_shift_px + straightening_px < outline_tolerance_px);

/// 1 for a right turn, -1 for a left one, 0 for none.
int turn_at(const std::vector<Pixel>& corners, int i) {
    const Pixel in = corners[i] - corners[i - 1];
    const Pixel out = corners[i + 1] - corners[i];
    return in.x * out.y - in.y * out.x;
}

/// A stair's turns come in opposite pairs. Any other is a real corner, or the tip of something one pixel
/// thin.
bool is_real_corner(const std::vector<Pixel>& corners, int i) {
    const int turn = turn_at(corners, i);
    const int before = turn_at(corners, i - 1);
    const int after = turn_at(corners, i + 1);
    return turn != 0 && (before == turn || after == turn || (before == 0 && after == 0));
}

Vec2 smoothed(const std::vector<Pixel>& corners, const std::vector<bool>& real, int i) {
    Pixel sum;
    int reach = 0;
    while (reach < averaging_reach && !real[i - reach] && !real[i + reach]) {
        ++reach;
        sum = sum + (corners[i - reach] - corners[i]) + (corners[i + reach] - corners[i]);
    }
    Vec2 shift = to_vec(sum) * (1.0F / static_cast<float>(2 * reach + 1));
    if (length(shift) > longest_shift_px) shift = shift * (longest_shift_px / length(shift));
    // On a grid this fine, adding a chunk's corner rounds nothing, so both chunks get the same joint.
    constexpr float grid = 64;
    return to_vec(corners[i]) + to_vec(rounded(shift * grid)) * (1 / grid);
}

float distance_to_line(Vec2 point, Vec2 from, Vec2 to) {
    const Vec2 line = to - from;
    const float along =
        line == Vec2{} ? 0 : std::clamp(dot(point - from, line) / dot(line, line), 0.0F, 1.0F);
    return length(point - from - line * along);
}

/// Douglas and Peucker's method.
std::vector<Vec2> straightened(const std::vector<Vec2>& points) {
    std::vector<Vec2> kept{points.front()};
    std::vector<std::size_t> ends{points.size() - 1};
    for (std::size_t start = 0; !ends.empty();) {
        const std::size_t end = ends.back();
        float worst = straightening_px;
        for (std::size_t i = start + 1, split = ends.size(); i < end; ++i) {
            const float distance = distance_to_line(points[i], points[start], points[end]);
            if (distance <= worst) continue;
            worst = distance;
            ends.resize(split);
            ends.push_back(i);
        }
        if (ends.back() != end) continue;
        if (length(points[end] - kept.back()) > shortest_line_px) kept.push_back(points[end]);
        start = end;
        ends.pop_back();
    }
    return kept;
}

/// Turns a walk along pixel corners, with its margins, into few straight lines.
Outline smooth_outline(const std::vector<Pixel>& corners) {
    const int count = static_cast<int>(corners.size());
    std::vector<bool> real(corners.size());
    for (int i = 2; i < count - 2; ++i) real[i] = is_real_corner(corners, i);

    const int first = smoothing_margin;
    const int last = count - 1 - smoothing_margin;
    std::vector<Vec2> points;
    points.reserve(corners.size());
    for (int i = first; i <= last; ++i) points.push_back(smoothed(corners, real, i));

    const auto beyond = [&](int end, int direction) {
        int i = end + direction;
        for (int steps = 1; steps < averaging_reach && !real[i]; ++steps) i += direction;
        return smoothed(corners, real, i);
    };
    return {straightened(points), beyond(first, -1), beyond(last, 1)};
}

/// Right, down, left and up: the ways in which a pixel's top, right, bottom and left sides run.
constexpr std::array<Pixel, 4> side_way{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
constexpr std::array<Pixel, 4> side_start{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

/// A side of a solid pixel that faces a clear one.
struct PixelSide {
    Pixel pixel;
    int side = 0;

    bool operator==(const PixelSide&) const = default;
    Pixel start() const { return pixel + side_start[side]; }
    Pixel outward() const { return side_way[(side + 3) % 4]; }
};

/// The next side along the edge, forwards (1) or backwards (-1). It keeps to its own pixel where two touch
/// only at a corner.
PixelSide neighbour_of(const Mask& mask, PixelSide from, int direction) {
    const Pixel ahead = from.pixel + side_way[(from.side + 1 - direction) % 4];
    if (!mask.at(ahead)) return {from.pixel, (from.side + 4 + direction) % 4};
    if (!mask.at(ahead + from.outward())) return {ahead, from.side};
    return {ahead + from.outward(), (from.side + 4 - direction) % 4};
}

class Tracer {
public:
    Tracer(const Mask& mask, Rect chunk) : mask_(mask), chunk_(chunk) {
        for (int row = 0; row < chunk_side_px; ++row) {
            const Pixel first{chunk.x, chunk.y + row};
            const std::uint64_t solid = mask.row_bits(first);
            for (int side = 0; side < 4 && solid != 0; ++side) {
                untraced_[side][row] = solid & ~mask.row_bits(first + PixelSide{{}, side}.outward());
            }
        }
    }

    std::vector<Outline> trace_all() {
        std::vector<Outline> outlines;
        for (int side = 0; side < 4; ++side) {
            for (int row = 0; row < chunk_side_px; ++row) {
                while (untraced_[side][row] != 0) {
                    const Pixel pixel{chunk_.x + std::countr_zero(untraced_[side][row]), chunk_.y + row};
                    Outline outline = smooth_outline(corners_from(first_of_stretch({pixel, side})));
                    if (outline.points.size() > 1) outlines.push_back(std::move(outline));
                }
            }
        }
        return outlines;
    }

private:
    PixelSide first_of_stretch(PixelSide any) const {
        for (PixelSide side = any;;) {
            const PixelSide previous = neighbour_of(mask_, side, -1);
            if (previous == any) return any;
            if (!chunk_.contains(previous.pixel)) return side;
            side = previous;
        }
    }

    /// Takes a side off the list, and says whether it was on it.
    bool claim(PixelSide side) {
        if (!chunk_.contains(side.pixel)) return false;
        std::uint64_t& row = untraced_[side.side][side.pixel.y - chunk_.y];
        const std::uint64_t bit = row & (std::uint64_t{1} << (side.pixel.x - chunk_.x));
        row ^= bit;
        return bit != 0;
    }

    /// The pixel corners along a stretch, with smoothing_margin more at each end.
    std::vector<Pixel> corners_from(PixelSide side) {
        std::vector<Pixel> corners;
        const auto take = [&] {
            corners.push_back(side.start() - Pixel{chunk_.x, chunk_.y});
            side = neighbour_of(mask_, side, 1);
        };
        for (int i = 0; i < smoothing_margin; ++i) side = neighbour_of(mask_, side, -1);
        for (int i = 0; i < smoothing_margin; ++i) take();
        while (claim(side)) take();
        for (int i = 0; i <= smoothing_margin; ++i) take();
        return corners;
    }

    const Mask& mask_;
    Rect chunk_;
    std::array<Chunk, 4> untraced_{};
};

}  // namespace

std::vector<Outline> trace_outlines(const Mask& mask, std::size_t chunk) {
    return Tracer(mask, mask.chunk_rect(chunk)).trace_all();
}

}  // namespace rubble
