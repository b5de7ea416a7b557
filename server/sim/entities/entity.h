#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>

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
    auto first = components.begin();
    auto last = components.end();
    if (first == last || id <= first->id) return first;
    const EntityId last_id = std::prev(last)->id;
    if (id > last_id) return last;
    // Entities tend to be made in even runs, so a guess by proportion is often right.
    const auto guess = first + (last - first - 1) * std::int64_t{id - first->id} / (last_id - first->id);
    if (guess->id == id) return guess;
    (guess->id < id ? first : last) = guess;
    return std::partition_point(first, last, [&](const auto& component) { return component.id < id; });
}

/// Null if the entity has none.
template <typename Components>
auto* find_component(Components& components, EntityId id) {
    const auto found = component_position(components, id);
    return found != components.end() && found->id == id ? &*found : nullptr;
}

}  // namespace rubble
