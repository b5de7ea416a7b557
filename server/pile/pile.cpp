#include "server/pile/pile.h"

#include <cmath>

#include "common/core/hash.h"
#include "common/core/time.h"
#include "common/core/trig.h"
#include "server/pile/tuning.h"

namespace rubble::pile {
namespace {

static_assert(steps_per_second == ticks_per_second);

constexpr auto half_turn = static_cast<float>(pi);

/// For an angle within one and a half turns of 0.
float wrapped(float angle) {
    return angle - (angle > half_turn ? 2 * half_turn : 0) + (angle < -half_turn ? 2 * half_turn : 0);
}

float within(float value, float limit) {
    return std::min(std::max(value, -limit), limit);
}

bool is_within(Vec2 way, float range_px) {
    return dot(way, way) < range_px * std::abs(range_px);
}

void note_calm(Block& block, Vec2 centre) {
    block.restless_ticks =
        static_cast<std::uint16_t>(std::min(block.restless_ticks + (block.is_held ? 1 : 0), UINT16_MAX));
    const float range_px = std::min(
        calm_range_px * (1 + block.restless_ticks * (1 / restless_ticks_to_double)), +widest_calm_range_px);
    const float turn = std::abs(block.angle - block.calm_angle);
    const float left_px = range_px - std::min(turn, 2 * half_turn - turn) * block.radius / 2;

    if (!is_within(centre - block.calm_centre, left_px)) {
        block.calm_centre = centre;
        block.calm_angle = block.angle;
        block.calm_ticks = 0;
    } else if (block.calm_ticks < UINT16_MAX) {
        ++block.calm_ticks;
    }
}

/// To sleep, a block must have been calm for longer than it could be at the top of a lob.
bool is_at_rest(const Block& block) {
    constexpr int ticks_when_weightless = 3 * ticks_per_second;
    const float half_the_time = static_cast<float>(block.calm_ticks) * (step_seconds / 2);
    const float lob_px = block.pull_px_per_s2 * half_the_time * half_the_time / 2;
    return block.calm_ticks >= ticks_when_weightless ||
           (block.is_held && block.calm_ticks >= calm_ticks_to_sleep && lob_px > widest_calm_range_px);
}

/// The angles are copied out in runs, so that the compiler can make vector code of the series.
void turn_blocks(Blocks& blocks, std::span<const BlockIndex> slots, std::span<const Motion> moves) {
    constexpr std::size_t run = 64;
    std::array<float, run> angles{};
    std::array<float, run> spins{};
    std::array<float, run> sines{};
    std::array<float, run> cosines{};
    for (; !slots.empty(); slots = slots.subspan(std::min(run, slots.size()))) {
        const std::size_t count = std::min(run, slots.size());
        for (std::size_t i = 0; i < count; ++i) {
            angles[i] = blocks.states[slots[i]].angle;
            spins[i] = moves[slots[i]].spin;
        }
        for (std::size_t i = 0; i < run; ++i) {
            angles[i] = wrapped(angles[i] + within(spins[i], top_spin_rad_per_s) * step_seconds);
            Place turned;
            set_rotation(turned, angles[i]);
            sines[i] = turned.sin;
            cosines[i] = turned.cos;
        }
        for (std::size_t i = 0; i < count; ++i) {
            blocks.states[slots[i]].angle = angles[i];
            blocks.places[slots[i]].cos = cosines[i];
            blocks.places[slots[i]].sin = sines[i];
        }
    }
}

template <typename Item>
ByteView bytes_in(const std::vector<Item>& items) {
    return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(Item)};
}

}  // namespace

std::vector<InstructionSet> instruction_sets() {
    std::vector<InstructionSet> sets{{"plain", &plain_kernels()}};
#ifdef __x86_64__
    sets.push_back({"SSE2", &vector_kernels()});
    if (__builtin_cpu_supports("avx2")) sets.push_back({"AVX2", &avx2_kernels()});
#else
    sets.push_back({"NEON", &vector_kernels()});
#endif
    return sets;
}

BlockIndex Pile::add(const NewBlock& block) {
    hash_.reset();
    return blocks_.add(block);
}

void Pile::remove(BlockIndex slot) {
    hash_.reset();
    blocks_.remove(slot);
    contacts_.forget(slot);
}

void Pile::add_velocity(BlockIndex slot, Vec2 px_per_s) {
    hash_.reset();
    blocks_.wake(slot);
    Motion& motion = blocks_.motions[slot];
    motion.x = within(motion.x + px_per_s.x, top_speed_px_per_s);
    motion.y = within(motion.y + px_per_s.y, top_speed_px_per_s);
}

void Pile::shift(BlockIndex slot, Vec2 by) {
    hash_.reset();
    blocks_.wake(slot);
    blocks_.places[slot].x += by.x;
    blocks_.places[slot].y += by.y;
}

void Pile::make_solid() {
    hash_.reset();
    for (Block& block : blocks_.states) {
        if (block.is_awake()) block.phase = Phase::touched;
    }
}

void Pile::wake(std::span<const Bounds> areas) {
    hash_.reset();
    wake_in(blocks_, grid_, areas);
}

std::uint64_t Pile::hash() const {
    if (!hash_) {
        // Any other difference between two piles soon shows in these, and hashing it too would take a
        // thirtieth of a storm.
        std::uint32_t calm_ticks = 0;
        for (const Block& block : blocks_.states) calm_ticks += block.calm_ticks;
        const std::uint64_t counts = Hasher().add(blocks_.count(), blocks_.awake_count(), calm_ticks).value();
        hash_ = hash_bytes(bytes_in(blocks_.motions), hash_bytes(bytes_in(blocks_.places), counts));
    }
    return *hash_;
}

bool Pile::step(Environment& environment) {
    const bool bodies_may_move = coupling_.notice_changes(blocks_, grid_, environment.bodies());
    if (blocks_.awake_count() == 0 && blocks_.disturbances.empty() && !bodies_may_move) return false;
    hash_.reset();

    grid_.fill(blocks_);
    coupling_.clear_the_way(blocks_, grid_, environment);
    spread_waking();
    const bool any_is_borne =
        environment.has_media() ? accelerate<true>(environment) : accelerate<false>(environment);

    meet_surfaces(environment);
    coupling_.enter(blocks_, grid_, environment, contacts_.with_bodies);
    predict_landings();
    grid_.update(blocks_);
    contacts_.find_pairs(blocks_, grid_);

    contacts_.solve_velocities(blocks_);
    contacts_.remember(blocks_, struck_);
    coupling_.find_bearers(blocks_, contacts_, any_is_borne);
    const std::span<const Motion> moves = contacts_.solve_positions(blocks_);
    advance(environment, moves);
    coupling_.leave(blocks_, contacts_.with_bodies, moves);
    settle();
    if (blocks_.count() == 0) blocks_ = {};
    return true;
}

/// Wakes all that lies on the disturbances, up to the top of the heap, so that it falls as one.
void Pile::spread_waking() {
    for (std::size_t i = 0; i < blocks_.disturbances.size() && blocks_.awake_count() < blocks_.count(); ++i) {
        const Disturbance place = blocks_.disturbances[i];
        const float range_px = place.radius + grid_.largest_sleeper_px() + contact_margin_px;
        grid_.for_each_in(Bounds{place.centre, place.centre}.grown(range_px), [&](BlockIndex slot) {
            const Block& block = blocks_.states[slot];
            if (!block.is_asleep()) return;
            const Vec2 apart = blocks_.centre(slot) - place.centre;
            const float distance_px = length(apart);
            if (distance_px >= place.radius + block.radius + contact_margin_px ||
                apart.y * block.down() >= -0.3F * distance_px)
                return;
            blocks_.wake(slot);
            // With the pushes of the weight that it bore, it would stay wedged.
            contacts_.forget(slot);
        });
    }
    coupling_.notice_disturbances(blocks_);
    blocks_.disturbances.clear();
}

template <bool HasMedia>
bool Pile::accelerate(Environment& environment) {
    const BlockIndex end = blocks_.end();
    resize_tightly(moved_, blocks_.awake_count() + 1);
    std::size_t count = 0;
    for (BlockIndex slot = 1; slot < end; ++slot) {
        moved_[count] = slot;
        count += blocks_.states[slot].is_awake() ? 1 : 0;
    }
    moved_.resize(count);
    resize_tightly(midpoints_, count);
    Vec2* midpoint = midpoints_.data();
    bool any_is_borne = false;
    for (const BlockIndex slot : moved_) {
        Block& block = blocks_.states[slot];
        const Medium medium =
            HasMedia ? environment.medium_at(blocks_.centre(slot), blocks_.velocity(slot) * step_seconds,
                                             block.radius, blocks_.density(slot))
                     : Medium{};
        const float gravity = block.gravity_px_per_s2 * medium.gravity_scale;
        Motion motion = blocks_.motions[slot];
        motion.x = within(motion.x * medium.speed_kept, top_speed_px_per_s);
        motion.y = within((motion.y + gravity * step_seconds) * medium.speed_kept, top_speed_px_per_s);
        motion.spin = within(motion.spin * medium.speed_kept, top_spin_rad_per_s);
        block.is_held = medium.speed_kept < 1;
        block.pull_px_per_s2 = std::abs(block.is_held ? block.gravity_px_per_s2 : gravity);
        const float falling =
            std::min(std::max(motion.y * block.down() * (1 / falling_px_per_s), 0.0F), 1.0F);
        motion.lean = block.down() * (resting_lean + (falling_lean - resting_lean) * falling * falling) *
                      std::clamp(medium.gravity_scale, 0.0F, 1.0F);
        if (block.bearer != 0 && coupling_.is_weighed(block)) motion.lean *= 1 - block.borne_share;
        any_is_borne = any_is_borne || block.bearer != 0;
        blocks_.motions[slot] = motion;
        *midpoint++ = blocks_.centre(slot) + Vec2{motion.x, motion.y} * (step_seconds / 2);
    }
    return any_is_borne;
}

void Pile::meet_surfaces(Environment& environment) {
    contacts_.with_ground.clear();
    contacts_.with_bodies.clear();
    resize_tightly(clearances_px_, moved_.size());
    environment.measure_clearances(midpoints_, clearances_px_.data());
    const bool has_platforms = environment.has_platforms();
    for (std::size_t i = 0; i < moved_.size(); ++i) {
        const BlockIndex slot = moved_[i];
        const float room_px =
            clearances_px_[i] - blocks_.states[slot].radius - (surface_margin_px + 2 * centre_margin_px);
        if (!is_within(midpoints_[i] - blocks_.centre(slot), room_px))
            meet_ground(blocks_, slot, environment, contacts_.with_ground);
        if (has_platforms) meet_platforms(blocks_, slot, environment, contacts_.with_ground);
    }
}

/// Blocks of a burst that land together must be solid by then, or they would all end up in one layer.
void Pile::predict_landings() {
    if (std::ranges::none_of(moved_,
                             [&](BlockIndex slot) { return blocks_.states[slot].phase == Phase::fresh; }))
        return fallers_.clear();
    for (const Faller& faller : fallers_) {
        const Block& block = blocks_.states[faller.slot];
        if (block.phase == Phase::landed)
            land(faller.slot, faller.speed_px_per_s - blocks_.motions[faller.slot].y * block.down());
    }
    for (const auto* contacts : {&contacts_.with_ground, &contacts_.with_bodies}) {
        for (const SurfaceContact& contact : *contacts) {
            if (contact.impact_px_per_s == 0) continue;
            const Block& block = blocks_.states[contact.other];
            if (block.phase != Phase::landed && contact.normal.y * block.down() < -0.5F)
                land(contact.other, contact.impact_px_per_s);
        }
    }
    resize_tightly(fallers_, moved_.size());
    std::size_t count = 0;
    for (const BlockIndex slot : moved_) {
        const Block& block = blocks_.states[slot];
        const float speed = blocks_.motions[slot].y * block.down();
        fallers_[count] = {slot, speed};
        count += (block.phase != Phase::landed ? 1 : 0) & (speed > 0 ? 1 : 0);
    }
    fallers_.resize(count);
}

void Pile::land(BlockIndex slot, float speed_px_per_s) {
    Block& block = blocks_.states[slot];
    block.phase = Phase::landed;
    if (speed_px_per_s <= 0) return;
    const Vec2 centre = blocks_.centre(slot);
    const float top = centre.y - block.down() * speed_px_per_s * step_seconds * landing_reach_ticks;
    const Bounds column{{centre.x, std::min(centre.y, top)}, {centre.x, std::max(centre.y, top)}};
    grid_.for_each_in(column.grown(block.radius),
                      [&](BlockIndex above) { blocks_.states[above].phase = Phase::landed; });
}

void Pile::advance(Environment& environment, std::span<const Motion> moves) {
    near_ground_.clear();
    calm_.clear();
    turn_blocks(blocks_, moved_, moves);
    Bounds extent = moved_.empty() ? Bounds{} : Bounds::none();
    for (std::size_t i = 0; i < moved_.size(); ++i) {
        const BlockIndex slot = moved_[i];
        Block& block = blocks_.states[slot];
        Place& place = blocks_.places[slot];
        Motion& motion = blocks_.motions[slot];
        const Vec2 move =
            Vec2{within(moves[slot].x, top_speed_px_per_s), within(moves[slot].y, top_speed_px_per_s)} *
            step_seconds;
        const Vec2 from = blocks_.centre(slot);
        const float room_px = clearances_px_[i] - 2 * centre_margin_px;
        Vec2 centre = from + move;
        if (!is_within(from - midpoints_[i], room_px) || !is_within(centre - midpoints_[i], room_px)) {
            near_ground_.push_back(slot);
            centre = farthest_free(environment, from, move);
            if (centre != from + move) motion.x = motion.y = 0;
        }
        extent.take_in(centre);
        place.x = centre.x;
        place.y = centre.y;

        motion.x = within(motion.x, top_speed_px_per_s);
        motion.y = within(motion.y, top_speed_px_per_s);
        motion.spin *= 1 - (1 - rolling_spin_kept) * static_cast<float>(block.is_held);
        note_calm(block, centre);
        if (block.calm_ticks >= calm_ticks_to_sleep) calm_.push_back(slot);
    }
    moved_extent_ = extent;
}

void Pile::settle() {
    for (const Pair pair : contacts_.with_sleepers()) {
        const Block& sleeper = blocks_.states[pair.b];
        if (blocks_.states[pair.a].calm_ticks == 0 &&
            (blocks_.places[pair.a].y - blocks_.places[pair.b].y) * sleeper.down() > 0)
            struck_.push_back(pair.b);
    }
    for (const BlockIndex slot : calm_) {
        const Block& block = blocks_.states[slot];
        if (is_at_rest(block) && (block.bearer == 0 || !coupling_.is_carried(block)))
            blocks_.put_to_sleep(slot);
    }
    for (const BlockIndex slot : struck_) blocks_.wake(slot);
    struck_.clear();
}

}  // namespace rubble::pile
