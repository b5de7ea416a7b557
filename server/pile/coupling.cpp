#include "server/pile/coupling.h"

#include <cmath>

#include "server/pile/tuning.h"

namespace rubble::pile {
namespace {

/// A share of a block's weight below this is none.
constexpr float least_share = 0.02F;

bool yields(const CoupledBody& body) {
    return !body.is_asleep && (body.inverse_mass > 0 || body.inverse_inertia > 0);
}

bool may_move(const CoupledBody& body) {
    return yields(body) || body.velocity != Vec2{} || body.spin != 0;
}

float extent_px(const CoupledBody& body) {
    return length(body.bounds.high - body.bounds.low) / 2;
}

/// The farthest that any of it goes in a tick.
float stride_px(const CoupledBody& body) {
    return (length(body.velocity) + std::abs(body.spin) * extent_px(body)) * step_seconds;
}

float distance_px(const CoupledBody& body, Vec2 centre, float angle) {
    return length(body.centre - centre) + std::abs(body.angle - angle) * extent_px(body);
}

/// It was put somewhere else, or has another shape.
bool has_jumped(const CoupledBody& before, const CoupledBody& now) {
    return now.inverse_mass != before.inverse_mass ||
           distance_px(now, before.centre, before.angle) > 2 + stride_px(before) + stride_px(now);
}

void wake_borne(Blocks& blocks, std::span<const std::uint32_t> sorted_bearers) {
    if (sorted_bearers.empty()) return;
    for (BlockIndex slot = 1; slot < blocks.end(); ++slot) {
        const std::uint32_t bearer = blocks.states[slot].bearer;
        if (bearer != 0 && std::ranges::binary_search(sorted_bearers, bearer)) blocks.wake(slot);
    }
}

}  // namespace

void wake_in(Blocks& blocks, Grid& grid, std::span<const Bounds> areas) {
    if (blocks.awake_count() == blocks.count()) return;
    // Filling the grid costs about as much as this many looks at every block.
    const bool uses_grid = areas.size() > 6;
    if (uses_grid) grid.fill(blocks);
    for (const Bounds& area : areas) {
        const auto wake = [&](BlockIndex slot) {
            const Block& block = blocks.states[slot];
            if (block.is_asleep() && area.grown(block.radius + 2).contains(blocks.centre(slot)))
                blocks.wake(slot);
        };
        if (uses_grid) grid.for_each_in(area.grown(grid.largest_sleeper_px() + 2), wake);
        for (BlockIndex slot = 1; !uses_grid && slot < blocks.end(); ++slot) wake(slot);
    }
}

bool Coupling::notice_changes(Blocks& blocks, Grid& grid, std::span<const CoupledBody> bodies) {
    std::vector<Tracked> now;
    now.reserve(bodies.size());
    auto old = tracked_.begin();
    bool any_may_move = false;
    std::vector<Bounds> vacated;
    std::vector<std::uint32_t> started;
    for (const CoupledBody& body : bodies) {
        for (; old != tracked_.end() && old->body.id < body.id; ++old) vacated.push_back(old->body.bounds);
        Tracked& tracked = now.emplace_back(Tracked{body, body.centre, body.angle, true});
        if (old != tracked_.end() && old->body.id == body.id) {
            const Tracked& before = *old++;
            const bool jumped = has_jumped(before.body, body);
            if (jumped) vacated.push_back(before.body.bounds);
            if (may_move(body) && !may_move(before.body)) started.push_back(body.id);
            tracked.moves = jumped || stride_px(body) > calm_range_px / 2 ||
                            distance_px(body, before.calm_centre, before.calm_angle) > calm_range_px;
            if (!tracked.moves) {
                tracked.calm_centre = before.calm_centre;
                tracked.calm_angle = before.calm_angle;
            }
        }
        any_may_move = any_may_move || tracked.moves || may_move(body);
    }
    for (; old != tracked_.end(); ++old) vacated.push_back(old->body.bounds);
    wake_in(blocks, grid, vacated);
    wake_borne(blocks, started);
    tracked_ = std::move(now);
    reactions_.assign(bodies.size(), {});
    return any_may_move;
}

template <typename Visit>
void Coupling::for_each_near(std::size_t body, float range_px, const Grid& grid, Environment& environment,
                             Visit visit) {
    Tracked& tracked = tracked_[body];
    if (tracked.hulls.empty()) {
        bool any = false;
        grid.for_each_in(tracked.body.bounds.grown(range_px), [&](BlockIndex) { any = true; });
        if (!any) return;
        for (const Polygon& part : environment.parts_of(body)) tracked.hulls.emplace_back(part);
    }
    for (std::size_t part = 0; part < tracked.hulls.size(); ++part)
        grid.for_each_in(tracked.hulls[part].bounds().grown(range_px),
                         [&](BlockIndex slot) { visit(slot, part); });
}

void Coupling::clear_the_way(Blocks& blocks, const Grid& grid, Environment& environment) {
    if (blocks.awake_count() == blocks.count()) return;
    for (std::size_t i = 0; i < tracked_.size(); ++i) {
        const Tracked& tracked = tracked_[i];
        if (!tracked.moves) continue;
        // A sleeper stands fast, so those just behind the ones that it hits must give way too.
        const float range_px = stride_px(tracked.body) + 3 * grid.largest_sleeper_px();
        for_each_near(i, range_px, grid, environment, [&](BlockIndex slot, std::size_t part) {
            if (blocks.states[slot].is_asleep() &&
                tracked.hulls[part].plane_near(blocks.centre(slot)).distance_px < range_px)
                blocks.wake(slot);
        });
    }
}

void Coupling::notice_disturbances(const Blocks& blocks) {
    if (std::ranges::none_of(tracked_, [](const Tracked& tracked) { return tracked.body.is_asleep; })) return;
    const auto x_of = [](const Disturbance& place) { return place.centre.x; };
    std::vector<Disturbance> places = blocks.disturbances;
    std::ranges::sort(places, {}, x_of);
    float largest_px = 0;
    for (const Disturbance& place : places) largest_px = std::max(largest_px, place.radius);
    for (std::size_t i = 0; i < tracked_.size(); ++i) {
        const CoupledBody& body = tracked_[i].body;
        const Bounds reach = body.bounds.grown(largest_px + 1);
        reactions_[i].wakes =
            body.is_asleep &&
            std::any_of(std::ranges::lower_bound(places, reach.low.x, {}, x_of),
                        std::ranges::upper_bound(places, reach.high.x, {}, x_of),
                        [&](const Disturbance& place) {
                            return body.bounds.grown(place.radius + 1).contains(place.centre);
                        });
    }
}

void Coupling::enter(Blocks& blocks, const Grid& grid, Environment& environment,
                     std::vector<SurfaceContact>& contacts) {
    const BlockIndex first_slot = blocks.end();
    resize_tightly(blocks.places, first_slot + tracked_.size());
    resize_tightly(blocks.shapes, first_slot + tracked_.size());
    resize_tightly(blocks.motions, first_slot + tracked_.size());
    for (std::size_t i = 0; i < tracked_.size(); ++i) {
        const CoupledBody& body = tracked_[i].body;
        const auto slot = static_cast<BlockIndex>(first_slot + i);
        blocks.places[slot] = {body.centre.x, body.centre.y};
        blocks.motions[slot] = {body.velocity.x, body.velocity.y, body.spin};
        if (yields(body)) {
            blocks.shapes[slot] = {.inverse_mass = body.inverse_mass,
                                   .inverse_inertia = body.inverse_inertia};
            const Vec2 velocity = body.velocity + body.velocity_gain;
            blocks.motions[slot] = {velocity.x, velocity.y, body.spin + body.spin_gain};
        }
        const float range_px = stride_px(body) + grid.longest_reach_px() + 2;
        for_each_near(i, range_px, grid, environment, [&](BlockIndex block, std::size_t part) {
            if (!blocks.states[block].is_awake() && !yields(body)) return;
            if (body.is_piece && blocks.passes_pieces[block]) return;
            const auto key = static_cast<std::uint32_t>(0xC000'0000 | body.id << 16 | (part & 0xFF) << 8);
            const Tracked* bearer =
                blocks.states[block].bearer != 0 ? find(blocks.states[block].bearer) : nullptr;
            const bool may_brace = bearer == nullptr || bearer->body.inverse_mass == 0;
            meet_hull(blocks, block, tracked_[i].hulls[part],
                      {.surface = slot, .key = key, .material = body.material, .may_brace = may_brace},
                      contacts);
        });
    }
    add_supports(first_slot, environment, contacts);
}

void Coupling::add_supports(BlockIndex first_slot, Environment& environment,
                            std::vector<SurfaceContact>& contacts) const {
    if (contacts.empty()) return;
    enum class Visit : std::uint8_t { none, due, done };
    std::vector<Visit> visits(tracked_.size(), Visit::none);
    std::vector<std::size_t> island;
    const auto join = [&](std::size_t body) {
        if (visits[body] != Visit::none || !yields(tracked_[body].body)) return;
        visits[body] = Visit::due;
        island.push_back(body);
    };
    for (const SurfaceContact& contact : contacts) join(contact.surface - first_slot);
    // NOLINTNEXTLINE(modernize-loop-convert): the island grows in the loop.
    for (std::size_t next = 0; next < island.size(); ++next) {
        const std::size_t body = island[next];
        visits[body] = Visit::done;
        for (const Support& support : environment.supports_of(body)) {
            if (support.other && visits[*support.other] == Visit::done) continue;
            if (support.other) join(*support.other);
            contacts.push_back(
                {.surface = support.other ? static_cast<BlockIndex>(first_slot + *support.other) : fixed_slot,
                 .other = static_cast<BlockIndex>(first_slot + body),
                 .normal = support.normal,
                 .points = {support.point, support.point},
                 .gaps = {-slop_px, -slop_px},
                 .material = {support.friction},
                 .impulses = {{support.push, 0}, support.rub}});
        }
    }
}

void Coupling::find_bearers(Blocks& blocks, const Contacts& contacts, bool any_awake_is_borne) {
    if (contacts.with_bodies.empty() && !any_awake_is_borne &&
        std::ranges::none_of(contacts.with_sleepers(),
                             [&](Pair pair) { return blocks.states[pair.b].bearer != 0; }))
        return;
    footings_.assign(blocks.end(), {});
    // `push_y` is the impulse that the block got.
    const auto hold = [&](BlockIndex slot, float push_y, std::uint32_t bearer, float share) {
        const float lift = -push_y * blocks.states[slot].down();
        if (lift <= 0) return;
        Footing& footing = footings_[slot];
        footing.lift += lift;
        footing.borne_lift += lift * share;
        if (lift * share <= footing.strongest) return;
        footing.strongest = lift * share;
        footing.bearer = bearer;
    };
    for (const Batch& batch : contacts.pair_batches()) {
        for (std::size_t lane = 0; lane < batch_size; ++lane) {
            const float push = batch.points[0].impulse[lane] + batch.points[1].impulse[lane];
            const float push_y =
                push * batch.normal_y[lane] + batch.tangent.impulse[lane] * batch.normal_x[lane];
            const Block& a = blocks.states[batch.a[lane]];
            const Block& b = blocks.states[batch.b[lane]];
            hold(batch.a[lane], -push_y, b.bearer, b.borne_share);
            hold(batch.b[lane], push_y, a.bearer, a.borne_share);
        }
    }
    const auto push_y = [](const SurfaceContact& contact) {
        return contact.impulses.push() * contact.normal.y + contact.impulses.tangent * contact.normal.x;
    };
    for (const SurfaceContact& contact : contacts.with_ground) hold(contact.other, push_y(contact), 0, 0);
    for (const SurfaceContact& contact : contacts.with_bodies) {
        if (contact.other < blocks.end())
            hold(contact.other, push_y(contact), tracked_[contact.surface - blocks.end()].body.id, 1);
    }
    for (BlockIndex slot = 1; slot < blocks.end(); ++slot) {
        Block& block = blocks.states[slot];
        if (!block.is_awake()) continue;
        const Footing& footing = footings_[slot];
        // A load is not dropped at once when a seesaw sinks away under it, or it hops by a hair.
        constexpr float share_kept_aloft = 0.9F;
        block.borne_share =
            footing.lift > 0 ? footing.borne_lift / footing.lift : block.borne_share * share_kept_aloft;
        block.bearer = footing.lift > 0 ? footing.bearer : block.bearer;
        if (block.borne_share >= least_share) continue;
        block.bearer = 0;
        block.borne_share = 0;
    }
}

void Coupling::leave(Blocks& blocks, std::span<const SurfaceContact> contacts,
                     std::span<const Motion> moves) {
    const BlockIndex first_slot = blocks.end();
    for (const SurfaceContact& contact : contacts) {
        if (contact.other >= first_slot) continue;
        const CoupledBody& body = tracked_[contact.surface - first_slot].body;
        Reaction& reaction = reactions_[contact.surface - first_slot];
        const Block& block = blocks.states[contact.other];
        if (body.is_asleep && block.is_awake() && block.calm_ticks == 0 &&
            std::min(contact.gaps[0], contact.gaps[1]) < contact_margin_px)
            reaction.wakes = true;
        if (!yields(body)) continue;
        const auto add = [&](Vec2 point, Vec2 on_block) {
            reaction.impulse = reaction.impulse - on_block;
            reaction.angular_impulse -= cross(point - body.centre, on_block);
        };
        for (std::size_t i = 0; i < 2; ++i)
            add(contact.points[i], contact.normal * contact.impulses.points[i]);
        add(contact.points[contact.gaps[0] < contact.gaps[1] ? 0 : 1],
            Vec2{-contact.normal.y, contact.normal.x} * contact.impulses.tangent);
    }
    for (std::size_t i = 0; i < tracked_.size(); ++i) {
        const Motion& move = moves[first_slot + i];
        const Motion& motion = blocks.motions[first_slot + i];
        const Vec2 shift = Vec2{move.x - motion.x, move.y - motion.y} * step_seconds;
        const float turn = (move.spin - motion.spin) * step_seconds;
        // A block that is wedged under a lever asks for any distance, and nothing sweeps this move.
        const float distance = length(shift) + std::abs(turn) * extent_px(tracked_[i].body);
        const float share = longest_body_shift_px / std::max(distance, longest_body_shift_px);
        reactions_[i].shift = shift * share;
        reactions_[i].turn = turn * share;
    }
    blocks.places.resize(first_slot);
    blocks.shapes.resize(first_slot);
    blocks.motions.resize(first_slot);
}

const Coupling::Tracked* Coupling::find(std::uint32_t id) const {
    const auto found = std::ranges::lower_bound(tracked_, id, {}, [](const Tracked& t) { return t.body.id; });
    return found != tracked_.end() && found->body.id == id ? &*found : nullptr;
}

bool Coupling::is_carried(const Block& block) const {
    const Tracked* bearer = find(block.bearer);
    return bearer != nullptr && may_move(bearer->body);
}

bool Coupling::is_weighed(const Block& block) const {
    const Tracked* bearer = find(block.bearer);
    return bearer != nullptr && bearer->body.inverse_inertia > 0;
}

}  // namespace rubble::pile
