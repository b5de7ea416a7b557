// Collapse. Edits only note where they cut; once the tick's edits are done, this finds what they set loose.
//
// A piece that was cut is labelled again, and all but its largest region become new pieces, which take over
// its motion. For the ground, Supports finds the regions next to a cut that nothing holds any more. Each is
// lifted out by one small edit that names a seed pixel, so clients flood-fill the same pixels from their own
// copies and no shape is ever sent. A lifted tile may take along pixels that were holding something else, so
// that is repeated until nothing more comes loose. Last, each piece that changed gets new convex parts, or
// crumbles into debris if it is too small or there are too many.

#include <algorithm>
#include <functional>
#include <utility>

#include "server/sim/pieces/pieces.h"

namespace rubble {
namespace {

/// Makes a piece of a region of the ground, for 0, or of another piece. Null if the region is gone.
std::shared_ptr<const Piece> lift_region(const PieceContext& context, EntityId from, const Region& region) {
    const EntityId id = context.ids.next_entity;
    const Edit edit{.kind = EditKind::lift,
                    .at = region.seed,
                    .target = from,
                    .numbers = {static_cast<std::int32_t>(id)}};
    if (!apply_edit(context.ground.ground, edit)) return nullptr;
    ++context.ids.next_entity;
    return context.world().piece(id);
}

/// Takes on a piece that has just been lifted, and makes room for it.
void admit(const PieceContext& context, std::shared_ptr<const Piece> shape, const PieceMotion& motion,
           std::string by) {
    std::vector<PieceBody>& pieces = context.pieces.bodies;
    PieceBody& piece = pieces.emplace_back();
    piece.id = shape->id;
    piece.shape = std::move(shape);
    piece.freed_by = std::move(by);
    piece.earlier = motion;
    if (piece.shape->pixels <= context.settings.crumble_size) {
        crumble_piece(context, piece);
        pieces.pop_back();
    }
    const World& world = context.world();
    while (std::ssize(world.pieces()) > context.settings.max_pieces || world.is_crowded()) {
        const EntityId smallest = (*std::ranges::min_element(world.pieces(), {}, &Piece::pixels))->id;
        crumble_piece(context, *find_component(context.pieces.bodies, smallest));
        drop_removed(context.pieces);
    }
}

/// The largest part goes on as the piece.
void split_piece(const PieceContext& context, const Cut& cut) {
    const std::shared_ptr<const Piece> whole = context.world().piece(cut.piece);
    PieceBody* piece = find_component(context.pieces.bodies, cut.piece);
    if (piece == nullptr || !whole) return;
    if (!cut.by.empty()) piece->freed_by = cut.by;
    const PieceMotion motion = piece->motion();
    const std::string by = piece->freed_by;
    Regions regions(whole->shape);
    std::vector<Region> parts = regions.regions_of(regions.patches_in(whole->shape.area()));
    std::ranges::stable_sort(parts, std::greater(), &Region::pixels);
    for (const Region& part : std::span(parts).subspan(1)) {
        if (const auto lifted = lift_region(context, cut.piece, part)) admit(context, lifted, motion, by);
    }
}

/// Whoever made the last of the cuts that touch it.
std::string credit_for(const Piece& piece, std::span<const Cut> cuts) {
    const auto last = std::find_if(cuts.rbegin(), cuts.rend(),
                                   [&](const Cut& cut) { return piece.shape.any(cut.rect.grown(1)); });
    return last == cuts.rend() ? "" : last->by;
}

/// Returns where tiles went that reached beyond their regions, which may have left more loose.
std::vector<Cut> lift_loose_ground(const PieceContext& context, std::span<const Cut> cuts,
                                   Supports& supports) {
    std::vector<Cut> further;
    for (const Region& region : supports.loose_after(cuts)) {
        const std::shared_ptr<const Piece> piece = lift_region(context, 0, region);
        if (!piece) continue;
        const std::string by = credit_for(*piece, cuts);
        supports.forget(piece->shape.area());
        if (piece->pixels != region.pixels) further.push_back({piece->shape.area(), 0, by});
        const Rect area = piece->shape.area();
        context.ground.events.report({.type = EventType::collapsed,
                                      .player = by,
                                      .at = piece->origin,
                                      .amount = static_cast<int>(piece->pixels),
                                      .at2 = piece->origin + Pixel{area.width, area.height}},
                                     piece->id);
        admit(context, piece, {}, by);
    }
    return further;
}

/// Whoever digs under a piece at rest has freed it again.
void credit_undermining(const PieceContext& context, std::span<const Cut> cuts) {
    for (const Cut& cut : cuts) {
        if (cut.by.empty()) continue;
        context.bodies.query(cut.rect.grown(1), {BodyKind::piece}, [&](const Body& body) {
            if (!body.rigid->IsAwake()) find_component(context.pieces.bodies, body.id)->freed_by = cut.by;
        });
    }
}

void update_piece_body(const PieceContext& context, PieceBody& piece, std::vector<Obstacle>& undermined) {
    std::shared_ptr<const Piece> now = context.world().piece(piece.id);
    if (!now || now->pixels <= context.settings.crumble_size) return crumble_piece(context, piece);
    const bool has_same_shape = piece.body != nullptr && piece.has_shape_of(*now);
    const bool is_undermined = piece.body == nullptr || now->tiles.size() < piece.shape->tiles.size();
    piece.shape = std::move(now);
    if (!has_same_shape) build_piece_body(piece, context.world().level(), context.bodies);
    if (is_undermined) undermined.push_back(context.bodies.obstacle(piece.id));
}

}  // namespace

bool settle_pieces(const PieceContext& context) {
    std::vector<Cut> cuts = std::exchange(context.ground.ground.cuts, {});
    // A saved world may have pieces although collapse is now off.
    if (!context.settings.collapse) {
        std::erase_if(cuts, [](const Cut& cut) { return cut.piece == 0; });
    } else if (!context.pieces.supports) {
        context.pieces.supports = std::make_unique<Supports>(context.world());
        return false;
    } else if (context.pieces.supports->is_between_rounds()) {
        context.pieces.supports->begin_round();
        return false;
    }
    if (cuts.empty()) return false;
    const std::uint64_t before = context.world().pieces_checksum();
    std::vector<Cut> in_ground;
    std::vector<Cut> in_pieces;
    for (Cut& cut : cuts) {
        std::erase_if(in_pieces, [&](const Cut& earlier) { return earlier.piece == cut.piece; });
        (cut.piece == 0 ? in_ground : in_pieces).push_back(std::move(cut));
    }
    credit_undermining(context, in_ground);
    for (const Cut& cut : in_pieces) split_piece(context, cut);
    while (!in_ground.empty()) in_ground = lift_loose_ground(context, in_ground, *context.pieces.supports);
    if (in_pieces.empty() && context.world().pieces_checksum() == before) return false;
    std::vector<Obstacle> undermined;
    for (PieceBody& piece : context.pieces.bodies) update_piece_body(context, piece, undermined);
    if (!undermined.empty()) context.on_undermined(undermined);
    drop_removed(context.pieces);
    return true;
}

}  // namespace rubble
