#pragma once

#include "server/sim/characters/character.h"
#include "server/sim/props/props.h"

// What the rules can do with a prop. Each gives false, and changes nothing, if it cannot be done.
namespace rubble {

/// Puts its centre somewhere, at rest unless it is kinematic. It is detached first.
bool move_prop(const PropContext& context, Prop& prop, Vec2 centre);

/// Turns it about its centre at once, and leaves its speed. Not for one that is attached.
bool set_prop_angle(const PropContext& context, Prop& prop, double degrees);

/// Not for one that is static or attached. Speeds are held to what Box2D can do.
bool set_prop_velocity(Prop& prop, Vec2 px_per_s, double spin_deg_per_s);

/// From now on it keeps `offset` from the centre of a living character, or in the frame of a seesaw, piece or
/// prop, and is not solid. It cannot hang from itself, however indirectly.
bool attach_prop(const PropContext& context, std::span<const Character> characters, Prop& prop,
                 EntityId holder, Vec2 offset);
/// Leaves it where it is, at rest. A dynamic one that is in or beyond a wall comes back to its holder's side.
bool detach_prop(const PropContext& context, Prop& prop);

/// Moves what is attached to where its holder is, and detaches what has lost its holder.
void sync_attachments(const PropContext& context, std::span<const Character> characters);

}  // namespace rubble
