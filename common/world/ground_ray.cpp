#include "common/world/ground_ray.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rubble {
namespace {

/// When a line crosses each grid line of one axis, as a share of its length. Each is worked out afresh, so
/// a leap over many ends with the same bits as single steps.
class GridCrossings {
public:
    GridCrossings(float from, float to)
        : step_(to > from ? 1 : -1),
          first_px_(std::abs(floor_to_int(from) + (to > from ? 1.0 : 0.0) - from)),
          length_px_(std::abs(double{to} - from)),
          next_(share_after(0)) {}

    int step() const { return step_; }
    double next() const { return next_; }

    /// How many lie at or before a share, and have not been passed.
    int count_until(double share) const {
        int count = std::max(static_cast<int>(share * length_px_ - first_px_) - passed_, 0);
        while (share_after(count) <= share) ++count;
        return count;
    }

    void pass(int count) {
        next_ = share_after(count);
        passed_ += count;
    }

private:
    double share_after(int count) const {
        return length_px_ > 0 ? (first_px_ + (passed_ + count)) / length_px_
                              : std::numeric_limits<double>::infinity();
    }

    int step_;
    int passed_ = 0;
    double first_px_;
    double length_px_;
    double next_;
};

/// Moves `hit` on a pixel at a time, as far as a share of the line or the first solid pixel.
void walk_until(double share, const Mask& blocked, GridCrossings& across, GridCrossings& down,
                GroundHit& hit) {
    do {
        const bool sideways = across.next() < down.next();
        GridCrossings& axis = sideways ? across : down;
        if (axis.next() > share) return;
        const Pixel step = sideways ? Pixel{axis.step(), 0} : Pixel{0, axis.step()};
        hit = {static_cast<float>(axis.next()), hit.pixel + step, to_vec(Pixel{} - step)};
        axis.pass(1);
    } while (!blocked.at(hit.pixel));
}

}  // namespace

// It leaps over a stretch whose box is clear, and goes through any other a pixel at a time.
std::optional<GroundHit> first_solid_between(const Mask& blocked, Vec2 from, Vec2 to) {
    constexpr int shortest_leap_px = 16;
    GridCrossings across(from.x, to.x);
    GridCrossings down(from.y, to.y);
    GroundHit hit{0, pixel_at(from), {0, -1}};
    const double longest_px = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1.0F});
    int leap_px = shortest_leap_px;
    for (double done = 0; !blocked.at(hit.pixel);) {
        if (done == 1) return std::nullopt;
        const double until = std::min(1.0, done + leap_px / longest_px);
        const Pixel crossed{across.count_until(until), down.count_until(until)};
        const Pixel end = hit.pixel + Pixel{crossed.x * across.step(), crossed.y * down.step()};
        const Rect box = enclosing({hit.pixel.x, hit.pixel.y, 1, 1}, {end.x, end.y, 1, 1});
        if (!blocked.any(box)) {
            hit.pixel = end;
            across.pass(crossed.x);
            down.pass(crossed.y);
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
