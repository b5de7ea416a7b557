#pragma once

#include <map>

#include "common/world/world.h"

namespace rubble {

/// Carves that the server has yet to confirm, laid over a world so that they can be lifted off again.
class CarveOverlay {
public:
    /// Returns a rectangle that holds all that changed.
    Rect lay(const Edit& carve, World& world);
    /// The world must have had no other change since the first was laid.
    void lift(World& world);

private:
    std::map<std::size_t, Chunk> covered_;
};

}  // namespace rubble
