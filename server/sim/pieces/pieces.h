#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "server/sim/pieces/piece_body.h"
#include "server/sim/pieces/supports.h"
#include "server/sim/terrain/ground.h"

namespace rubble {

struct Pieces {
    /// By rising id.
    std::vector<PieceBody> bodies;
    /// With terrain.collapse, from when the round's ground first settles.
    std::unique_ptr<Supports> supports;
};

struct PieceContext {
    const TerrainSettings& settings;
    Pieces& pieces;
    Bodies& bodies;
    Ids& ids;
    GroundContext ground;
    /// Makes the debris of a piece's terrain.
    std::function<void(const Piece&, const PieceMotion&)> on_crumbled;
    /// For a piece that has just come loose, or lost a tile.
    std::function<void(std::span<const Obstacle>)> on_undermined;

    const World& world() const { return ground.ground.world; }
};

/// After edits: lifts out what they cut loose, splits the pieces that they cut, and crumbles those that are
/// too small or too many. Says whether any piece changed.
bool settle_pieces(const PieceContext& context);

/// Before Box2D's step.
void prepare_pieces(Pieces& pieces);
/// After it: reads where the pieces are, and removes those that left the world.
void sync_pieces(const PieceContext& context);

/// Reads its pose from Box2D and moves its shape there, or removes it if it has left the world.
void place_piece(const PieceContext& context, PieceBody& piece);

/// Removes it from the world and the table of bodies. It stays in the list, with no shape, until
/// drop_removed().
void remove_piece(const PieceContext& context, PieceBody& piece);
/// The same, by another edit that takes it away.
void remove_piece(const PieceContext& context, PieceBody& piece, const Edit& edit);
/// The same, and it becomes debris.
void crumble_piece(const PieceContext& context, PieceBody& piece);

void drop_removed(Pieces& pieces);

/// 0 without pieces.
std::uint64_t hash_pieces(const Pieces& pieces, const World& world);

}  // namespace rubble
