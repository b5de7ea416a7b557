#include "server/sim/debris/light_step.h"

#include <cmath>
#include <limits>
#include <utility>

#include "server/sim/debris/light_contact.h"
#include "server/sim/terrain/ground.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {
namespace {

constexpr float no_headroom = -1;

/// The nearest face of a body. Its distance is exact beside a face, and too small beyond a corner.
Face surface_of(const Obstacle& obstacle, Vec2 point) {
    constexpr float far_px = std::numeric_limits<float>::max();
    Face nearest{far_px};
    for (const Polygon& part : obstacle.parts) {
        Face outermost{-far_px};
        for (std::size_t i = 0; i < part.size() && outermost.distance_px < nearest.distance_px; ++i) {
            const Vec2 edge = part[i + 1 < part.size() ? i + 1 : 0] - part[i];
            const Vec2 normal = Vec2{edge.y, -edge.x} * (1 / length(edge));
            const float distance = dot(normal, point - part[i]);
            if (distance > outermost.distance_px) outermost = {distance, normal};
        }
        if (outermost.distance_px < nearest.distance_px) nearest = outermost;
    }
    return nearest;
}

/// Takes one block through a tick in short moves. No move is longer than the way to the nearest surface, so
/// its centre never crosses one, however thin.
class CarefulMove {
public:
    CarefulMove(const DebrisContext& context, std::size_t index)
        : context_(context),
          blocks_(context_.debris.light),
          i_(index),
          radius_(blocks_.radius[index]),
          box_{blocks_.centre(index),
               blocks_.angle[index],
               {blocks_.vx[index], blocks_.vy[index]},
               blocks_.spin[index],
               {blocks_.half_width[index], blocks_.half_height[index]},
               blocks_.bounce[index]} {}

    void run() {
        constexpr int most_moves = 24;
        constexpr float shortest_move_px = 0.45F;
        float seconds_left = step_seconds;
        for (int move = 0; move < most_moves && seconds_left > 0; ++move) {
            const float seesaw_room_px = meet_seesaws(seconds_left);
            const float room_px = std::max(std::min(seesaw_room_px, meet_ground()), shortest_move_px);
            const float speed = length(box_.velocity);
            const float seconds = speed * seconds_left <= room_px ? seconds_left : room_px / speed;
            shift_to(box_.centre + box_.velocity * seconds);
            box_.angle += box_.spin * seconds;
            seconds_left -= seconds;
        }
        store();
    }

private:
    /// A push can point into another solid, where a block is wedged.
    void shift_to(Vec2 centre) {
        if (context_.field.clearance_px(centre) > 0) {
            box_.centre = centre;
        } else {
            box_.velocity = {};
        }
    }

    float touch(const Face& surface, Vec2 surface_velocity) {
        const Vec2 before = box_.centre;
        const float gap = resolve_contact(box_, surface, surface_velocity);
        // Another short move at most, so that a push cannot carry it through a wall either.
        const float longest_px = std::max(context_.field.clearance_px(before), 0.9F);
        const Vec2 push = std::exchange(box_.centre, before) - before;
        if (gap < 0) shift_to(before + (-gap > longest_px ? push * (longest_px / -gap) : push));
        return gap;
    }

    /// Each of these resolves any contact, and returns how far the block may then move.
    float meet_ground() {
        const float clearance = context_.field.clearance_px(box_.centre);
        if (clearance > radius_) return room_beside(clearance);
        touch(context_.field.surface_near(box_.centre), {});
        return context_.field.clearance_px(box_.centre);
    }

    float meet_seesaws(float seconds_left) {
        float room_px = std::numeric_limits<float>::max();
        for (Seesaw& seesaw : context_.seesaws) {
            const Obstacle& obstacle = context_.bodies.obstacle(seesaw.id);
            const int reach_px = 2 + static_cast<int>(radius_ + length(box_.velocity) * seconds_left);
            if (!obstacle.bounds.grown(reach_px).contains(pixel_at(box_.centre))) continue;
            const Face surface = surface_of(obstacle, box_.centre);
            room_px = std::min(room_px, surface.distance_px > radius_ + 1 ? room_beside(surface.distance_px)
                                                                          : surface.distance_px / 2);
            if (surface.distance_px > radius_ + 1) continue;
            const Vec2 arm = box_.centre - seesaw.pivot;
            const Vec2 velocity =
                seesaw.velocity_px_per_s + Vec2{-arm.y, arm.x} * to_radians(seesaw.swing.speed_deg_per_s);
            if (touch(surface, velocity) > 1 || std::exchange(on_a_seesaw_, true)) continue;
            seesaw.light_loads.push_back(
                {obstacle.frame.to_local(box_.centre), 4 * box_.half.x * box_.half.y / unit_area_px});
        }
        return room_px;
    }

    /// Far enough to reach a surface at this distance, and not so far as to sink deep into it.
    float room_beside(float distance_px) const {
        return distance_px - std::min(box_.half.x, box_.half.y) / 2;
    }

    void store() {
        // In a corner a block feels only the nearer surface, and can rattle between the two for ever.
        std::uint8_t& contact_ticks = blocks_.contact_ticks[i_];
        if (contact_ticks < 255) ++contact_ticks;
        const float resting_range_px = contact_ticks < 2 * ticks_per_second ? 0.5F : radius_;
        constexpr int ticks_to_sleep = 12;
        const Vec2 drift = box_.centre - Vec2{blocks_.resting_x[i_], blocks_.resting_y[i_]};
        if (on_a_seesaw_ || dot(drift, drift) > resting_range_px * resting_range_px) {
            blocks_.resting_x[i_] = box_.centre.x;
            blocks_.resting_y[i_] = box_.centre.y;
            blocks_.resting_ticks[i_] = 0;
        } else if (++blocks_.resting_ticks[i_] == ticks_to_sleep) {
            blocks_.awake[i_] = 0;
            box_.velocity = {};
            box_.spin = 0;
        }
        blocks_.x[i_] = box_.centre.x;
        blocks_.y[i_] = box_.centre.y;
        blocks_.angle[i_] = box_.angle;
        blocks_.vx[i_] = box_.velocity.x;
        blocks_.vy[i_] = box_.velocity.y;
        blocks_.spin[i_] = box_.spin;
    }

    const DebrisContext& context_;
    LightBlocks& blocks_;
    std::size_t i_;
    float radius_;
    LooseBox box_;
    bool on_a_seesaw_ = false;
};

void measure_headroom(const DebrisContext& context) {
    LightBlocks& blocks = context.debris.light;
    const std::size_t count = blocks.size();
    for (std::size_t i = 0; i < count; ++i) {
        if (blocks.awake[i] != 0)
            blocks.headroom[i] = context.field.clearance_px(blocks.centre(i)) - blocks.radius[i];
    }
    for (Seesaw& seesaw : context.seesaws) {
        seesaw.light_loads.clear();
        const Obstacle& obstacle = context.bodies.obstacle(seesaw.id);
        const Vec2 half = to_vec({obstacle.bounds.width, obstacle.bounds.height}) * 0.5F;
        const Vec2 middle = to_vec({obstacle.bounds.x, obstacle.bounds.y}) + half;
        const bool moves = seesaw.swing.speed_deg_per_s != 0 || seesaw.velocity_px_per_s != Vec2{};
        for (std::size_t i = 0; i < count; ++i) {
            const float gap = std::max(std::abs(blocks.x[i] - middle.x) - half.x,
                                       std::abs(blocks.y[i] - middle.y) - half.y) -
                              blocks.radius[i] - 1;
            blocks.headroom[i] = std::min(blocks.headroom[i], gap);
            const bool is_nudged = gap < 0 && moves && blocks.awake[i] == 0 &&
                                   surface_of(obstacle, blocks.centre(i)).distance_px < blocks.radius[i];
            if (is_nudged) blocks.wake(i);
        }
    }
}

/// Applies gravity to all, and moves those with enough headroom. The others are left with no_headroom.
void fly_freely(std::size_t count, float* __restrict x, float* __restrict y, float* __restrict angle,
                float* __restrict vx, float* __restrict vy, float* __restrict headroom,
                const LightBlocks& blocks) {
    const float* __restrict spin = blocks.spin.data();
    const float* __restrict gravity = blocks.gravity.data();
    const float* __restrict awake = blocks.awake.data();
    const auto capped = [](float speed) {
        return std::min(std::max(speed, -top_speed_px_per_s), top_speed_px_per_s);
    };
    for (std::size_t i = 0; i < count; ++i) {
        vx[i] = capped(vx[i]);
        vy[i] = capped(vy[i] + gravity[i] * awake[i] * step_seconds);
        const bool is_free = length({vx[i], vy[i]}) * step_seconds < headroom[i];
        const float seconds = is_free ? step_seconds : 0;
        x[i] += vx[i] * seconds;
        y[i] += vy[i] * seconds;
        angle[i] += spin[i] * seconds;
        headroom[i] = is_free ? 0 : no_headroom * awake[i];
    }
}

}  // namespace

int step_light_blocks(const DebrisContext& context) {
    LightBlocks& blocks = context.debris.light;
    const std::size_t count = blocks.size();
    measure_headroom(context);
    fly_freely(count, blocks.x.data(), blocks.y.data(), blocks.angle.data(), blocks.vx.data(),
               blocks.vy.data(), blocks.headroom.data(), blocks);
    int lost = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (blocks.awake[i] == 0) continue;
        if (blocks.headroom[i] == no_headroom) CarefulMove(context, i).run();
        if (!is_out_of_bounds(context.world, blocks.centre(i))) continue;
        blocks.doom(i, 1);
        ++lost;
    }
    return lost;
}

void free_buried_light_blocks(const DebrisContext& context) {
    LightBlocks& blocks = context.debris.light;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const Pixel centre = pixel_at(blocks.centre(i));
        if (blocks.awake[i] == 0 || !context.world.blocked().at(centre)) continue;
        const Rect bounds = Rect{centre.x, centre.y, 1, 1}.grown(static_cast<int>(blocks.radius[i]));
        if (const std::optional<Pixel> move = way_out(context.world, bounds, deepest_rescue_px)) {
            blocks.x[i] += static_cast<float>(move->x);
            blocks.y[i] += static_cast<float>(move->y);
        } else {
            blocks.doom(i, 1);
        }
    }
}

}  // namespace rubble
