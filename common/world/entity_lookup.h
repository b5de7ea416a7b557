#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/world/view.h"
#include "common/world/world.h"

// What the level, and the edits since, say of an entity in a view.
namespace rubble {

/// Null for a plain box of the prop's `size`. A kind's shape is stretched to a `size` that is not 0. It must
/// not outlast the world.
std::shared_ptr<const BodyShape> shape_of(const PropView& prop, const World& world);

/// No part of the prop is further than this from its centre.
int radius_px_of(const PropView& prop, const World& world);

/// Empty for one that the rules made. It lasts as long as the world does.
const std::string& name_of(const PropView& prop, const World& world);
const std::string& name_of(const JointView& joint, const World& world);

/// Its attribute `name`, or else its player's name, which may be empty.
const std::string& name_of(const CharacterView& character, const View& view);

/// Its attribute `name`.
const std::string& name_of(const ZoneView& zone, const View& view);

/// "crate", "enemy", or the name of a user's kind.
const std::string& class_of(const PropView& prop, const Level& level);

std::string_view name_of(JointKind kind);

}  // namespace rubble
