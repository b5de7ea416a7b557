#pragma once

#include "server/content/level/level_draft.h"

// Zones, whether a map draws them as objects or as a layer of ladders or water.
namespace rubble {

constexpr bool makes_zones(Decor decor) {
    return decor == Decor::ladder || decor == Decor::water;
}

/// Its `properties` change what a ladder or water is by default.
Zone zone_of(Decor decor, std::string name, Polygon outline, const Attributes& properties);

/// Covers the set cells of a ladder or water layer with few rectangles, and makes each a zone.
void add_layer_zones(LevelDraft& draft, const Layer& layer, const Mask& cells, const Attributes& properties);

/// Moves those zones to the level, but for any that meets one of the same effect that was drawn as an object.
void settle_layer_zones(LevelDraft& draft);

}  // namespace rubble
