#include "server/sim/debris/piled_blocks.h"

#include <cmath>

#include "server/sim/debris/pile_surroundings.h"
#include "server/sim/terrain/ground.h"

namespace rubble {
namespace {

/// Removes the blocks that are awake and for which `goes` is true.
template <typename Goes>
void remove_awake_blocks(Debris& debris, Goes goes) {
    const pile::Blocks& blocks = debris.pile.blocks();
    const std::size_t before = blocks.count();
    for (pile::Slot slot = 1; slot < blocks.end(); ++slot) {
        if (blocks.states[slot].is_awake() && goes(slot)) debris.pile.remove(slot);
    }
    if (blocks.count() == before) return;
    for (Burst& burst : debris.bursts) {
        std::erase_if(burst.piled, [&](PiledBlock block) {
            return blocks.states[block.slot].activity == pile::Activity::vacant;
        });
    }
}

/// False if it is buried too deep to free.
bool free_if_buried(pile::Pile& pile, pile::Slot slot, const World& world) {
    const Pixel centre = pixel_at(pile.blocks().centre(slot));
    if (!world.blocked().at(centre)) return true;
    const Rect bounds =
        Rect{centre.x, centre.y, 1, 1}.grown(static_cast<int>(pile.blocks().states[slot].radius));
    const std::optional<Pixel> move = way_out(world, bounds, deepest_rescue_px);
    if (move) pile.shift(slot, to_vec(*move));
    return move.has_value();
}

/// A rigid seesaw feels the blocks' impulses. A kinematic one is told what lies on it.
void list_loads(const DebrisContext& context) {
    const pile::Blocks& blocks = context.debris.pile.blocks();
    for (Seesaw& seesaw : context.seesaws) seesaw.light_loads.clear();
    if (context.seesaws.empty()) return;
    for (pile::Slot slot = 1; slot < blocks.end(); ++slot) {
        const pile::Block& block = blocks.states[slot];
        if (block.bearer == 0) continue;
        Seesaw* seesaw = find_component(context.seesaws, EntityKey{block.bearer});
        if (seesaw == nullptr || seesaw->body->GetType() == b2_dynamicBody) continue;
        seesaw->light_loads.push_back(
            {context.bodies.obstacle(seesaw->id).frame.to_local(blocks.centre(slot)),
             block.mass * block.borne_share / unit_area_px});
    }
}

}  // namespace

void add_piled_blocks(const DebrisContext& context, Burst& burst, std::span<const BlockPlan> plans,
                      const DebrisSettings& settings) {
    const Level& level = context.world.level();
    const MaterialId material =
        burst.tile_kind < level.tile_kinds.size() ? level.tile_kinds[burst.tile_kind].material : 0;
    burst.piled.reserve(plans.size());
    for (const BlockPlan& plan : plans) {
        const pile::Slot slot = context.debris.pile.add(
            {.centre = plan.centre,
             .size = plan.size,
             .velocity_px_per_s = plan.velocity_px_per_s,
             .spin_rad_per_s = plan.spin_rad_per_s,
             .gravity_px_per_s2 =
                 static_cast<float>(context.settings.physics.gravity * settings.gravity_scale),
             .bounce = plan.bounce,
             // The tiles of one blast would get in each other's way as much as the blocks of one tile.
             .burst = context.tick,
             .one_way = settings.one_way,
             .angle = to_radians(wrap_degrees(to_degrees(plan.angle_rad))),
             .density = std::max(level.material(material).density, 0.01F)});
        burst.piled.push_back({slot, plan.part});
    }
}

void remove_piled_blocks(pile::Pile& pile, Burst& burst, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) pile.remove(burst.piled[i].slot);
    burst.piled.erase(burst.piled.begin(), burst.piled.begin() + static_cast<std::ptrdiff_t>(count));
}

void throw_piled_blocks(pile::Pile& pile, const Blast& blast) {
    const pile::Blocks& blocks = pile.blocks();
    for (pile::Slot slot = 1; slot < blocks.end(); ++slot) {
        const float strength = blast.strength_at(blocks.centre(slot));
        if (strength > 0 && blocks.states[slot].activity != pile::Activity::vacant)
            pile.add_velocity(slot, blast.push(blocks.centre(slot), strength));
    }
}

void step_pile(const DebrisContext& context) {
    pile::Pile& pile = context.debris.pile;
    if (pile.is_idle()) return;
    const PileBodies bodies(context.bodies, context.settings.physics.substeps);
    PileSurroundings surroundings(context.world, context.field, bodies);
    if (!pile.step(surroundings)) return;
    bodies.apply(pile.reactions());
    remove_awake_blocks(context.debris, [&](pile::Slot slot) {
        const bool lost = is_out_of_bounds(context.world, pile.blocks().centre(slot));
        context.blocks_lost += lost ? 1 : 0;
        return lost || !free_if_buried(pile, slot, context.world);
    });
    list_loads(context);
}

void free_buried_piled_blocks(const DebrisContext& context) {
    remove_awake_blocks(context.debris, [&](pile::Slot slot) {
        return !free_if_buried(context.debris.pile, slot, context.world);
    });
}

}  // namespace rubble
