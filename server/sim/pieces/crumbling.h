#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "server/sim/debris/debris.h"
#include "server/sim/terrain/piece_motion.h"

namespace rubble {

/// Turns a tile that has just broken into blocks. Those of a piece's tile start where it was, and move with
/// it.
void burst_tile(const DebrisContext& context, const PieceTile& tile,
                const std::optional<PieceMotion>& motion);

/// Some of the terrain of the ground or of a piece, which is all loose or all firm.
struct CrumblingTerrain {
    const Mask& pixels;
    /// All of it, with its paint.
    const Mask& terrain;
    const Paint& paint;
    bool is_loose = false;
};

/// Turns it into crumbs of about the same area. `push` gives a crumb more speed, by its part.
void burst_crumbs(const DebrisContext& context, const CrumblingTerrain& crumbling, const PieceMotion& motion,
                  const std::function<Vec2(int)>& push = {});

/// For crumbs that are known only from a view: what the ground has where they came from.
std::vector<Crumb> guess_crumbs(const DebrisContext& context, const BurstView& burst);

/// Turns a piece's terrain into crumbs of about the same area.
void burst_terrain(const DebrisContext& context, const Piece& piece, const PieceMotion& motion);

/// Lets pieces pass through the blocks that are up to a tile's height under these. They fill as much room
/// as the tiles that they were, so a wall would otherwise stand on the debris of its own bottom row.
void crush_blocks_under(const DebrisContext& context, std::span<const Obstacle> pieces);

}  // namespace rubble
