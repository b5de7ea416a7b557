#include "server/sim/debris/light_blocks.h"

#include <cmath>

namespace rubble {

template <typename Visit>
void LightBlocks::for_each_array(Visit visit) {
    for (auto* array : {&x, &y, &angle, &vx, &vy, &spin, &half_width, &half_height, &radius, &gravity,
                        &bounce, &awake, &resting_x, &resting_y, &headroom}) {
        visit(*array);
    }
    for (auto* array : {&resting_ticks, &contact_ticks, &part, &doomed_}) visit(*array);
}

void LightBlocks::add(const BlockPlan& plan, float gravity_px_per_s2) {
    for_each_array([](auto& array) { array.emplace_back(); });
    x.back() = plan.centre.x;
    y.back() = plan.centre.y;
    angle.back() = plan.angle_rad;
    vx.back() = plan.velocity_px_per_s.x;
    vy.back() = plan.velocity_px_per_s.y;
    spin.back() = plan.spin_rad_per_s;
    // The distance field cannot hold up anything thinner than two pixels.
    half_width.back() = std::max(plan.size.x / 2, 1.0F);
    half_height.back() = std::max(plan.size.y / 2, 1.0F);
    radius.back() = length({half_width.back(), half_height.back()});
    gravity.back() = gravity_px_per_s2;
    bounce.back() = plan.bounce;
    awake.back() = 1;
    part.back() = plan.part;
}

void LightBlocks::wake(std::size_t i) {
    awake[i] = 1;
    resting_ticks[i] = 0;
    contact_ticks[i] = 0;
}

void LightBlocks::wake(Rect rect) {
    const Vec2 half = to_vec({rect.width, rect.height}) * 0.5F;
    const Vec2 middle = to_vec({rect.x, rect.y}) + half;
    for (std::size_t i = 0; i < size(); ++i) {
        const float gap = std::max(std::abs(x[i] - middle.x) - half.x, std::abs(y[i] - middle.y) - half.y);
        if (gap <= radius[i] + 2) wake(i);
    }
}

void LightBlocks::throw_by(const Blast& blast) {
    for (std::size_t i = 0; i < size(); ++i) {
        const float strength = blast.strength_at(centre(i));
        if (strength == 0) continue;
        const Vec2 push = blast.push(centre(i), strength);
        vx[i] += push.x;
        vy[i] += push.y;
        wake(i);
    }
}

void LightBlocks::hash(Hasher& hasher) const {
    for (const auto* array : {&x, &y, &angle, &vx, &vy, &spin}) hasher.add_array<float>(*array);
    hasher.add_array<std::uint8_t>(resting_ticks);
}

void LightBlocks::doom(std::size_t first, std::size_t count) {
    std::fill_n(doomed_.data() + first, count, 1);
    any_doomed_ = any_doomed_ || count > 0;
}

std::size_t LightBlocks::count_doomed(std::size_t first, std::size_t count) const {
    return std::count(doomed_.data() + first, doomed_.data() + first + count, 1);
}

void LightBlocks::remove_doomed() {
    const std::size_t first = std::find(doomed_.begin(), doomed_.end(), 1) - doomed_.begin();
    // The marks are the last array to be closed up, so they hold for all the others.
    for_each_array([&](auto& array) {
        std::size_t kept = first;
        for (std::size_t i = first; i < array.size(); ++i) {
            if (doomed_[i] == 0) array[kept++] = array[i];
        }
        array.resize(kept);
    });
    any_doomed_ = false;
}

}  // namespace rubble
