#pragma once

#include <span>

#include "server/sim/debris/debris.h"

// The debris of the pile solver.
namespace rubble {

void add_piled_blocks(const DebrisContext& context, Burst& burst, std::span<const BlockPlan> plans,
                      const DebrisSettings& settings);
/// Removes the first `count` of a burst's blocks.
void remove_piled_blocks(pile::Pile& pile, Burst& burst, std::size_t count);
void throw_piled_blocks(pile::Pile& pile, const Blast& blast);

/// Before Box2D's step, whose bodies get the blocks' forces.
void step_pile(const DebrisContext& context);
/// Frees the blocks that are in the ground, or removes them.
void free_buried_piled_blocks(const DebrisContext& context);

}  // namespace rubble
