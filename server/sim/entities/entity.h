#pragma once

#include <algorithm>
#include <cstdint>

#include "common/world/pose.h"

namespace rubble {

/// Everything that exists has one. Ids rise with each creation and are never used again, so an array of
/// components in order of creation is sorted by them.
enum class EntityKey : std::uint32_t { none };

/// A match's counters. Besides its id, an entity may have a number in one of the series that users see.
struct Ids {
    EntityKey create() { return EntityKey{++entities}; }

    std::uint32_t entities = 0;
    EntityId next_body = 1;
    std::uint32_t next_projectile = 1;
    std::uint32_t next_burst = 1;
};

/// Where an entity's component is, or belongs, in an array in order of creation.
template <typename Components>
auto component_position(Components& components, EntityKey entity) {
    return std::partition_point(components.begin(), components.end(),
                                [&](const auto& component) { return component.entity < entity; });
}

/// Null if the entity has none.
template <typename Components>
auto* find_component(Components& components, EntityKey entity) {
    const auto found = component_position(components, entity);
    return found != components.end() && found->entity == entity ? &*found : nullptr;
}

}  // namespace rubble
