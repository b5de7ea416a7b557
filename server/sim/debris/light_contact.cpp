#include "server/sim/debris/light_contact.h"

#include <array>
#include <cmath>

#include "common/core/time.h"
#include "server/sim/debris/block_plan.h"

namespace rubble {
namespace {

/// A corner this near counts as touching, and may close the gap but go no further.
constexpr float touching_px = 0.5F;

const std::array<Rotation, block_angle_steps> block_rotations = [] {
    std::array<Rotation, block_angle_steps> table{};
    for (int step = 0; step < block_angle_steps; ++step)
        table[step] = Rotation::of_degrees(step * 360.0 / block_angle_steps);
    return table;
}();

/// A box's motion against a surface, with a mass of 1.
struct Slide {
    float outward = 0;
    float along = 0;
    float spin = 0;
    float inverse_inertia = 0;
    float bounce = 0;
};

class TouchingCorner {
public:
    TouchingCorner(Vec2 arm, Vec2 normal, float gap_px, const Slide& slide)
        : outward_lever_(cross(arm, normal)),
          along_lever_(dot(arm, normal)),
          outward_mass_(1 / (1 + outward_lever_ * outward_lever_ * slide.inverse_inertia)),
          along_mass_(1 / (1 + along_lever_ * along_lever_ * slide.inverse_inertia)) {
        const float closing = -(slide.outward + slide.spin * outward_lever_);
        const float allowed = gap_px * ticks_per_second;
        const float rebound = closing * slide.bounce;
        least_outward_ = closing > allowed && rebound > least_rebound_px_per_s ? rebound : -allowed;
    }

    /// One round of sequential impulses.
    void solve(Slide& slide) {
        const float outward = slide.outward + slide.spin * outward_lever_;
        const float push = std::max((least_outward_ - outward) * outward_mass_, -pushed_);
        pushed_ += push;
        slide.outward += push;
        slide.spin += push * outward_lever_ * slide.inverse_inertia;

        const float grip = block_friction * pushed_;
        const float along = slide.along + slide.spin * along_lever_;
        const float rub = std::min(std::max(rubbed_ - along * along_mass_, -grip), grip) - rubbed_;
        rubbed_ += rub;
        slide.along += rub;
        slide.spin += rub * along_lever_ * slide.inverse_inertia;
    }

private:
    float outward_lever_;
    float along_lever_;
    float outward_mass_;
    float along_mass_;
    float least_outward_ = 0;
    float pushed_ = 0;
    float rubbed_ = 0;
};

}  // namespace

float resolve_contact(LooseBox& box, const Face& surface, Vec2 surface_velocity) {
    const Vec2 normal = surface.normal;
    const Rotation turn = block_rotations[angle_step_of(box.angle)];
    // The box's half axes, both pointing into the surface, the steeper one first.
    Vec2 steep = turn.apply({box.half.x, 0});
    Vec2 flat = turn.apply({0, box.half.y});
    if (dot(steep, normal) > 0) steep = steep * -1;
    if (dot(flat, normal) > 0) flat = flat * -1;
    if (dot(flat, normal) < dot(steep, normal)) std::swap(steep, flat);
    const float gap = surface.distance_px + dot(steep + flat, normal);
    if (gap > touching_px || normal == Vec2{}) return gap;

    const float depth = std::max(-gap, 0.0F);
    box.centre = box.centre + normal * depth;
    const Vec2 tangent{-normal.y, normal.x};
    const Vec2 relative = box.velocity - surface_velocity;
    Slide slide{dot(relative, normal), dot(relative, tangent), box.spin, 3 / dot(box.half, box.half),
                box.bounce};
    TouchingCorner lowest(steep + flat, normal, gap + depth, slide);
    const float next_gap = gap + depth - 2 * dot(flat, normal);
    if (next_gap > 2 * touching_px) {
        for (int round = 0; round < 2; ++round) lowest.solve(slide);
    } else {
        TouchingCorner next(steep - flat, normal, next_gap, slide);
        for (int round = 0; round < 3; ++round) {
            lowest.solve(slide);
            next.solve(slide);
        }
    }
    box.velocity = surface_velocity + normal * slide.outward + tangent * slide.along;
    // A box that spins this fast turns corners into the ground between ticks, where they would cost it
    // nothing, and it would roll on like a wheel.
    constexpr float tumbling_rad_per_s = 10;
    box.spin = std::abs(slide.spin) > tumbling_rad_per_s ? slide.spin * 0.5F : slide.spin;
    return gap;
}

}  // namespace rubble
