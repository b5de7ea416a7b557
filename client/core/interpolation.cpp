#include "client/core/interpolation.h"

#include <algorithm>

#include "common/world/fields/kinds.h"

namespace rubble {
namespace {

/// Nothing carries a character this fast, so it was put there.
constexpr double teleport_px_per_tick = 40;

template <typename Entity>
bool slides(const Entity& /*from*/, const Entity& /*to*/, double /*reach_px*/) {
    return true;
}

bool slides(const CharacterView& from, const CharacterView& to, double reach_px) {
    return from.alive && to.alive && from.deaths == to.deaths && from.id == to.id &&
           length(to_vec(to.state.centre - from.state.centre)) <= reach_px;
}

bool slides(const NpcView& from, const NpcView& to, double reach_px) {
    return slides(static_cast<const CharacterView&>(from), static_cast<const CharacterView&>(to), reach_px);
}

/// Calls `move` for each body that is in both lists. They are usually in the same order.
template <typename Body>
void for_pairs(std::vector<Body>& from, const std::vector<Body>& to, auto number, auto move) {
    std::size_t hint = 0;
    for (std::size_t place = 0; place < from.size(); ++place) {
        std::size_t later = hint;
        while (later < to.size() && number(to[later], later) != number(from[place], place)) ++later;
        if (later == to.size()) continue;
        move(from[place], to[later]);
        hint = later + 1;
    }
}

void blend_blocks(BurstView& burst, const BurstView& later_burst, double fraction) {
    const auto part = [](BlockView block, std::size_t /*place*/) { return block.part; };
    for_pairs(burst.blocks, later_burst.blocks, part, [&](BlockView& block, BlockView later) {
        block.x += round_to_int((later.x - block.x) * fraction);
        block.y += round_to_int((later.y - block.y) * fraction);
        const int turned = round_to_int(wrap_steps(later.angle - block.angle, block_angle_steps) * fraction);
        block.angle = (block.angle + turned) & (block_angle_steps - 1);
    });
}

}  // namespace

View interpolate(const View& from, const View& to, double fraction) {
    View view = from;
    if (!(fraction > 0)) return view;
    fraction = std::min(fraction, 1.0);
    const double reach_px = teleport_px_per_tick * std::clamp<Tick>(to.tick - from.tick, 1, 4);
    for_each_kind([&]<typename Entity>(const Kind<Entity>& kind) {
        for_pairs(
            view.*kind.list, to.*kind.list, number_of<Entity>, [&](Entity& entity, const Entity& later) {
                if (!slides(entity, later, reach_px)) return;
                for (const ViewField<Entity>& field : kind.fields) {
                    if ((field.uses & field_use::blended) != 0)
                        field.set(entity,
                                  blend_steps(field.unit, field.get(entity), field.get(later), fraction));
                }
            });
    });
    for_pairs(view.bursts, to.bursts, number_of<BurstView>,
              [&](BurstView& burst, const BurstView& later) { blend_blocks(burst, later, fraction); });
    return view;
}

}  // namespace rubble
