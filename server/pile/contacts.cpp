#include "server/pile/contacts.h"

#include <bit>
#include <cmath>
#include <utility>

#include "server/pile/tuning.h"

namespace rubble::pile {
namespace {

/// It has no branch, which would often go wrong.
constexpr std::uint32_t mark_if(bool condition, std::uint32_t mark) {
    return static_cast<std::uint32_t>(condition) * mark;
}

/// It tests a run of slots before it visits any, for the same reason.
template <typename Test, typename Visit>
void for_each_slot_if(BlockIndex end, Test test, Visit visit) {
    std::array<BlockIndex, 256> chosen;
    for (BlockIndex slot = 1; slot < end;) {
        std::size_t count = 0;
        for (const BlockIndex stop = std::min<BlockIndex>(slot + chosen.size(), end); slot < stop; ++slot) {
            chosen[count] = slot;
            count += test(slot) ? 1 : 0;
        }
        for (std::size_t i = 0; i < count; ++i) visit(chosen[i]);
    }
}

constexpr std::size_t batches_for(std::size_t contacts) {
    return (contacts + batch_size - 1) / batch_size;
}

/// It may lose the contents. Room for a whole heap is set aside at once, since growing in steps would make
/// the system clear the same pages again in each of the busiest ticks.
void make_room(std::vector<Batch>& batches, std::size_t count, std::size_t awake_blocks) {
    if (count > batches.capacity()) {
        batches = std::vector<Batch>();
        batches.reserve(std::max(count + count / 8, batches_for(awake_blocks * 7 / 2)));
    }
    if (count > batches.size()) batches.resize(count);
}

/// Contacts come in order of place, and their caches in order of slot.
void prefetch(const ImpulseCache& cache) {
    const char* bytes = reinterpret_cast<const char*>(&cache);
    __builtin_prefetch(bytes);
    __builtin_prefetch(bytes + 64);
}

/// A one-way block starts to bear another only where that one comes down on it.
bool passes_one_way(const Blocks& blocks, BlockIndex a, BlockIndex b, float normal_y) {
    constexpr float rising_px_per_s = -32;
    const auto thickness = [&](BlockIndex slot) {
        return std::min(blocks.shapes[slot].half_width, blocks.shapes[slot].half_height);
    };
    const bool are_level =
        std::abs(blocks.places[a].y - blocks.places[b].y) < 0.7F * (thickness(a) + thickness(b));
    return are_level || std::abs(normal_y) < 0.7F ||
           std::min(blocks.motions[a].y, blocks.motions[b].y) < rising_px_per_s;
}

void set_impulses(Batch& batch, std::size_t lane, const Impulses& impulses) {
    batch.points[0].impulse[lane] = impulses.points[0];
    batch.points[1].impulse[lane] = impulses.points[1];
    batch.tangent.impulse[lane] = impulses.tangent;
}

Impulses impulses_in(const Batch& batch, std::size_t lane) {
    return {{batch.points[0].impulse[lane], batch.points[1].impulse[lane]}, batch.tangent.impulse[lane]};
}

/// What the next tick may start from. `load` is the impulse of a tick's weight.
Impulses lasting_part(const Impulses& impulses, float first_push, float load) {
    const float most = first_push * warm_start_growth + load * warm_start_blocks;
    return impulses.scaled(most / std::max(impulses.push(), std::max(most, 1e-6F)));
}

bool is_falling(const Motion& motion) {
    constexpr float least_px_per_s = 8;
    return motion.y * motion.lean > least_px_per_s * std::abs(motion.lean);
}

/// A block that rises faster has only its own momentum. Braced, it would throw the body.
constexpr float lifting_px_per_s = 10;

bool is_braced(const SurfaceContact& contact) {
    return contact.bracing > 1;
}

float speed_at_surface(const Blocks& blocks, const SurfaceContact& contact) {
    return -dot(blocks.velocity(contact.other), contact.normal);
}

/// Takes the bracing from blocks that were knocked, and are lifting their body. Says whether there were any.
bool unbrace_knocked_blocks(const Blocks& blocks, std::span<SurfaceContact> contacts) {
    bool any = false;
    for (SurfaceContact& contact : contacts) {
        if (!is_braced(contact)) continue;
        const float body_speed = -dot(blocks.velocity(contact.surface), contact.normal);
        if (std::min(speed_at_surface(blocks, contact), body_speed) <= lifting_px_per_s) continue;
        contact.bracing = 1;
        // Under another key it starts from no impulse. The one that bore the body would shoot it away.
        contact.key ^= 1U << 30;
        any = true;
    }
    return any;
}

bool is_struck(const Block& block, float push, float first_push) {
    return block.is_asleep() && push > first_push * warm_start_growth + block.mass * waking_px_per_s;
}

}  // namespace

void Contacts::find_pairs(const Blocks& blocks, const Grid& grid) {
    pairs_.clear();
    pair_counts_ = {};
    with_sleepers_.clear();
    resize_tightly(caches_, blocks.end());
    is_cached_.resize(blocks.end(), 1);
    resize_tightly(marks_, blocks.end());
    resize_tightly(loads_, blocks.end());
    for (BlockIndex slot = 0, end = blocks.end(); slot < end; ++slot) {
        const Block& block = blocks.states[slot];
        marks_[slot] = mark_if(block.is_asleep(), sleeps) | mark_if(block.one_way, one_way) |
                       mark_if(block.phase == Phase::landed, has_landed);
        loads_[slot] = block.mass * std::abs(block.gravity_px_per_s2) * step_seconds;
    }
    const GridArrays arrays = grid.arrays();
    const std::span<const BlockIndex> slots = grid.slots();
    std::array<BlockIndex, room_for_pairs> a{};
    std::array<BlockIndex, room_for_pairs> b{};
    const std::uint32_t* next = grid.searchers().data();
    const std::uint32_t* const end = next + grid.searchers().size();
    while (next != end) {
        const std::size_t count = kernels_->find_pairs(arrays, next, end, a.data(), b.data());
        for (std::size_t i = 0; i < count; ++i) {
            const BlockIndex finder = slots[a[i]];
            const BlockIndex found = slots[b[i]];
            a[i] = std::min(finder, found);
            b[i] = finder + found - a[i];
        }
        std::fill_n(&a[count], batch_size, fixed_slot);
        std::fill_n(&b[count], batch_size, fixed_slot);
        keep_touching(blocks, a.data(), b.data(), count);
    }
}

void Contacts::keep_touching(const Blocks& blocks, BlockIndex* a, BlockIndex* b, std::size_t count) {
    std::array<float, room_for_pairs> slack;
    std::array<float, slack.size()> normal_y;
    kernels_->measure_pairs(blocks.arrays(), a, b, batches_for(count) * batch_size, slack.data(),
                            normal_y.data());
    std::array<std::uint16_t, slack.size()> touching;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
        touching[kept] = static_cast<std::uint16_t>(i);
        kept += slack[i] < 0 ? 1 : 0;
    }
    if (pairs_.size() + kept > pairs_.capacity()) pairs_.reserve(pairs_.size() * 5 / 4 + kept);
    for (const std::size_t i : std::span(touching.data(), kept)) {
        const std::uint32_t either = marks_[a[i]] | marks_[b[i]];
        if ((either & one_way) != 0 && caches_[a[i]].find(b[i]).push() == 0 &&
            passes_one_way(blocks, a[i], b[i], normal_y[i]))
            continue;
        // A block that is crushed among more others than there are colours ignores the rest for now.
        const auto colour = static_cast<BlockIndex>(std::countr_one(either));
        if (colour >= colour_count) continue;
        const bool a_sleeps = (marks_[a[i]] & sleeps) != 0;
        const bool b_sleeps = (marks_[b[i]] & sleeps) != 0;
        const std::uint32_t b_is_lower = normal_y[i] > 0.5F ? 1 : 0;
        const std::uint32_t a_is_lower = normal_y[i] < -0.5F ? 1 : 0;
        marks_[a[i]] |=
            (a_sleeps ? 0 : 1) << colour | a_is_lower * covered_above | b_is_lower * covered_below;
        marks_[b[i]] |=
            (b_sleeps ? 0 : 1) << colour | b_is_lower * covered_above | a_is_lower * covered_below;
        if (a_sleeps || b_sleeps) with_sleepers_.push_back(a_sleeps ? Pair{b[i], a[i]} : Pair{a[i], b[i]});
        const ColouredPair pair{a[i], b[i] | colour << 24};
        pairs_.push_back(pair);
        ++pair_counts_[colour];
    }
}

/// A heavy body would crush light blocks faster than the iterations can tell them that they are held up.
void Contacts::brace(const Blocks& blocks) {
    if (with_bodies.empty()) return;
    for (const SurfaceContact& contact : with_ground) {
        if (std::abs(contact.normal.y) > 0.5F)
            marks_[contact.other] |= contact.normal.y < 0 ? covered_below : covered_above;
    }
    const auto is_under = [&](const SurfaceContact& contact) {
        return contact.other < blocks.end() && contact.normal.y > 0.5F;
    };
    for (const SurfaceContact& contact : with_bodies) {
        if (is_under(contact)) marks_[contact.other] |= covered_above;
    }
    const auto bears = [&](const SurfaceContact& contact) {
        return contact.may_brace && is_under(contact) && (marks_[contact.other] & covered_below) != 0 &&
               (marks_[contact.other] & has_landed) != 0 &&
               std::max(-blocks.motions[contact.other].y, speed_at_surface(blocks, contact)) <
                   lifting_px_per_s;
    };
    for (auto first = with_bodies.begin(); first != with_bodies.end();) {
        const BlockIndex body = first->surface;
        const auto end = std::find_if(first, with_bodies.end(),
                                      [&](const auto& contact) { return contact.surface != body; });
        const float inverse_share =
            blocks.shapes[body].inverse_mass * static_cast<float>(std::count_if(first, end, bears));
        for (; first != end; ++first) {
            if (inverse_share > 0 && bears(*first))
                first->bracing = std::max(1 / (inverse_share * blocks.states[first->other].mass), 1.0F);
        }
    }
}

void Contacts::lay_out(const Blocks& blocks) {
    // A block's contacts with the ground follow each other, and its nth has the nth colour.
    std::vector<std::uint32_t> ground_next;
    ground_lanes_.resize(with_ground.size());
    for (std::uint32_t i = 0, colour = 0; i < with_ground.size(); ++i) {
        colour = i > 0 && with_ground[i].other == with_ground[i - 1].other ? colour + 1 : 0;
        if (colour == ground_next.size()) ground_next.push_back(0);
        ++ground_next[colour];
        ground_lanes_[i] = colour;
    }
    // Each count becomes its colour's first lane.
    std::size_t total = 0;
    const auto allot = [&](std::span<std::uint32_t> counts) {
        const std::size_t before = total;
        for (std::uint32_t& count : counts)
            total += batches_for(std::exchange(count, static_cast<std::uint32_t>(total * batch_size)));
        return total - before;
    };
    ColourCounts pair_next = pair_counts_;
    pair_batch_count_ = allot(pair_next);
    total += body_batch_count_ = batches_for(with_bodies.size());
    ground_batch_count_ = allot(ground_next);
    make_room(batches_, total, blocks.awake_count());
    std::fill_n(batches_.data() + pair_batch_count_, total - pair_batch_count_, Batch{});
    for (std::size_t colour = 0; colour < colour_count; ++colour) {
        if (pair_counts_[colour] > 0)
            batches_[(pair_next[colour] + pair_counts_[colour] - 1) / batch_size] = {};
    }

    resize_tightly(first_pushes_, pair_batch_count_ * batch_size);
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        constexpr std::size_t pairs_ahead = 12;
        prefetch(caches_[pairs_[std::min(i + pairs_ahead, pairs_.size() - 1)].a]);
        const ColouredPair pair = pairs_[i];
        const std::size_t lane = pair_next[pair.b_and_colour >> 24]++;
        const BlockIndex b = pair.b_and_colour & 0xFFFFFF;
        Batch& batch = batches_[lane / batch_size];
        batch.a[lane % batch_size] = pair.a;
        batch.b[lane % batch_size] = b;
        const Impulses impulses = caches_[pair.a].find(b);
        set_impulses(batch, lane % batch_size, impulses);
        first_pushes_[lane] = impulses.push();
    }
    for (std::size_t i = 0; i < with_bodies.size(); ++i)
        load_surface(blocks, with_bodies[i], pair_batch_count_ * batch_size + i);
    for (std::size_t i = 0; i < with_ground.size(); ++i) {
        ground_lanes_[i] = ground_next[ground_lanes_[i]]++;
        load_surface(blocks, with_ground[i], ground_lanes_[i]);
    }
}

void Contacts::load_surface(const Blocks& blocks, SurfaceContact& contact, std::size_t lane) {
    Batch& batch = batches_[lane / batch_size];
    lane %= batch_size;
    if (contact.other < blocks.end()) contact.impulses = caches_[contact.other].find(contact.key);
    if (contact.impulses.points[0] < 0) {
        const float rebound = -std::exchange(contact.impulses, {}).points[0];
        // It would lift all that is on it, however heavy.
        const std::uint32_t in_the_way = contact.normal.y < -0.5F  ? covered_above
                                         : contact.normal.y > 0.5F ? covered_below
                                                                   : 0;
        batch.rebound[lane] = (marks_[contact.other] & in_the_way) == 0 ? rebound : 0;
        contact.impact_px_per_s = 0;
    }
    set_impulses(batch, lane, contact.impulses);
    batch.a[lane] = contact.surface;
    batch.b[lane] = contact.other;
    batch.normal_x[lane] = contact.normal.x;
    batch.normal_y[lane] = contact.normal.y;
    batch.friction[lane] = contact.material.friction;
    batch.inverse_mass_a[lane] = blocks.shapes[contact.surface].inverse_mass;
    batch.inverse_inertia_a[lane] = blocks.shapes[contact.surface].inverse_inertia;
    batch.inverse_mass_b[lane] = blocks.shapes[contact.other].inverse_mass / contact.bracing;
    batch.inverse_inertia_b[lane] = blocks.shapes[contact.other].inverse_inertia / contact.bracing;
    const Vec2 centre_a = blocks.centre(contact.surface);
    const Vec2 centre_b = blocks.centre(contact.other);
    for (std::size_t i = 0; i < 2; ++i) {
        batch.gap[i][lane] = contact.gaps[i];
        batch.points[i].lever_a[lane] = cross(contact.points[i] - centre_a, contact.normal);
        batch.points[i].lever_b[lane] = cross(contact.points[i] - centre_b, contact.normal);
    }
    const Vec2 nearer = contact.points[contact.gaps[0] < contact.gaps[1] ? 0 : 1];
    batch.tangent.lever_a[lane] = dot(nearer - centre_a, contact.normal);
    batch.tangent.lever_b[lane] = dot(nearer - centre_b, contact.normal);
}

template <typename Solve>
void Contacts::for_each_group(Solve solve) {
    solve(*kernels_, batches_.data(), pair_batch_count_);
    solve(plain_kernels(), batches_.data() + pair_batch_count_, body_batch_count_);
    solve(*kernels_, batches_.data() + pair_batch_count_ + body_batch_count_, ground_batch_count_);
}

void Contacts::solve_velocities(Blocks& blocks) {
    brace(blocks);
    const auto solve = [&] {
        lay_out(blocks);
        kernels_->collide(blocks.arrays(), batches_.data(), pair_batch_count_);
        Motion* motions = blocks.motions.data();
        for_each_group([&](const Kernels& kernels, Batch* batches, std::size_t count) {
            kernels.warm_start(motions, batches, count);
        });
        for (int i = 0; i < velocity_iterations; ++i) {
            for_each_group([&](const Kernels& kernels, Batch* batches, std::size_t count) {
                kernels.solve_velocities(motions, batches, count);
            });
        }
    };
    if (std::ranges::none_of(with_bodies, is_braced)) return solve();
    // Only the solution shows whether a braced block gets struck, and so would pass on more than it was
    // given.
    const std::vector<Motion> before = blocks.motions;
    solve();
    if (!unbrace_knocked_blocks(blocks, with_bodies)) return;
    blocks.motions = before;
    solve();
}

std::span<const Motion> Contacts::solve_positions(const Blocks& blocks) {
    resize_tightly(moves_, blocks.motions.size());
    std::copy(blocks.motions.begin(), blocks.motions.end(), moves_.begin());
    for (int i = 0; i < position_iterations; ++i) {
        for_each_group([&](const Kernels& kernels, Batch* batches, std::size_t count) {
            kernels.solve_positions(moves_.data(), batches, count, i == 0);
        });
    }
    return moves_;
}

void Contacts::remember(Blocks& blocks, std::vector<BlockIndex>& struck) {
    const std::uint32_t* const marks = marks_.data();
    std::uint8_t* const is_cached = is_cached_.data();
    for_each_slot_if(
        blocks.end(), [=](BlockIndex slot) { return is_cached[slot] > (marks[slot] & sleeps); },
        [&](BlockIndex slot) {
            caches_[slot].clear();
            is_cached[slot] = 0;
        });
    for (std::size_t batch = 0; batch < pair_batch_count_; ++batch) {
        for (const BlockIndex slot : batches_[std::min(batch + 2, pair_batch_count_ - 1)].a)
            prefetch(caches_[slot]);
        remember_pairs(blocks, batch, struck);
    }
    for_each_slot_if(
        blocks.end(), [=](BlockIndex slot) { return (marks[slot] & is_pushed) != 0; },
        [&](BlockIndex slot) {
            Block& block = blocks.states[slot];
            block.is_held = true;
            block.phase = (marks[slot] & pushed_by_landed) != 0 ? Phase::landed : Phase::touched;
        });
    for (std::size_t i = 0; i < with_ground.size(); ++i)
        remember_surface(blocks, with_ground[i], ground_lanes_[i], struck);
    for (std::size_t i = 0; i < with_bodies.size(); ++i)
        remember_surface(blocks, with_bodies[i], pair_batch_count_ * batch_size + i, struck);
}

void Contacts::remember_pairs(const Blocks& blocks, std::size_t index, std::vector<BlockIndex>& struck) {
    const Batch& batch = batches_[index];
    // Only the lanes that have something to keep, found without a branch.
    unsigned lanes = 0;
    for (std::size_t lane = 0; lane < batch_size; ++lane) {
        const float first_push = first_pushes_[index * batch_size + lane];
        lanes |= (impulses_in(batch, lane).push() + first_push > 0 ? 1U : 0U) << lane;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const BlockIndex a = batch.a[lane];
        const BlockIndex b = batch.b[lane];
        const float first_push = first_pushes_[index * batch_size + lane];
        const Impulses impulses = impulses_in(batch, lane);
        // Blocks that fall together let go of each other, or they would make an arch between walls.
        constexpr float falling_share = 0.8F;
        const float fallers =
            (is_falling(blocks.motions[a]) ? 1.0F : 0.0F) * (is_falling(blocks.motions[b]) ? 1.0F : 0.0F);
        const Impulses lasting = lasting_part(impulses, first_push, std::max(loads_[a], loads_[b]))
                                     .scaled(1 - (1 - falling_share) * fallers);
        const std::uint32_t either = marks_[a] | marks_[b];
        is_cached_[a] = 1;
        if ((either & sleeps) != 0) {
            caches_[a].set(b, lasting);
            const BlockIndex sleeper = (marks_[a] & sleeps) != 0 ? a : b;
            if (is_struck(blocks.states[sleeper], impulses.push(), first_push)) struck.push_back(sleeper);
        } else {
            caches_[a].add(b, lasting);
        }
        const std::uint32_t pushed =
            mark_if(impulses.push() > 0, is_pushed | mark_if((either & has_landed) != 0, pushed_by_landed));
        marks_[a] |= pushed;
        marks_[b] |= pushed;
    }
}

void Contacts::remember_surface(Blocks& blocks, SurfaceContact& contact, std::size_t lane,
                                std::vector<BlockIndex>& struck) {
    const float first_push = contact.impulses.push();
    contact.impulses = impulses_in(batches_[lane / batch_size], lane % batch_size);
    if (contact.other >= blocks.end()) return;
    Block& block = blocks.states[contact.other];
    const float push = contact.impulses.push();
    Impulses lasting = lasting_part(contact.impulses, first_push, loads_[contact.other] * contact.bracing);
    if (contact.surface == fixed_slot && is_falling(blocks.motions[contact.other]))
        lasting = lasting.scaled(falling_warm_start_share);
    // This tick has brought it to the surface. The next one sends it off again.
    const float rebound = contact.impact_px_per_s * std::max(block.bounce, contact.material.bounce);
    if (push > 0 && rebound > least_rebound_px_per_s && block.is_awake()) lasting = {{-rebound, 0}};
    caches_[contact.other].set(contact.key, lasting);
    is_cached_[contact.other] = 1;
    if (push == 0) return;
    block.is_held = true;
    block.phase =
        std::max(block.phase, contact.normal.y * block.down() < -0.5F ? Phase::landed : Phase::touched);
    if (is_struck(block, push, first_push)) struck.push_back(contact.other);
}

void Contacts::forget(BlockIndex slot) {
    if (slot < caches_.size()) caches_[slot].clear();
}

}  // namespace rubble::pile
