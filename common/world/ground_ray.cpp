#include "common/world/ground_ray.h"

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

    int step;
    double gap = 0;
    double next = std::numeric_limits<double>::infinity();
};

}  // namespace

std::optional<GroundHit> first_solid_between(const Mask& blocked, Vec2 from, Vec2 to) {
    GridCrossings across(from.x, to.x - from.x);
    GridCrossings down(from.y, to.y - from.y);
    GroundHit hit{0, pixel_at(from), {0, -1}};
    while (!blocked.at(hit.pixel)) {
        const bool sideways = across.next < down.next;
        GridCrossings& axis = sideways ? across : down;
        if (!(axis.next <= 1)) return std::nullopt;
        const Pixel step = sideways ? Pixel{axis.step, 0} : Pixel{0, axis.step};
        hit = {static_cast<float>(axis.next), hit.pixel + step, to_vec(Pixel{} - step)};
        axis.next += axis.gap;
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
