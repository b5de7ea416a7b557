#pragma once

#include <optional>
#include <string_view>

#include "common/world/pose.h"
#include "common/world/world.h"

namespace rubble {

struct Stage;
struct Character;

/// The first thing on a line: a pixel of the static world, a seesaw or prop, or a character.
struct RayHit {
    /// How far along the line, from 0 to 1.
    float share = 0;
    Vec2 normal;
    std::optional<Pixel> pixel;
    BodyId body = 0;
    Character* character = nullptr;
};

/// Tests every pixel on the way, so nothing is too thin to hit. It passes through debris, and through the
/// character named `ignored`. Both ends must be finite.
std::optional<RayHit> cast_ray(Stage& stage, Vec2 from, Vec2 to, std::string_view ignored = {});

/// The frontmost breakable tile whose shape holds a pixel.
std::optional<TileAddress> breakable_tile_at(const World& world, Pixel pixel);

}  // namespace rubble
