#include "server/sim/debris/debris.h"

#include <utility>

#include "common/world/blocks.h"
#include "server/sim/debris/light_step.h"
#include "server/sim/debris/piled_blocks.h"
#include "server/sim/terrain/ground.h"

namespace rubble {
namespace {

/// Destroys the rigid blocks of a burst for which `goes` is true.
template <typename Goes>
void remove_rigid_blocks(const DebrisContext& context, Burst& burst, Goes goes) {
    for (RigidBlock& block : burst.rigid) {
        if (!goes(block)) continue;
        context.bodies.remove(block.entity);
        block.body = nullptr;
    }
    context.debris.rigid_count -=
        std::erase_if(burst.rigid, [](const RigidBlock& block) { return block.body == nullptr; });
}

/// Removes the light blocks that are marked to go, and the bursts that this leaves empty.
void sweep_up(Debris& debris) {
    if (debris.light.any_doomed()) {
        std::size_t first = 0;
        for (Burst& burst : debris.bursts) {
            const std::size_t doomed = debris.light.count_doomed(first, burst.light_count);
            first += burst.light_count;
            burst.light_count -= doomed;
        }
        debris.light.remove_doomed();
    }
    std::erase_if(debris.bursts, [](const Burst& burst) {
        return burst.piled.empty() && burst.rigid.empty() && burst.light_count == 0;
    });
}

std::size_t excess_blocks(const DebrisContext& context) {
    const Debris& debris = context.debris;
    const std::size_t blocks = debris.rigid_count + debris.own_count();
    return blocks - std::min<std::size_t>(blocks, context.settings.debris.max_blocks);
}

void remove_oldest(const DebrisContext& context, std::size_t count) {
    std::size_t light = 0;
    for (Burst& burst : context.debris.bursts) {
        if (count == 0) break;
        const std::size_t piled = std::min(count, burst.piled.size());
        remove_piled_blocks(context.debris.pile, burst, piled);
        count -= piled;
        remove_rigid_blocks(context, burst, [&](const RigidBlock&) { return count > 0 && count-- > 0; });
        const std::size_t taken = std::min(count, burst.light_count);
        light += taken;
        count -= taken;
    }
    context.debris.light.doom(0, light);
    sweep_up(context.debris);
}

}  // namespace

void add_burst(const DebrisContext& context, std::uint16_t layer, std::uint32_t tile_kind,
               std::span<const BlockPlan> plans) {
    const DebrisSettings& settings =
        context.debris_by_kind[std::min<std::size_t>(tile_kind, context.debris_by_kind.size() - 1)];
    if (plans.empty() || block_lifespan(settings) == 0) return;

    Debris& debris = context.debris;
    Burst burst{context.ids.create(),
                context.ids.next_burst++,
                layer,
                tile_kind,
                context.tick,
                context.tick + block_lifespan(settings)};
    if (context.settings.debris.solver == DebrisSolver::pile) {
        add_piled_blocks(context, burst, plans, settings);
    } else if (debris.rigid_count + plans.size() <= static_cast<std::size_t>(settings.rigid_budget)) {
        for (const BlockPlan& plan : plans)
            burst.rigid.push_back(make_rigid_block(context.bodies, context.ids.create(), plan, settings));
        debris.rigid_count += plans.size();
    } else {
        const auto gravity = static_cast<float>(context.settings.physics.gravity * settings.gravity_scale);
        for (const BlockPlan& plan : plans) debris.light.add(plan, gravity);
        burst.light_count = plans.size();
    }
    debris.bursts.push_back(std::move(burst));
    // The exact limit is applied once a step. This bounds the memory of a step that breaks a whole level.
    constexpr std::size_t slack_blocks = 20'000;
    if (excess_blocks(context) > slack_blocks) remove_oldest(context, excess_blocks(context));
}

void throw_debris(const DebrisContext& context, const Blast& blast) {
    if (context.settings.debris.solver == DebrisSolver::pile)
        return throw_piled_blocks(context.debris.pile, blast);
    context.debris.light.throw_by(blast);
    for (b2Body* body : bodies_in(context.bodies.physics(), blast.bounds())) {
        const Vec2 centre = to_px(body->GetPosition());
        if (is_a(*body, category::block)) add_velocity(*body, blast.push(centre, blast.strength_at(centre)));
    }
}

void prepare_debris(const DebrisContext& context) {
    if (context.settings.debris.solver == DebrisSolver::pile) return step_pile(context);
    for (Burst& burst : context.debris.bursts) {
        for (RigidBlock& block : burst.rigid) prepare_block(block, context.colliders);
    }
}

void step_debris(const DebrisContext& context) {
    Debris& debris = context.debris;
    if (context.settings.debris.solver == DebrisSolver::tiers)
        context.blocks_lost += step_light_blocks(context);
    std::size_t first_light = 0;
    for (Burst& burst : debris.bursts) {
        const bool expired = context.tick >= burst.gone_at;
        if (expired) remove_piled_blocks(debris.pile, burst, burst.piled.size());
        if (expired) debris.light.doom(first_light, burst.light_count);
        first_light += burst.light_count;
        remove_rigid_blocks(context, burst, [&](RigidBlock& block) {
            if (expired) return true;
            sync_block(block, context.world.blocked());
            const bool lost = is_out_of_bounds(context.world, to_px(block.body->GetPosition()));
            context.blocks_lost += lost ? 1 : 0;
            return lost || !free_if_buried(block, context.world);
        });
    }
    sweep_up(debris);
}

void wake_debris(Debris& debris, std::span<const Rect> edited) {
    for (const Rect rect : edited) {
        debris.light.wake(rect);
        debris.pile.wake({to_vec({rect.x, rect.y}), to_vec({rect.right(), rect.bottom()})});
    }
}

void settle_debris(const DebrisContext& context) {
    for (Burst& burst : context.debris.bursts) {
        remove_rigid_blocks(context, burst,
                            [&](const RigidBlock& block) { return !free_if_buried(block, context.world); });
    }
    free_buried_light_blocks(context);
    free_buried_piled_blocks(context);
    sweep_up(context.debris);
    remove_oldest(context, excess_blocks(context));
}

std::uint64_t hash_debris(const Debris& debris) {
    Hasher hasher;
    for (const Burst& burst : debris.bursts) {
        hasher.add(burst.id, burst.light_count);
        for (const RigidBlock& block : burst.rigid) hash_body(hasher, *block.body);
    }
    debris.light.hash(hasher);
    if (debris.pile.blocks().count() > 0) hasher.add(debris.pile.hash());
    return hasher.value();
}

void snapshot_debris(const Debris& debris, std::vector<BurstView>& views) {
    const auto block_view = [](std::uint8_t part, Vec2 centre, float radians) {
        const Pixel at = rounded(centre * block_steps_per_px);
        return BlockView{at.x, at.y, angle_step_of(radians), part};
    };
    const LightBlocks& light = debris.light;
    const pile::Blocks& piled = debris.pile.blocks();
    views.resize(debris.bursts.size());
    std::size_t next_light = 0;
    for (std::size_t i = 0; i < views.size(); ++i) {
        const Burst& burst = debris.bursts[i];
        std::vector<BlockView> blocks = std::move(views[i].blocks);
        blocks.clear();
        for (const PiledBlock block : burst.piled)
            blocks.push_back(
                block_view(block.part, piled.centre(block.slot), piled.states[block.slot].angle));
        for (const RigidBlock& block : burst.rigid) {
            blocks.push_back(
                block_view(block.part, to_px(block.body->GetPosition()), block.body->GetAngle()));
        }
        for (const std::size_t end = next_light + burst.light_count; next_light < end; ++next_light) {
            blocks.push_back(
                block_view(light.part[next_light], light.centre(next_light), light.angle[next_light]));
        }
        views[i] = {burst.id, burst.layer, burst.tile_kind, burst.born, std::move(blocks)};
    }
}

}  // namespace rubble
