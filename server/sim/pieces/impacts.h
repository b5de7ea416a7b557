#pragma once

#include "server/sim/characters/characters.h"
#include "server/sim/pieces/pieces.h"
#include "server/sim/props/props.h"

namespace rubble {

/// After each of the sub-steps, since what collides may have parted again by the last.
void note_piece_touches(Pieces& pieces, std::span<const Prop> props);

/// After the pieces have moved, and before the characters do: pieces hurt the characters and enemies that
/// they ran into, and their tiles take the force of a hard landing.
void resolve_piece_impacts(Pieces& pieces, const GroundContext& ground, const CharacterContext& characters,
                           const PropContext& props);

}  // namespace rubble
