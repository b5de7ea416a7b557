#pragma once

#include <functional>
#include <set>

#include "server/sim/characters/character.h"
#include "server/sim/props/props.h"

namespace rubble {

/// An entity of a user's kind that is within a pixel of a living player, or else of another prop.
struct Touch {
    EntityId id = 0;
    EntityId other = 0;
    std::string player;
    auto operator<=>(const Touch&) const = default;
};

/// All of this moment. `spend` is told the work as it is done, in a script's steps, and may throw.
std::set<Touch> find_touches(const Bodies& bodies, std::span<const Prop> props,
                             std::span<const Character> characters,
                             const std::function<void(std::int64_t)>& spend);

}  // namespace rubble
