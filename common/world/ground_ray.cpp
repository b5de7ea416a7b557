#include "common/world/ground_ray.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rubble {
namespace {

/// The shares of a line at which it crosses whole coordinates on one axis.
struct GridCrossings {
    GridCrossings(float from, float way) : step(way > 0 ? 1 : -1) {
        if (way == 0) return;
        gap = 1 / std::abs(double{way});
        next = (floor_to_int(from) + (way > 0 ? 1 : 0) - double{from}) / way;
    }

    /// How many lie at or before a share, and have not been passed.
    int count_until(double share) const {
        return next <= share ? static_cast<int>((share - next) / gap) + 1 : 0;
    }

    int step;
    double gap = 0;
    double next = std::numeric_limits<double>::infinity();
};

/// Moves `hit` on a pixel at a time, as far as a share of the line or the first solid pixel.
void walk_until(double share, const Mask& blocked, GridCrossings& across, GridCrossings& down,
                GroundHit& hit) {
    do {
        const bool sideways = across.next < down.next;
        GridCrossings& axis = sideways ? across : down;
        if (!(axis.next <= share)) return;
        const Pixel step = sideways ? Pixel{axis.step, 0} : Pixel{0, axis.step};
        hit = {static_cast<float>(axis.next), hit.pixel + step, to_vec(Pixel{} - step)};
        axis.next += axis.gap;
    } while (!blocked.at(hit.pixel));
}

}  // namespace

// It leaps over a stretch whose box is clear, and goes through any other a pixel at a time.
std::optional<GroundHit> first_solid_between(const Mask& blocked, Vec2 from, Vec2 to) {
    constexpr int shortest_leap_px = 16;
    GridCrossings across(from.x, to.x - from.x);
    GridCrossings down(from.y, to.y - from.y);
    GroundHit hit{0, pixel_at(from), {0, -1}};
    const double longest_px = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1.0F});
    int leap_px = shortest_leap_px;
    for (double done = 0; !blocked.at(hit.pixel);) {
        if (done == 1) return std::nullopt;
        const double until = std::min(1.0, done + leap_px / longest_px);
        const Pixel crossed{across.count_until(until), down.count_until(until)};
        const Pixel end = hit.pixel + Pixel{crossed.x * across.step, crossed.y * down.step};
        const Rect box = enclosing({hit.pixel.x, hit.pixel.y, 1, 1}, {end.x, end.y, 1, 1});
        if (!blocked.any(box)) {
            hit.pixel = end;
            across.next += crossed.x * across.gap;
            down.next += crossed.y * down.gap;
            // Within the mask, a box costs by its area.
            leap_px = std::min(2 * leap_px, overlap(box, blocked.area()) ? 128 : 4'096);
        } else if (leap_px > shortest_leap_px) {
            leap_px /= 2;
            continue;
        } else {
            walk_until(until, blocked, across, down, hit);
        }
        done = until;
    }
    return hit;
}

Vec2 ground_normal(const Mask& blocked, Pixel pixel, Vec2 heading, Vec2 otherwise) {
    Pixel sum;
    for (int dy = -2; dy <= 2; ++dy) {
        for (int dx = -2; dx <= 2; ++dx) {
            if (blocked.at(pixel + Pixel{dx, dy})) sum = sum - Pixel{dx, dy};
        }
    }
    const Vec2 away = to_vec(sum);
    return dot(away, heading) < 0 ? away * (1 / length(away)) : otherwise;
}

}  // namespace rubble
