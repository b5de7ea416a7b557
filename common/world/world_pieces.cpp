#include <algorithm>
#include <utility>

#include "common/world/limits.h"
#include "common/world/world.h"

namespace rubble {
namespace {

template <typename Pieces>
auto piece_position(Pieces& pieces, EntityId id) {
    return std::partition_point(pieces.begin(), pieces.end(),
                                [&](const auto& piece) { return piece->id < id; });
}

}  // namespace

Regions World::breakable_regions() const {
    return Regions(blocked_, [this](std::size_t chunk) {
        Chunk bits = blocked_.chunks()[chunk];
        const Chunk& unbreakable = solid().chunks()[chunk];
        for (std::size_t row = 0; row < bits.size(); ++row) bits[row] &= ~unbreakable[row];
        return bits;
    });
}

std::shared_ptr<const Piece> World::piece(EntityId id) const {
    const auto found = piece_position(pieces(), id);
    return found != pieces().end() && (*found)->id == id ? *found : nullptr;
}

bool World::is_crowded() const {
    return pieces().size() > max_pieces || piece_chunks_ > max_piece_chunks();
}

std::size_t World::max_piece_chunks() const {
    return 2 * blocked_.chunks().size() + 4 * max_pieces;
}

/// A tile goes whole, with the region that has any pixel of it.
Rect World::lift(Pixel seed, EntityId id) {
    if (!can_add_piece(id) || !blocked_.at(seed)) return {};
    const Mask region = breakable_regions().mask_at(seed);
    if (region.area().empty()) return {};
    PieceContent content{id, seed, region, paint().under(region.area())};
    content.terrain.keep(terrain_);
    terrain_.erase(region);
    Rect touched = region.area();
    for (const TileAddress address : breakable_tiles_near(region.area())) {
        const PieceTile tile{address, cell_at(address) - 1, tile_damage(address)};
        if (!region.overlaps(level_->tile_kinds[tile.kind].shape, tile.corner(*level_))) continue;
        content.tiles.push_back(tile);
        touched = enclosing(touched, clear_breakable_cell(address));
    }
    summarise_chunks(region.area());
    rebuild_blocked(touched);
    add_piece(std::move(content));
    return touched;
}

void World::edit_piece(const Edit& edit) {
    const std::shared_ptr<const Piece> old = piece(edit.target);
    if (!old) return;
    if (edit.kind == EditKind::remove_piece) return put_piece(old->id, nullptr);
    const std::int32_t number = edit.numbers.empty() ? 0 : edit.numbers[0];
    if (edit.kind == EditKind::lift) return split(*old, edit.at, static_cast<EntityId>(number));

    PieceContent content = static_cast<const PieceContent&>(*old);
    const auto tile = std::ranges::find(content.tiles, TileAddress{edit.layer, edit.at}, &PieceTile::address);
    if (edit.kind == EditKind::carve || edit.kind == EditKind::carve_polygon) {
        if (carve_from(content.terrain, content.paint, edit).empty()) return;
    } else if (edit.kind == EditKind::crumble) {
        if (crumble_from(content.terrain, content.paint, edit).empty()) return;
    } else if (edit.kind == EditKind::break_tile && tile != content.tiles.end()) {
        content.tiles.erase(tile);
    } else if (edit.kind == EditKind::damage_tile && tile != content.tiles.end()) {
        tile->damage = std::max(tile->damage, number);
    } else {
        return;
    }
    put_piece(old->id, std::make_shared<const Piece>(*level_, std::move(content)));
}

void World::split(const Piece& piece, Pixel seed, EntityId id) {
    if (!can_add_piece(id) || !piece.shape.at(seed)) return;
    const Mask region = Regions(piece.shape).mask_at(seed);
    PieceContent taken{id, seed, region, piece.paint};
    taken.terrain.keep(piece.terrain);
    PieceContent rest{piece.id, piece.origin, piece.terrain, piece.paint};
    rest.terrain.erase(region);
    for (const PieceTile& tile : piece.tiles) {
        const bool goes = region.overlaps(level_->tile_kinds[tile.kind].shape, tile.corner(*level_));
        (goes ? taken : rest).tiles.push_back(tile);
    }
    put_piece(piece.id, std::make_shared<const Piece>(*level_, std::move(rest)));
    add_piece(std::move(taken));
}

bool World::can_add_piece(EntityId id) const {
    return id != 0 && !piece(id) && !is_crowded();
}

void World::add_piece(PieceContent content) {
    const auto piece = std::make_shared<Piece>(*level_, std::move(content));
    piece->centre_origin();
    put_piece(piece->id, piece);
}

/// Adds, replaces or removes one. A piece without pixels is none.
void World::put_piece(EntityId id, std::shared_ptr<const Piece> piece) {
    auto position = piece_position(additions_.pieces, id);
    if (position != additions_.pieces.end() && (*position)->id == id) {
        pieces_checksum_ ^= (*position)->checksum();
        piece_chunks_ -= (*position)->shape.chunks().size();
        position = additions_.pieces.erase(position);
    }
    if (!piece || piece->pixels == 0) return;
    pieces_checksum_ ^= piece->checksum();
    piece_chunks_ += piece->shape.chunks().size();
    additions_.pieces.insert(position, std::move(piece));
}

}  // namespace rubble
