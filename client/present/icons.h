#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "client/paint/surface.h"
#include "common/world/level.h"
#include "common/world/weapon.h"

// The stock display's own pictures. They are numbered far beyond any level's, and named as "@pause" is.
namespace rubble {

inline constexpr std::uint32_t first_icon = 1 << 24;

/// "@game" is the level's own icon.
std::optional<Sprite> icon_named(std::string_view name, const Level& level);
/// For a weapon that has no art of its own.
std::string icon_name_of(const Weapon& weapon);
/// None unless the number is an icon's. At a `share` of 1 it has the size of its sprite.
std::optional<Surface> paint_icon(std::uint32_t picture, float share = 1);

}  // namespace rubble
