#include "server/sim/pieces/pieces.h"

#include <cmath>
#include <utility>

namespace rubble {
namespace {

/// Chains are hollow, so a piece that is this deep behind one would fall for ever.
bool is_sunk(const World& world, Vec2 core) {
    const Mask& blocked = world.blocked();
    const Pixel at = pixel_at(core);
    return blocked.at(at) && blocked.at(at + Pixel{2, 0}) && blocked.at(at - Pixel{2, 0}) &&
           blocked.at(at + Pixel{0, 2}) && blocked.at(at - Pixel{0, 2});
}

/// Says whether it is clear of the ground.
bool keep_out_of_ground(const World& world, const PieceBody& piece) {
    b2Body& body = *piece.body;
    if (!is_sunk(world, to_px(body.GetWorldPoint(to_metres(piece.core))))) return true;
    if (!is_sunk(world, piece.earlier.frame.to_world(piece.core))) {
        body.SetTransform(piece.footing.position, piece.footing.angle);
        set_down(body, {});
        return true;
    }
    constexpr int longest_lift_px = 64;
    const std::optional<Pixel> move = way_out(world, bounds_of(body), longest_lift_px);
    if (move) set_down(body, *move);
    return move.has_value();
}

void sync_piece(const PieceContext& context, PieceBody& piece) {
    if (piece.body->IsAwake() && !keep_out_of_ground(context.world(), piece))
        return crumble_piece(context, piece);
    const Pose pose = pose_of(*piece.body);
    if (std::exchange(piece.pose, pose) == pose) return;
    Obstacle placed = place_obstacle(pose, piece.shape);
    if (!within_reach(pose.position()) || is_out_of_bounds(context.world(), to_vec({0, placed.bounds.y})))
        return remove_piece(context, piece);
    context.bodies.place(piece.id, std::move(placed));
}

}  // namespace

void prepare_pieces(Pieces& pieces, Colliders& colliders) {
    for (PieceBody& piece : pieces.bodies) {
        if (piece.body->IsAwake()) guard_against_tunnelling(*piece.body);
        piece.earlier = piece.motion();
        piece.footing = Footing::of(*piece.body);
        if (!piece.body->IsAwake()) continue;
        const Rect bounds = piece.shape->bounds(piece.earlier.frame);
        const float rim_px_per_s =
            std::abs(piece.earlier.spin_rad_per_s) * length(to_vec({bounds.width, bounds.height}));
        colliders.prepare_for(bounds, length(piece.earlier.velocity_px_per_s) + rim_px_per_s);
    }
}

void sync_pieces(const PieceContext& context) {
    for (PieceBody& piece : context.pieces.bodies) sync_piece(context, piece);
    std::erase_if(context.pieces.bodies, [](const PieceBody& piece) { return !piece.shape; });
}

void remove_piece(const PieceContext& context, PieceBody& piece) {
    apply_edit(context.ground.ground, {.kind = EditKind::remove_piece, .target = piece.id});
    context.bodies.remove(piece.id);
    piece.body = nullptr;
    piece.shape = nullptr;
}

void crumble_piece(const PieceContext& context, PieceBody& piece) {
    const std::shared_ptr<const Piece> shape = context.world().piece(piece.id);
    const PieceMotion motion = piece.motion();
    remove_piece(context, piece);
    if (!shape) return;
    for (const PieceTile& tile : shape->tiles) scatter_tile(context.ground, tile, motion);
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
