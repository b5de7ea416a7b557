#pragma once

#include "server/pile/kernels/kernels.h"
#include "server/pile/kernels/lanes.h"
#include "server/pile/tuning.h"

namespace rubble::pile {

/// The narrow phase: box against box, by separating axes.
template <typename Lanes>
class Collide : LaneMath<Lanes> {
    using Math = LaneMath<Lanes>;
    using Float = typename Lanes::Float;
    using Math::abs, Math::all, Math::clamp, Math::max, Math::min, Math::signed_by, Math::store;

public:
    static void measure_pairs(BlockArrays blocks, const BlockIndex* slots_a, const BlockIndex* slots_b,
                              std::size_t count, float* slack, float* normal_y) {
        for (std::size_t i = 0; i < count; i += Lanes::width) {
            const Box a = box_at(blocks, slots_a + i);
            const Box b = box_at(blocks, slots_b + i);
            const Axis axis = widest_axis(a, b);
            const Float closing = (a.speed_x - b.speed_x) * axis.x + (a.speed_y - b.speed_y) * axis.y;
            const Float swing = abs(a.spin) * a.half_width + abs(b.spin) * b.half_width;
            const Float pace = abs(a.speed_x + b.speed_x) + abs(a.speed_y + b.speed_y);
            const Float margin =
                min((pace * (margin_per_move / 2) + swing) * step_seconds, all(2 * widest_extra_margin_px)) +
                contact_margin_px;
            store(slack + i, axis.gap - max(closing, all(0)) * step_seconds - margin);
            store(normal_y + i, axis.y);
        }
    }

    static void collide(BlockArrays blocks, Batch* batches, std::size_t count) {
        for (Batch* batch = batches; batch != batches + count; ++batch) {
            for (std::size_t lane = 0; lane < batch_size; lane += Lanes::width) {
                const Box a = box_at(blocks, batch->a + lane);
                const Box b = box_at(blocks, batch->b + lane);
                store_points(a, b, *batch, lane);
                store_masses(a, b, *batch, lane);
            }
        }
    }

private:
    struct Box {
        Float x, y, cos, sin;
        Float half_width, half_height, inverse_mass, inverse_inertia;
        Float speed_x, speed_y, spin, lean;
    };

    struct Axis {
        Float x, y, gap;
    };

    /// A side of a box. Its middle is `along` the contact's tangent, and at a `height` on its normal.
    struct Side {
        Float along, height, half_length, slope;

        [[gnu::always_inline]] Float height_at(Float place) const {
            return height + slope * clamp(place - along, -half_length, half_length);
        }
    };

    [[gnu::always_inline]] static Box box_at(BlockArrays blocks, const BlockIndex* slots) {
        const Quad<Lanes> place = Lanes::gather(blocks.places, slots);
        const Quad<Lanes> shape = Lanes::gather(blocks.shapes, slots);
        const Quad<Lanes> motion = Lanes::gather(blocks.motions, slots);
        return {place.x, place.y, place.z,  place.w,  shape.x,  shape.y,
                shape.z, shape.w, motion.x, motion.y, motion.z, motion.w};
    }

    [[gnu::always_inline]] static Axis wider(const Axis& first, const Axis& second, float by) {
        const auto takes_second = second.gap > first.gap + by;
        return {takes_second ? second.x : first.x, takes_second ? second.y : first.y,
                takes_second ? second.gap : first.gap};
    }

    /// Of the axes of `own`, the one that parts the boxes most. It points along (dx, dy).
    [[gnu::always_inline]] static Axis own_axis(const Box& own, const Box& other, Float dx, Float dy,
                                                Float cos, Float sin) {
        const Float across = dx * own.cos + dy * own.sin;
        const Float down = dy * own.cos - dx * own.sin;
        return wider({signed_by(own.cos, across), signed_by(own.sin, across),
                      abs(across) - own.half_width - (other.half_width * cos + other.half_height * sin)},
                     {signed_by(-own.sin, down), signed_by(own.cos, down),
                      abs(down) - own.half_height - (other.half_width * sin + other.half_height * cos)},
                     0);
    }

    [[gnu::always_inline]] static Axis widest_axis(const Box& a, const Box& b) {
        const Float dx = b.x - a.x;
        const Float dy = b.y - a.y;
        const Float cos = abs(a.cos * b.cos + a.sin * b.sin);
        const Float sin = abs(a.cos * b.sin - a.sin * b.cos);
        // Favouring one box keeps the normal from flickering between two that lie flat on each other.
        return wider(own_axis(a, b, dx, dy, cos, sin), own_axis(b, a, dx, dy, cos, sin), 0.05F);
    }

    /// The side that faces along the axis, from the box's centre.
    [[gnu::always_inline]] static Side facing_side(const Box& box, const Axis& axis) {
        const Float cos = box.cos * axis.x + box.sin * axis.y;
        const Float sin = box.sin * axis.x - box.cos * axis.y;
        const auto is_end = abs(cos) > abs(sin);
        const Float depth = is_end ? box.half_width : box.half_height;
        const Float half_length = is_end ? box.half_height : box.half_width;
        const Float facing = is_end ? abs(cos) : abs(sin);
        const Float askew = is_end ? signed_by(sin, cos) : signed_by(-cos, sin);
        return {depth * askew, depth * facing, half_length * facing, -askew / facing};
    }

    [[gnu::always_inline]] static void store_points(const Box& a, const Box& b, Batch& batch,
                                                    std::size_t lane) {
        const Axis axis = widest_axis(a, b);
        const Float b_along = (b.y - a.y) * axis.x - (b.x - a.x) * axis.y;
        const Float b_height = (b.x - a.x) * axis.x + (b.y - a.y) * axis.y;
        const Side side_a = facing_side(a, axis);
        Side side_b = facing_side(b, axis);
        side_b.along = b_along - side_b.along;
        side_b.height = b_height - side_b.height;

        const Float ends[2] = {max(side_a.along - side_a.half_length, side_b.along - side_b.half_length),
                               min(side_a.along + side_a.half_length, side_b.along + side_b.half_length)};
        Float gaps[2];
        Float heights[2];
        for (int i = 0; i < 2; ++i) {
            const Float low = side_a.height_at(ends[i]);
            gaps[i] = side_b.height_at(ends[i]) - low;
            heights[i] = low + gaps[i] * 0.5F;
            store(batch.gap[i] + lane, gaps[i]);
            store(batch.points[i].lever_a + lane, -ends[i]);
            store(batch.points[i].lever_b + lane, b_along - ends[i]);
        }
        const Float height = gaps[0] < gaps[1] ? heights[0] : heights[1];
        store(batch.tangent.lever_a + lane, height);
        store(batch.tangent.lever_b + lane, height - b_height);
        store(batch.normal_x + lane, axis.x);
        store(batch.normal_y + lane, axis.y);
        store(batch.friction + lane, all(friction_between_blocks));
        store(batch.rebound + lane, all(0));
    }

    [[gnu::always_inline]] static void store_masses(const Box& a, const Box& b, Batch& batch,
                                                    std::size_t lane) {
        const Float layers = (b.y - a.y) / (a.half_width + a.half_height + b.half_width + b.half_height);
        const Float lean = clamp((a.lean + b.lean) * layers, all(-0.9F), all(0.9F));
        // Small blocks under a large one count as heavier still, or it would sink through them.
        const Float area_ratio = a.half_width * a.half_height / (b.half_width * b.half_height);
        const Float ease_a = (1 + lean) * (lean < -0.05F ? min(area_ratio * 2, all(1)) : all(1));
        const Float ease_b = (1 - lean) * (lean > 0.05F ? min(2 / area_ratio, all(1)) : all(1));
        store(batch.inverse_mass_a + lane, a.inverse_mass * ease_a);
        store(batch.inverse_inertia_a + lane, a.inverse_inertia * ease_a);
        store(batch.inverse_mass_b + lane, b.inverse_mass * ease_b);
        store(batch.inverse_inertia_b + lane, b.inverse_inertia * ease_b);
    }
};

}  // namespace rubble::pile
