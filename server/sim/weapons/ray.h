#pragma once

#include <optional>
#include <string_view>

#include "common/world/pose.h"
#include "common/world/world.h"
#include "server/sim/characters/character.h"
#include "server/sim/entities/bodies.h"

namespace rubble {

struct RayContext {
    const Mask& blocked;
    const Bodies& bodies;
    std::span<const Character> characters;
};

/// The first thing on a line: a pixel of the static world, a seesaw or prop, or a character.
struct RayHit {
    /// How far along the line, from 0 to 1.
    float share = 0;
    Vec2 normal;
    std::optional<Pixel> pixel;
    const Body* body = nullptr;
};

/// Tests every pixel on the way, so nothing is too thin to hit. It passes through debris, and through the
/// character named `ignored`. Both ends must be finite.
std::optional<RayHit> cast_ray(const RayContext& context, Vec2 from, Vec2 to, std::string_view ignored = {});

/// The frontmost breakable tile whose shape holds a pixel.
std::optional<TileAddress> breakable_tile_at(const World& world, Pixel pixel);

}  // namespace rubble
