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

/// Lets pieces pass through the blocks that are up to a tile's height under this one. They fill as much room
/// as the tiles that they were, so a wall would otherwise stand on the debris of its own bottom row.
void crush_blocks_under(const DebrisContext& context, const Obstacle& piece);

}  // namespace rubble
