#pragma once

#include <algorithm>
#include <cstdint>

#include "common/world/pose.h"

namespace rubble {

/// A match's counters. Characters, props, pieces, joints and projectiles share one series of ids, which rise
/// and are never used again, so components in order of creation are sorted by id. The first ids belong to the
/// level's seesaws, which keep them from round to round. Bursts of debris are not entities.
struct Ids {
    EntityId create() { return next_entity++; }

    EntityId next_entity = 1;
    std::uint32_t next_burst = 1;
};

/// Where an entity's component is, or belongs, in an array in order of creation.
template <typename Components>
auto component_position(Components& components, EntityId id) {
    return std::partition_point(components.begin(), components.end(),
                                [&](const auto& component) { return component.id < id; });
}

/// Null if the entity has none.
template <typename Components>
auto* find_component(Components& components, EntityId id) {
    const auto found = component_position(components, id);
    return found != components.end() && found->id == id ? &*found : nullptr;
}

}  // namespace rubble
