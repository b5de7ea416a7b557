#include "server/sim/terrain/smoothing.h"

namespace rubble {
namespace {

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

}  // namespace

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

}  // namespace rubble
