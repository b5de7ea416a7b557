#include "server/sim/debris/debris.h"

#include <utility>

#include "common/world/blocks.h"
#include "server/sim/debris/light_step.h"
#include "server/sim/stage.h"

namespace rubble {
namespace {

/// Destroys the rigid blocks of a burst for which `goes` is true.
template <typename Goes>
void remove_rigid_blocks(Arena& arena, Burst& burst, Goes goes) {
    for (RigidBlock& block : burst.rigid) {
        if (goes(block)) arena.physics->DestroyBody(std::exchange(block.body, nullptr));
    }
    arena.debris.rigid_count -=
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
    std::erase_if(debris.bursts,
                  [](const Burst& burst) { return burst.rigid.empty() && burst.light_count == 0; });
}

std::size_t excess_blocks(const Stage& stage) {
    const Debris& debris = stage.arena->debris;
    const std::size_t blocks = debris.rigid_count + debris.light.size();
    return blocks - std::min<std::size_t>(blocks, stage.settings().debris.max_blocks);
}

void remove_oldest(Arena& arena, std::size_t count) {
    std::size_t light = 0;
    for (Burst& burst : arena.debris.bursts) {
        if (count == 0) break;
        remove_rigid_blocks(arena, burst, [&](const RigidBlock&) { return count > 0 && count-- > 0; });
        const std::size_t taken = std::min(count, burst.light_count);
        light += taken;
        count -= taken;
    }
    arena.debris.light.doom(0, light);
    sweep_up(arena.debris);
}

}  // namespace

void make_burst(Stage& stage, TileAddress address) {
    const Layer& layer = stage.level().layers[address.layer];
    const std::uint32_t kind = layer.cells[layer.cell_index(address.cell)] - 1;
    const DebrisSettings& settings = stage.debris_by_kind[kind];
    const std::vector<BlockPlan> plans =
        plan_blocks(stage.level().tile_kinds[kind], stage.level().cell_corner(layer, address.cell), settings,
                    stage.random);
    if (plans.empty() || block_lifespan(settings) == 0) return;

    Arena& arena = *stage.arena;
    Debris& debris = arena.debris;
    Burst burst{stage.next_burst_id++, address.layer, kind, stage.tick,
                stage.tick + block_lifespan(settings)};
    if (debris.rigid_count + plans.size() <= static_cast<std::size_t>(settings.rigid_budget)) {
        for (const BlockPlan& plan : plans)
            burst.rigid.push_back(make_rigid_block(*arena.physics, plan, settings));
        debris.rigid_count += plans.size();
    } else {
        const auto gravity = static_cast<float>(stage.settings().physics.gravity * settings.gravity_scale);
        for (const BlockPlan& plan : plans) debris.light.add(plan, gravity);
        burst.light_count = plans.size();
    }
    debris.bursts.push_back(std::move(burst));
    // The exact limit is applied once a step. This bounds the memory of a step that breaks a whole level.
    constexpr std::size_t slack_blocks = 20'000;
    if (excess_blocks(stage) > slack_blocks) remove_oldest(arena, excess_blocks(stage));
}

void throw_debris(Stage& stage, const Blast& blast) {
    stage.arena->debris.light.throw_by(blast);
    for (b2Body* body : bodies_in(*stage.arena->physics, blast.bounds())) {
        const Vec2 centre = to_px(body->GetPosition());
        if (is_a(*body, category::block)) add_velocity(*body, blast.push(centre, blast.strength_at(centre)));
    }
}

void prepare_rigid_blocks(Stage& stage) {
    for (Burst& burst : stage.arena->debris.bursts) {
        for (RigidBlock& block : burst.rigid) prepare_block(block, stage.arena->colliders);
    }
}

void step_debris(Stage& stage) {
    Arena& arena = *stage.arena;
    Debris& debris = arena.debris;
    stage.blocks_lost += step_light_blocks(stage);
    std::size_t first_light = 0;
    for (Burst& burst : debris.bursts) {
        const bool expired = stage.tick >= burst.gone_at;
        if (expired) debris.light.doom(first_light, burst.light_count);
        first_light += burst.light_count;
        remove_rigid_blocks(arena, burst, [&](RigidBlock& block) {
            if (expired) return true;
            follow_block(block, stage.world.blocked());
            const bool lost = is_out_of_bounds(stage.world, to_px(block.body->GetPosition()));
            stage.blocks_lost += lost ? 1 : 0;
            return lost || !free_if_buried(block, stage.world);
        });
    }
    sweep_up(debris);
}

void settle_debris(Stage& stage) {
    Arena& arena = *stage.arena;
    for (Burst& burst : arena.debris.bursts) {
        remove_rigid_blocks(arena, burst,
                            [&](const RigidBlock& block) { return !free_if_buried(block, stage.world); });
    }
    free_buried_light_blocks(stage);
    sweep_up(arena.debris);
    remove_oldest(arena, excess_blocks(stage));
}

std::uint64_t hash_debris(const Stage& stage) {
    Hasher hasher;
    for (const Burst& burst : stage.arena->debris.bursts) {
        hasher.add(burst.id, burst.light_count);
        for (const RigidBlock& block : burst.rigid) hash_body(hasher, *block.body);
    }
    stage.arena->debris.light.hash(hasher);
    return hasher.value();
}

void show_debris(const Stage& stage, std::vector<BurstView>& views) {
    const auto block_view = [](std::uint8_t part, Vec2 centre, float radians) {
        const Pixel at = rounded(centre * block_steps_per_px);
        return BlockView{at.x, at.y, angle_step_of(radians), part};
    };
    const Debris& debris = stage.arena->debris;
    const LightBlocks& light = debris.light;
    views.resize(debris.bursts.size());
    std::size_t next_light = 0;
    for (std::size_t i = 0; i < views.size(); ++i) {
        const Burst& burst = debris.bursts[i];
        std::vector<BlockView> blocks = std::move(views[i].blocks);
        blocks.clear();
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
