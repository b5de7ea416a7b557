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
    /// Leaves the bodies that moved in this step to meet_moving_bodies().
    bool skips_moving = false;
    /// Meets characters and bodies as they were this many ticks ago. The ground is always the present one.
    int lag = 0;
};

/// The first thing on a line: a pixel of the static world, a seesaw, prop or piece, or a character.
struct RayHit {
    /// How far along the line, from 0 to 1.
    float share = 0;
    Vec2 normal;
    std::optional<Pixel> pixel;
    const Body* body = nullptr;
    /// How far the body took the line's start with it.
    Vec2 carried;
    /// Of a piece: the pixel that it met, at the piece's home.
    std::optional<Pixel> piece_pixel;
};

/// Tests every pixel on the way, so nothing is too thin to hit. It passes through debris, and through the
/// character `ignored` and its mount. Both ends must be finite.
std::optional<RayHit> cast_ray(const RayContext& context, Vec2 from, Vec2 to, EntityId ignored = 0);
/// The body that a character is seated on, or 0.
EntityId mount_of(std::span<const Character> characters, EntityId id);

/// The first moving body that a point meets on its way through this step. The line is judged as each body
/// sees it, from `from + carried` to `to`, so that a body cannot sweep over a slow point.
std::optional<RayHit> meet_moving_bodies(const Bodies& bodies, Vec2 from, Vec2 to,
                                         const Body* ignored = nullptr);

/// Standing or fallen ground, other than the piece `spared`.
bool has_ground_between(const Mask& blocked, const Bodies& bodies, Vec2 from, Vec2 to, EntityId spared);

/// In any body that stops a shot, other than a character.
bool is_in_a_body(const Bodies& bodies, Vec2 point);

/// The frontmost breakable tile whose shape holds a pixel.
std::optional<TileAddress> breakable_tile_at(const World& world, Pixel pixel);

}  // namespace rubble
