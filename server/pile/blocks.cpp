#include "server/pile/blocks.h"

#include "server/pile/tuning.h"

namespace rubble::pile {

BlockIndex Blocks::add(const NewBlock& block) {
    BlockIndex slot = end();
    if (vacant_.empty()) {
        resize_tightly(states, slot + 1);
        resize_tightly(places, slot + 1);
        resize_tightly(shapes, slot + 1);
        resize_tightly(motions, slot + 1);
    } else {
        slot = vacant_.back();
        vacant_.pop_back();
    }
    // A distance field cannot hold up anything thinner than two pixels.
    const Vec2 half{std::max(block.size.x / 2, 1.0F), std::max(block.size.y / 2, 1.0F)};
    states[slot] = {.angle = block.angle,
                    .radius = length(half),
                    .mass = 4 * half.x * half.y * block.density,
                    .gravity_px_per_s2 = block.gravity_px_per_s2,
                    .bounce = block.bounce,
                    .burst = block.burst,
                    .calm_centre = block.centre,
                    .calm_angle = block.angle,
                    .activity = Activity::awake,
                    .one_way = block.one_way};
    places[slot] = {block.centre.x, block.centre.y};
    set_rotation(places[slot], block.angle);
    shapes[slot] = {half.x, half.y};
    motions[slot] = {block.velocity_px_per_s.x, block.velocity_px_per_s.y, block.spin_rad_per_s};
    passes_pieces.resize(end());
    passes_pieces[slot] = false;
    give_mass(slot);
    ++awake_count_;
    return slot;
}

void Blocks::remove(BlockIndex slot) {
    Block& block = states[slot];
    disturbances.push_back({centre(slot), block.radius});
    awake_count_ -= block.is_awake() ? 1 : 0;
    block = {};
    vacant_.push_back(slot);
}

void Blocks::wake(BlockIndex slot) {
    Block& block = states[slot];
    if (!block.is_asleep()) return;
    block.activity = Activity::awake;
    // If it turns out to be held as before, it need not wait the whole time again.
    block.calm_ticks = calm_ticks_to_sleep / 2;
    give_mass(slot);
    ++awake_count_;
    disturbances.push_back({centre(slot), block.radius});
}

void Blocks::put_to_sleep(BlockIndex slot) {
    Block& block = states[slot];
    block.activity = Activity::asleep;
    block.phase = Phase::landed;
    block.restless_ticks = 0;
    shapes[slot].inverse_mass = shapes[slot].inverse_inertia = 0;
    motions[slot] = {.lean = motions[slot].lean};
    --awake_count_;
}

void Blocks::give_mass(BlockIndex slot) {
    const Block& block = states[slot];
    shapes[slot].inverse_mass = 1 / block.mass;
    shapes[slot].inverse_inertia = 3 / (inertia_scale * block.mass * block.radius * block.radius);
}

}  // namespace rubble::pile
