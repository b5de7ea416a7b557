#include "server/sim/pieces/pieces.h"

#include <cmath>
#include <utility>

namespace rubble {
namespace {

/// Puts back a piece that a hard squeeze has just driven into the ground.
void undo_sinking(const Mask& blocked, const PieceBody& piece) {
    b2Body& body = *piece.body;
    if (piece.footing.differs_from(body) &&
        is_deep_in(blocked, to_px(body.GetWorldPoint(to_metres(piece.core)))) &&
        !is_deep_in(blocked, piece.earlier.frame.to_world(piece.core)))
        put_back(body, piece.footing);
}

}  // namespace

void prepare_pieces(Pieces& pieces) {
    for (PieceBody& piece : pieces.bodies) {
        piece.earlier = piece.motion();
        piece.footing = BodySnapshot::of(*piece.body);
    }
}

void sync_pieces(const PieceContext& context) {
    for (PieceBody& piece : context.pieces.bodies) {
        undo_sinking(context.world().blocked(), piece);
        place_piece(context, piece);
    }
    drop_removed(context.pieces);
}

void place_piece(const PieceContext& context, PieceBody& piece) {
    const Pose pose = pose_of(*piece.body);
    if (std::exchange(piece.pose, pose) == pose) return;
    Obstacle placed = place_obstacle(pose, piece.shape);
    if (!within_reach(pose.position()) || is_out_of_bounds(context.world(), to_vec({0, placed.bounds.y})))
        return remove_piece(context, piece);
    context.bodies.place(piece.id, std::move(placed));
}

void drop_removed(Pieces& pieces) {
    std::erase_if(pieces.bodies, [](const PieceBody& piece) { return !piece.shape; });
}

void remove_piece(const PieceContext& context, PieceBody& piece) {
    remove_piece(context, piece, {.kind = EditKind::remove_piece, .target = piece.id});
}

void remove_piece(const PieceContext& context, PieceBody& piece, const Edit& edit) {
    apply_edit(context.ground.ground, edit);
    context.bodies.remove(piece.id);
    piece.body = nullptr;
    piece.shape = nullptr;
}

void crumble_piece(const PieceContext& context, PieceBody& piece) {
    const std::shared_ptr<const Piece> shape = context.world().piece(piece.id);
    const PieceMotion motion = piece.motion();
    remove_piece(context, piece);
    if (!shape) return;
    for (const PieceTile& tile : shape->tiles)
        scatter_tile(context.ground, tile, piece.id, motion, piece.freed_by);
    context.on_crumbled(*shape, motion);
}

std::uint64_t hash_pieces(const Pieces& pieces, const World& world) {
    if (pieces.bodies.empty()) return 0;
    Hasher hasher;
    hasher.add(world.pieces_checksum());
    for (const PieceBody& piece : pieces.bodies) {
        hash_body(hasher.add(piece.id, piece.freed_by, piece.body->IsAwake()), *piece.body);
        for (const auto& [victim, tick] : piece.victims) hasher.add(victim, tick);
    }
    return hasher.value();
}

}  // namespace rubble
