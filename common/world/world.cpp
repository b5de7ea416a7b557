#include "common/world/world.h"

#include <bit>

#include "common/core/hash.h"
#include "common/world/disc.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

bool bit_at(const Bytes& bits, std::size_t index) {
    return ((bits[index / 8] >> (index % 8)) & 1) != 0;
}

std::uint64_t broken_cell_checksum(std::size_t bit) {
    return Hasher().add(bit).value();
}

}  // namespace

World::World(std::shared_ptr<const Level> level, int speck_size_px)
    : level_(std::move(level)),
      speck_size_px_(speck_size_px),
      blocked_(level_->terrain.area()),
      chunk_summaries_(blocked_.chunks().size()) {
    std::size_t bits = 0;
    for (std::size_t index = 0; index < level_->layers.size(); ++index) {
        const Layer& layer = level_->layers[index];
        if (layer.role == Role::solid) {
            solid_tiles_ +=
                static_cast<int>(layer.cells.size() - std::count(layer.cells.begin(), layer.cells.end(), 0));
        }
        if (layer.role != Role::breakable) continue;
        Rect reach;
        for (const std::uint32_t cell : layer.cells) {
            if (cell != 0) reach = enclosing(reach, level_->tile_kinds[cell - 1].shape.area());
        }
        breakable_layers_.push_back({static_cast<std::uint16_t>(index), bits, reach});
        bits += layer.cells.size();
    }
    broken_cells_.resize((bits + 7) / 8);
    restore();
}

Rect World::apply(const Edit& edit) {
    switch (edit.kind) {
        case EditKind::carve:
        case EditKind::fill: return edit_disc(edit);
        case EditKind::break_tile: return break_tile({edit.layer, edit.at});
        case EditKind::restore: return restore();
        case EditKind::add_assets: add_assets(edit.assets); break;
    }
    return {};
}

const TileKind* World::tile_at(TileAddress address) const {
    if (address.layer >= level_->layers.size()) return nullptr;
    const Layer& layer = level_->layers[address.layer];
    if (!layer.grid.contains(address.cell)) return nullptr;
    const std::size_t index = layer.cell_index(address.cell);
    if (layer.cells[index] == 0) return nullptr;
    const BreakableLayer* breakable = find_breakable_layer(address.layer);
    if (breakable != nullptr && bit_at(broken_cells_, breakable->first_bit + index)) return nullptr;
    return &level_->tile_kinds[layer.cells[index] - 1];
}

std::vector<TileAddress> World::breakable_tiles_near(Rect rect) const {
    std::vector<TileAddress> tiles;
    for (const BreakableLayer& breakable : breakable_layers_) {
        const Layer& layer = level_->layers[breakable.index];
        const Rect local = rect.moved(Pixel{} - layer.offset);
        const Pixel first{floor_div(local.x - breakable.reach.right(), level_->tile_width) + 1,
                          floor_div(local.y - breakable.reach.bottom(), level_->tile_height) + 1};
        const Pixel last{floor_div(local.right() - 1 - breakable.reach.x, level_->tile_width),
                         floor_div(local.bottom() - 1 - breakable.reach.y, level_->tile_height)};
        const Rect cells =
            intersection(layer.grid, {first.x, first.y, last.x - first.x + 1, last.y - first.y + 1});
        for (Pixel cell{0, cells.y}; cell.y < cells.bottom(); ++cell.y) {
            for (cell.x = cells.x; cell.x < cells.right(); ++cell.x) {
                const TileKind* tile = tile_at({breakable.index, cell});
                if (tile != nullptr &&
                    overlap(rect, tile->shape.area().moved(level_->cell_corner(layer, cell)))) {
                    tiles.push_back({breakable.index, cell});
                }
            }
        }
    }
    return tiles;
}

void World::set_terrain_chunk(std::size_t chunk, const Chunk& bits) {
    terrain_.set_chunk(chunk, bits);
    if (summarise_chunks(terrain_.chunk_rect(chunk))) rebuild_blocked(terrain_.chunk_rect(chunk));
}

void World::set_broken_cells(ByteView bits) {
    const Bytes wanted(bits.begin(), bits.end());
    std::fill(broken_cells_.begin(), broken_cells_.end(), 0);
    breakable_tiles_ = 0;
    tiles_checksum_ = 0;
    for (const BreakableLayer& breakable : breakable_layers_) {
        const std::vector<std::uint32_t>& cells = level_->layers[breakable.index].cells;
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (cells[index] == 0) continue;
            ++breakable_tiles_;
            if (bit_at(wanted, breakable.first_bit + index)) mark_broken(breakable.first_bit + index);
        }
    }
    rebuild_blocked(blocked_.area());
}

Rect World::edit_disc(const Edit& edit) {
    if (edit.radius_px < 0 || edit.radius_px > max_radius_px || !within_reach(edit.at)) return {};
    Rect touched = disc_bounds(edit.at, edit.radius_px);
    if (edit.kind == EditKind::fill) {
        fill_disc(terrain_, edit.at, edit.radius_px);
    } else if (terrain_.any(touched)) {
        carve_disc(terrain_, edit.at, edit.radius_px, speck_size_px_);
        touched = touched.grown(speck_size_px_);
    }
    if (!summarise_chunks(touched)) return {};
    rebuild_blocked(touched);
    return intersection(touched, terrain_.area());
}

Rect World::break_tile(TileAddress address) {
    const BreakableLayer* breakable = find_breakable_layer(address.layer);
    const TileKind* tile = tile_at(address);
    if (breakable == nullptr || tile == nullptr) return {};
    const Layer& layer = level_->layers[address.layer];
    mark_broken(breakable->first_bit + layer.cell_index(address.cell));
    const Rect touched =
        enclosing(tile->box, tile->shape.area()).moved(level_->cell_corner(layer, address.cell));
    rebuild_blocked(touched);
    return touched;
}

Rect World::restore() {
    terrain_ = level_->terrain;
    summarise_chunks(terrain_.area());
    set_broken_cells(Bytes(broken_cells_.size()));
    return enclosing(terrain_.area(), level_->bounds);
}

void World::mark_broken(std::size_t bit) {
    broken_cells_[bit / 8] |= 1U << (bit % 8);
    tiles_checksum_ ^= broken_cell_checksum(bit);
    --breakable_tiles_;
}

const World::BreakableLayer* World::find_breakable_layer(std::uint16_t index) const {
    for (const BreakableLayer& layer : breakable_layers_) {
        if (layer.index == index) return &layer;
    }
    return nullptr;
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
        before = now;
        changed = true;
    });
    return changed;
}

void World::rebuild_blocked(Rect rect) {
    blocked_.fill(rect, false);
    blocked_.stamp(terrain_, {}, rect);
    blocked_.stamp(level_->solid, {}, rect);
    for (const TileAddress address : breakable_tiles_near(rect)) {
        const Pixel corner = level_->cell_corner(level_->layers[address.layer], address.cell);
        blocked_.stamp(tile_at(address)->shape, corner, rect);
    }
}

}  // namespace rubble
