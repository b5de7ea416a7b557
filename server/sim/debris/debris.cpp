#include "server/sim/debris/debris.h"

#include <algorithm>

#include "common/world/blocks.h"
#include "server/sim/debris/pile_environment.h"
#include "server/sim/terrain/ground.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {
namespace {

/// A block that is buried deeper than this is removed.
constexpr int deepest_rescue_px = 64;

/// The nearest of the block_angle_steps in a turn.
std::uint16_t angle_step_of(float radians) {
    const double steps = radians * (block_angle_steps / (2 * pi));
    return static_cast<std::int64_t>(steps + (steps < 0 ? -0.5 : 0.5)) & (block_angle_steps - 1);
}

/// Takes the blocks that have left the pile out of their bursts.
void forget_removed_blocks(Debris& debris) {
    for (Burst& burst : debris.bursts) {
        std::erase_if(burst.blocks, [&](PiledBlock block) {
            return debris.pile.blocks().states[block.slot].activity == pile::Activity::vacant;
        });
    }
}

/// Removes the blocks that are awake and for which `goes` is true.
template <typename Goes>
void remove_awake_blocks(Debris& debris, Goes goes) {
    const pile::Blocks& blocks = debris.pile.blocks();
    const std::size_t before = blocks.count();
    for (pile::BlockIndex slot = 1; slot < blocks.end(); ++slot) {
        if (blocks.states[slot].is_awake() && goes(slot)) debris.pile.remove(slot);
    }
    if (blocks.count() != before) forget_removed_blocks(debris);
}

/// False if it is buried too deep to free.
bool free_if_buried(pile::Pile& pile, pile::BlockIndex slot, const World& world) {
    const Pixel centre = pixel_at(pile.blocks().centre(slot));
    if (!world.blocked().at(centre)) return true;
    const Rect bounds =
        Rect{centre.x, centre.y, 1, 1}.grown(static_cast<int>(pile.blocks().states[slot].radius));
    // One that its neighbours have squeezed a hair into a wall stays on its side, however little room is
    // there.
    std::optional<Pixel> move = way_out(world, {centre.x, centre.y, 1, 1}, 1);
    if (!move) move = way_out(world, bounds, deepest_rescue_px);
    if (move) pile.shift(slot, to_vec(*move));
    return move.has_value();
}

/// A rigid seesaw feels the blocks' impulses. A kinematic one is told what lies on it.
void list_loads(const DebrisContext& context) {
    const pile::Blocks& blocks = context.debris.pile.blocks();
    for (Seesaw& seesaw : context.seesaws) seesaw.block_loads.clear();
    if (context.seesaws.empty()) return;
    for (pile::BlockIndex slot = 1; slot < blocks.end(); ++slot) {
        const pile::Block& block = blocks.states[slot];
        if (block.bearer == 0) continue;
        Seesaw* seesaw = find_component(context.seesaws, block.bearer);
        if (seesaw == nullptr || seesaw->body->GetType() == b2_dynamicBody) continue;
        seesaw->block_loads.push_back(
            {context.bodies.obstacle(seesaw->id).frame.to_local(blocks.centre(slot)),
             block.mass * block.borne_share / unit_area_px});
    }
}

/// Grains sink in any water, or they could never settle.
float density_of(const DebrisContext& context, const Burst& burst) {
    const Level& level = context.world.level();
    const MaterialId material = burst.is_loose ? burst.crumbs[0].deposit.material
                                : burst.tile_kind < level.tile_kinds.size()
                                    ? level.tile_kinds[burst.tile_kind].material
                                    : 0;
    float density = std::max(level.material(material).density, 0.01F);
    if (!burst.is_loose) return density;
    for (const ActiveZone& active : context.zones) density = std::max(density, 1.5F * active.zone->buoyancy);
    return density;
}

void add_blocks(const DebrisContext& context, Burst& burst, std::span<const BlockPlan> plans,
                const DebrisSettings& settings) {
    const float density = density_of(context, burst);
    burst.blocks.reserve(plans.size());
    for (const BlockPlan& plan : plans) {
        const pile::BlockIndex slot = context.debris.pile.add(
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
             .density = density});
        burst.blocks.push_back({slot, plan.part});
    }
}

void remove_first_blocks(pile::Pile& pile, Burst& burst, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) pile.remove(burst.blocks[i].slot);
    burst.blocks.erase(burst.blocks.begin(), burst.blocks.begin() + static_cast<std::ptrdiff_t>(count));
}

void remove_empty_bursts(Debris& debris) {
    std::erase_if(debris.bursts, [](const Burst& burst) { return burst.blocks.empty(); });
}

std::size_t excess_blocks(const DebrisContext& context) {
    const std::size_t blocks = context.debris.pile.blocks().count();
    return blocks - std::min<std::size_t>(blocks, context.settings.debris.max_blocks);
}

void remove_oldest(Debris& debris, std::size_t count) {
    for (Burst& burst : debris.bursts) {
        if (count == 0) break;
        const std::size_t taken = std::min(count, burst.blocks.size());
        remove_first_blocks(debris.pile, burst, taken);
        count -= taken;
    }
    remove_empty_bursts(debris);
}

}  // namespace

std::vector<BlockPlan> plan_blocks(const TileKind& tile, Pixel corner, const DebrisSettings& settings,
                                   Random& random) {
    std::vector<BlockPlan> plans;
    for (int part = 0; part < settings.blocks_per_side * settings.blocks_per_side; ++part) {
        const Rect box = part_box(tile, settings.blocks_per_side, part);
        if (!tile.opaque.any(box)) continue;
        const Vec2 size = to_vec({box.width, box.height});
        const auto sideways = static_cast<float>(random.real(-settings.impulse, settings.impulse));
        const auto spin = static_cast<float>(random.real(-settings.impulse, settings.impulse) *
                                             settings.spin * radians_per_degree);
        plans.push_back({static_cast<std::uint8_t>(part),
                         to_vec(corner + Pixel{box.x, box.y}) + size * 0.5F,
                         size,
                         {sideways, static_cast<float>(-settings.impulse)},
                         spin,
                         static_cast<float>(settings.bounce)});
    }
    return plans;
}

void add_burst(const DebrisContext& context, std::uint16_t layer, std::uint32_t tile_kind,
               std::span<const BlockPlan> plans, std::vector<Crumb> crumbs) {
    const bool is_loose =
        !crumbs.empty() && context.world.level().material(crumbs[0].deposit.material).is_loose;
    Burst burst{.layer = layer,
                .tile_kind = tile_kind,
                .born = context.tick,
                .crumbs = std::move(crumbs),
                .is_loose = is_loose};
    const DebrisSettings settings = settings_of(context, burst);
    if (plans.empty() || block_lifespan(settings) == 0) return;
    burst.id = context.ids.next_burst++;
    burst.gone_at = context.tick + block_lifespan(settings);
    add_blocks(context, burst, plans, settings);
    context.debris.bursts.push_back(std::move(burst));
    // The exact limit is applied once a step. This bounds the memory of a step that breaks a whole level.
    constexpr std::size_t slack_blocks = 20'000;
    if (excess_blocks(context) > slack_blocks) remove_oldest(context.debris, excess_blocks(context));
}

DebrisSettings settings_of(const DebrisContext& context, const Burst& burst) {
    const DebrisSettings& settings = debris_of(context.debris_by_kind, burst.tile_kind);
    return burst.is_loose ? grain_settings(settings) : settings;
}

void remove_blocks(Debris& debris, std::span<const pile::BlockIndex> slots) {
    if (slots.empty()) return;
    for (const pile::BlockIndex slot : slots) debris.pile.remove(slot);
    forget_removed_blocks(debris);
    remove_empty_bursts(debris);
}

void throw_debris(Debris& debris, const Blast& blast) {
    const pile::Blocks& blocks = debris.pile.blocks();
    for (pile::BlockIndex slot = 1; slot < blocks.end(); ++slot) {
        const float strength = blast.strength_at(blocks.centre(slot));
        if (strength > 0 && blocks.states[slot].activity != pile::Activity::vacant)
            debris.pile.add_velocity(slot, blast.push(blocks.centre(slot), strength));
    }
}

void step_debris(const DebrisContext& context) {
    pile::Pile& pile = context.debris.pile;
    if (pile.is_idle()) return;
    const PileBodies bodies(context.bodies, context.settings.physics.substeps);
    PileEnvironment environment(context.world, context.zones, context.field, bodies);
    if (!pile.step(environment)) return;
    bodies.apply(pile.reactions());
    const auto is_buried = [&](pile::BlockIndex slot) {
        return context.world.blocked().at(pixel_at(pile.blocks().centre(slot)));
    };
    if (is_out_of_bounds(context.world, pile.moved_extent().low) ||
        is_out_of_bounds(context.world, pile.moved_extent().high) ||
        std::ranges::any_of(pile.near_ground(), is_buried)) {
        remove_awake_blocks(context.debris, [&](pile::BlockIndex slot) {
            const bool lost = is_out_of_bounds(context.world, pile.blocks().centre(slot));
            context.blocks_lost += lost ? 1 : 0;
            return lost || !free_if_buried(pile, slot, context.world);
        });
    }
    list_loads(context);
}

void remove_expired_debris(Debris& debris, Tick tick) {
    for (Burst& burst : debris.bursts) {
        if (tick >= burst.gone_at) remove_first_blocks(debris.pile, burst, burst.blocks.size());
    }
    remove_empty_bursts(debris);
}

void wake_debris(Debris& debris, std::span<const Rect> edited) {
    std::vector<pile::Bounds> areas;
    areas.reserve(edited.size());
    for (const Rect rect : edited)
        areas.push_back({to_vec({rect.x, rect.y}), to_vec({rect.right(), rect.bottom()})});
    debris.pile.wake(areas);
}

void rescue_debris(const DebrisContext& context) {
    remove_awake_blocks(context.debris, [&](pile::BlockIndex slot) {
        return !free_if_buried(context.debris.pile, slot, context.world);
    });
    remove_oldest(context.debris, excess_blocks(context));
}

std::uint64_t hash_debris(const Debris& debris) {
    Hasher hasher;
    for (const Burst& burst : debris.bursts) hasher.add(burst.id);
    if (debris.pile.blocks().count() > 0) hasher.add(debris.pile.hash());
    return hasher.value();
}

void snapshot_debris(const Debris& debris, std::vector<BurstView>& views) {
    const pile::Blocks& piled = debris.pile.blocks();
    views.resize(debris.bursts.size());
    for (std::size_t i = 0; i < views.size(); ++i) {
        const Burst& burst = debris.bursts[i];
        std::vector<BlockView> blocks = std::move(views[i].blocks);
        blocks.clear();
        for (const PiledBlock block : burst.blocks) {
            const Pixel at = rounded(piled.centre(block.slot) * block_steps_per_px);
            blocks.push_back({at.x, at.y, angle_step_of(piled.states[block.slot].angle), block.part});
        }
        views[i] = {burst.id, burst.layer, burst.tile_kind, burst.born, std::move(blocks)};
    }
}

}  // namespace rubble
