#pragma once

#include <optional>

#include "server/sim/debris/debris.h"
#include "server/sim/terrain/piece_motion.h"

namespace rubble {

/// Turns a tile that has just broken into blocks. Those of a piece's tile start where it was, and move with
/// it.
void burst_tile(const DebrisContext& context, const PieceTile& tile,
                const std::optional<PieceMotion>& motion);

/// Turns a piece's terrain into crumbs of about the same area.
void burst_terrain(const DebrisContext& context, const Piece& piece, const PieceMotion& motion);

}  // namespace rubble
