#include "common/world/world.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "common/core/hash.h"
#include "common/core/polygon.h"
#include "common/world/disc.h"
#include "common/world/limits.h"
#include "common/world/noise.h"

namespace rubble {
namespace {

bool is_disc_in_range(const Edit& edit) {
    return edit.radius_px >= 0 && edit.radius_px <= max_radius_px && within_reach(edit.at);
}

Mask polygon_within(const Edit& edit, Rect clip) {
    const Polygon outline = outline_of(edit);
    if (outline.empty()) return {};
    Mask shape(intersection(bounds_of(outline), clip));
    shape.fill_polygon(outline);
    return shape;
}

}  // namespace

World::World(std::shared_ptr<const Level> level, int speck_size_px)
    : level_(std::move(level)),
      speck_size_px_(speck_size_px),
      has_hardness_(std::ranges::any_of(level_->materials,
                                        [](const Material& material) { return material.hardness != 1; })),
      terrain_(level_->terrain),
      blocked_(level_->terrain.area()),
      chunk_summaries_(blocked_.chunks().size()) {
    find_breakable_layers();
    count_tiles();
    summarise_chunks(terrain_.area());
    rebuild_blocked(terrain_.area());
    forget_edited();
}

Rect World::apply(const Edit& edit) {
    if (edit.kind == EditKind::settle_piece) return settle_piece(edit);
    if (edit.target != 0) {
        edit_piece(edit);
        return {};
    }
    const TileAddress address{edit.layer, edit.at};
    const std::int32_t number = edit.numbers.empty() ? 0 : edit.numbers[0];
    switch (edit.kind) {
        case EditKind::carve:
        case EditKind::fill:
        case EditKind::carve_polygon:
        case EditKind::fill_polygon:
        case EditKind::crumble:
        case EditKind::noise: return edit_terrain(edit);
        case EditKind::deposit: return deposit(edit);
        case EditKind::break_tile: return break_tile(address);
        case EditKind::damage_tile: return damage_tile(address, number);
        case EditKind::set_tile: return set_tile(address, static_cast<std::uint32_t>(number));
        case EditKind::lift: return lift(edit.at, static_cast<EntityId>(number));
        case EditKind::restore: return restore();
        case EditKind::tidy: tidy(edit); break;
        case EditKind::add_assets: add_assets(edit.assets); break;
        case EditKind::settle_piece:
        case EditKind::remove_piece: break;
    }
    return {};
}

void World::set_terrain_chunk(std::size_t chunk, const Chunk& bits) {
    terrain_.set_chunk(chunk, bits);
    if (summarise_chunks(terrain_.chunk_rect(chunk))) rebuild_blocked(terrain_.chunk_rect(chunk));
}

void World::set_broken_cells(ByteView bits) {
    set_tiles_and_additions(bits, additions_);
}

/// It costs what differs from the level, before or after.
void World::set_tiles_and_additions(ByteView broken_bits, Additions additions) {
    additions_ = {.paint = std::move(additions.paint)};
    changed_tiles_checksum_ = pieces_checksum_ = piece_chunks_ = 0;
    for (const auto& piece : additions.pieces) put_piece(piece->id, piece);
    solid_tiles_ = level_solid_tiles_;
    breakable_tiles_ = level_breakable_tiles_;
    break_cells(broken_bits);
    bool changes_solid = false;
    for (const auto& [address, tile] : additions.tiles) {
        const Role role = level_->layers[address.layer].role;
        const int gained = (tile.cell != 0 ? 1 : 0) - (cell_at(address) != 0 ? 1 : 0);
        solid_tiles_ += role == Role::solid ? gained : 0;
        breakable_tiles_ += role == Role::breakable ? gained : 0;
        changes_solid = changes_solid || role == Role::solid;
        note_edited(tile_reach(address));
        change_tile(address, tile);
        note_edited(tile_reach(address));
    }
    for (const std::uint32_t chunk : std::vector(edited_chunks_)) {
        if (changes_solid || edited_solid_) rebuild_solid(blocked_.chunk_rect(chunk));
        rebuild_blocked(blocked_.chunk_rect(chunk));
    }
}

Rect World::edit_terrain(const Edit& edit) {
    const std::uint64_t paint_before = paint().checksum();
    Rect touched;
    if (edit.kind == EditKind::fill_polygon) {
        const Mask shape = polygon_within(edit, terrain_.area());
        fill_shape(shape, coat_of(edit));
        touched = shape.area();
    } else if (edit.kind == EditKind::noise) {
        touched = apply_noise(edit);
    } else if (edit.kind == EditKind::crumble) {
        touched = crumble_from(terrain_, paint(), edit);
    } else if (edit.kind != EditKind::fill) {
        touched = edit.layer == 1 ? carve_without_trace(edit) : carve_from(terrain_, paint(), edit);
    } else if (is_disc_in_range(edit)) {
        touched = disc_bounds(edit.at, edit.radius_px);
        Mask shape(intersection(touched, terrain_.area()));
        fill_disc(shape, edit.at, edit.radius_px);
        fill_shape(shape, {});
    }
    if (!summarise_chunks(touched) && paint().checksum() == paint_before) return {};
    rebuild_blocked(touched);
    return intersection(touched, terrain_.area());
}

/// Returns a rectangle that holds every pixel that the carve took.
Rect World::carve_from(Mask& terrain, const Paint& paint, const Edit& edit) const {
    const bool is_disc = edit.kind == EditKind::carve;
    if (is_disc && !is_disc_in_range(edit)) return {};
    if (is_disc && !has_hardness_) {
        const Rect touched = disc_bounds(edit.at, edit.radius_px);
        if (!terrain.any(touched)) return {};
        carve_disc(terrain, edit.at, edit.radius_px, speck_size_px_);
        return touched.grown(speck_size_px_);
    }
    Mask shape = is_disc ? disc_by_hardness(*level_, paint, edit.at, edit.radius_px, terrain.area())
                         : polygon_within(edit, terrain.area());
    const Rect touched = shape.bounds();
    if (!terrain.any(touched)) return {};
    carve_shape(terrain, std::move(shape), speck_size_px_);
    return touched.grown(speck_size_px_);
}

void World::fill_shape(const Mask& shape, std::optional<Color> color) {
    if (color) {
        additions_.paint.cover(shape, *color);
    } else if (!paint().empty()) {
        Mask added = shape;
        added.erase(terrain_);
        additions_.paint.scrub(added);
    }
    terrain_.stamp(shape);
}

Rect World::apply_noise(const Edit& edit) {
    const std::optional<NoiseBand> band = band_of(edit);
    if (!band) return {};
    Mask shape = pixels_of(*band, terrain_.area());
    const Rect touched = shape.area();
    if (band->use != NoiseBand::Use::fill) shape.keep(terrain_);
    if (band->use != NoiseBand::Use::carve) {
        fill_shape(shape, coat_of(edit));
        return touched;
    }
    terrain_.erase(shape);
    if (edit.layer == 1) mark_hollow(std::move(shape));
    return touched;
}

Rect World::carve_without_trace(const Edit& edit) {
    const Polygon outline = edit.kind == EditKind::carve ? Polygon() : outline_of(edit);
    if (edit.kind == EditKind::carve ? !is_disc_in_range(edit) : outline.empty()) return {};
    const Rect reach = outline.empty() ? disc_bounds(edit.at, furthest_reach_px(*level_, edit.radius_px))
                                       : bounds_of(outline);
    Mask carved = terrain_.cropped(intersection(reach.grown(speck_size_px_), terrain_.area()));
    const Rect touched = carve_from(terrain_, paint(), edit);
    carved.erase(terrain_);
    mark_hollow(std::move(carved));
    return touched;
}

/// Only the level's own terrain leaves a wall behind, and only an edge needs to know what was always air.
void World::mark_hollow(Mask carved) {
    if (!level_->has_edges()) carved.keep(level_->terrain);
    additions_.paint.cover(carved, coat::hollow);
}

Rect World::restore() {
    for (const std::uint32_t chunk : edited_chunks_) {
        terrain_.set_chunk(chunk, level_->terrain.chunks()[chunk]);
        summarise_chunks(terrain_.chunk_rect(chunk));
    }
    set_tiles_and_additions({}, {});
    forget_edited();
    return enclosing(terrain_.area(), level_->bounds);
}

/// Says whether any chunk had changed.
bool World::summarise_chunks(Rect rect) {
    bool changed = false;
    terrain_.for_each_chunk_under(rect, [&](std::size_t index) {
        const Chunk& chunk = terrain_.chunks()[index];
        ChunkSummary now{Hasher().add(index).add_array<std::uint64_t>(chunk).value()};
        ChunkSummary& before = chunk_summaries_[index];
        if (now.checksum == before.checksum) return;
        for (const std::uint64_t row : chunk) now.pixels += std::popcount(row);
        terrain_checksum_ ^= before.checksum ^ now.checksum;
        terrain_pixels_ += now.pixels - before.pixels;
        before.checksum = now.checksum;
        before.pixels = now.pixels;
        changed = true;
    });
    return changed;
}

void World::note_edited(Rect rect) {
    terrain_.for_each_chunk_under(rect, [&](std::size_t chunk) {
        if (!std::exchange(chunk_summaries_[chunk].is_edited, true))
            edited_chunks_.push_back(static_cast<std::uint32_t>(chunk));
    });
}

void World::forget_edited() {
    for (const std::uint32_t chunk : std::exchange(edited_chunks_, {}))
        chunk_summaries_[chunk].is_edited = false;
}

void World::rebuild_blocked(Rect rect) {
    note_edited(rect);
    blocked_.fill(rect, false);
    blocked_.stamp(terrain_, {}, rect);
    stamp_solids_and_tiles(blocked_, rect);
}

void World::stamp_solids_and_tiles(Mask& mask, Rect rect) const {
    mask.stamp(solid(), {}, rect);
    for (const TileAddress address : breakable_tiles_near(rect)) {
        const Pixel corner = level_->cell_corner(level_->layers[address.layer], address.cell);
        mask.stamp(tile_at(address)->shape, corner, rect);
    }
}

}  // namespace rubble
