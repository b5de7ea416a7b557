#include <algorithm>
#include <utility>

#include "common/core/hash.h"
#include "common/world/world.h"

namespace rubble {
namespace {

bool bit_at(ByteView bits, std::size_t index) {
    return ((bits[index / 8] >> (index % 8)) & 1) != 0;
}

void set_bit(Bytes& bits, std::size_t index) {
    bits[index / 8] |= 1U << (index % 8);
}

std::uint64_t broken_cell_checksum(std::size_t bit) {
    return Hasher().add(bit).value();
}

std::uint64_t changed_tile_checksum(TileAddress address, ChangedTile tile) {
    return Hasher().add(address.layer, address.cell, tile.cell, tile.damage).value();
}

Rect cell_rect(const Level& level, TileAddress address) {
    const Pixel corner = level.cell_corner(level.layers[address.layer], address.cell);
    return {corner.x, corner.y, level.tile_width, level.tile_height};
}

/// Calls visit(address, tile) for each changed tile of a solid layer whose cell touches a rectangle.
template <typename Visit>
void for_each_solid_change(const Level& level, const Additions& additions, Rect rect, Visit visit) {
    for (std::size_t index = 0; index < level.layers.size(); ++index) {
        const Layer& layer = level.layers[index];
        if (layer.role != Role::solid || layer.cells.empty()) continue;
        const Rect local = rect.moved(Pixel{} - layer.offset);
        const auto at = [&](int x, int row) {
            return TileAddress{static_cast<std::uint16_t>(index), {floor_div(x, level.tile_width), row}};
        };
        for (int row = floor_div(local.y, level.tile_height); row * level.tile_height < local.bottom();
             ++row) {
            const auto end = additions.tiles.upper_bound(at(local.right() - 1, row));
            for (auto tile = additions.tiles.lower_bound(at(local.x, row)); tile != end; ++tile)
                visit(tile->first, tile->second);
        }
    }
}

}  // namespace

bool can_hold_tile(const Level& level, TileAddress address, std::uint32_t cell) {
    if (address.layer >= level.layers.size() || cell > level.tile_kinds.size()) return false;
    const Layer& layer = level.layers[address.layer];
    if (!layer.grid.contains(address.cell)) return false;
    if (layer.role == Role::breakable) return cell == 0 || !level.tile_kinds[cell - 1].shape.area().empty();
    return layer.role == Role::solid || layer.role == Role::decoration;
}

float crack_share(const Level& level, const TileKind& tile, int damage) {
    const int health = level.material(tile.material).health;
    return health <= 0 ? 0 : std::clamp(static_cast<float>(damage) / static_cast<float>(health), 0.0F, 1.0F);
}

const TileKind* World::tile_at(TileAddress address) const {
    const std::uint32_t cell = cell_at(address);
    return cell == 0 ? nullptr : &level_->tile_kinds[cell - 1];
}

std::uint32_t World::cell_at(TileAddress address) const {
    if (address.layer >= level_->layers.size()) return 0;
    const Layer& layer = level_->layers[address.layer];
    if (!layer.grid.contains(address.cell)) return 0;
    if (const auto changed = additions_.tiles.find(address); changed != additions_.tiles.end())
        return changed->second.cell;
    const std::size_t index = layer.cell_index(address.cell);
    if (layer.cells[index] == 0) return 0;
    const BreakableLayer* breakable = find_breakable_layer(address.layer);
    return breakable != nullptr && bit_at(broken_cells_, breakable->first_bit + index) ? 0
                                                                                       : layer.cells[index];
}

int World::tile_damage(TileAddress address) const {
    const auto changed = additions_.tiles.find(address);
    return changed == additions_.tiles.end() ? 0 : changed->second.damage;
}

MaterialId World::material_at(Pixel pixel) const {
    if (level_->materials.empty()) return 0;
    MaterialId material = paint().material_over(level_->ground_materials, pixel);
    for (const TileAddress address : breakable_tiles_near({pixel.x, pixel.y, 1, 1})) {
        const TileKind& tile = *tile_at(address);
        if (tile.shape.at(pixel - level_->cell_corner(level_->layers[address.layer], address.cell)))
            material = tile.material;
    }
    return material;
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

void World::find_breakable_layers() {
    std::size_t bits = 0;
    for (std::size_t index = 0; index < level_->layers.size(); ++index) {
        const Layer& layer = level_->layers[index];
        if (layer.role != Role::breakable) continue;
        Rect reach;
        for (const std::uint32_t cell : layer.cells) {
            if (cell != 0) reach = enclosing(reach, level_->tile_kinds[cell - 1].shape.area());
        }
        breakable_layers_.push_back({static_cast<std::uint16_t>(index), bits, reach});
        bits += layer.cells.size();
    }
    broken_cells_.resize((bits + 7) / 8);
}

const World::BreakableLayer* World::find_breakable_layer(std::uint16_t index) const {
    for (const BreakableLayer& layer : breakable_layers_) {
        if (layer.index == index) return &layer;
    }
    return nullptr;
}

Rect World::break_tile(TileAddress address) {
    if (find_breakable_layer(address.layer) == nullptr || cell_at(address) == 0) return {};
    const Rect touched = clear_breakable_cell(address);
    rebuild_blocked(touched);
    return touched;
}

Rect World::damage_tile(TileAddress address, int damage) {
    const std::uint32_t cell = cell_at(address);
    const bool has_room = additions_.tiles.size() < max_changed_tiles || additions_.tiles.contains(address);
    const bool breaks =
        cell != 0 && find_breakable_layer(address.layer) != nullptr && can_hold_tile(*level_, address, cell);
    if (!breaks || damage <= tile_damage(address) || !has_room) return {};
    change_tile(address, ChangedTile{cell, damage});
    return tile_reach(address);
}

Rect World::set_tile(TileAddress address, std::uint32_t cell) {
    if (!can_hold_tile(*level_, address, cell)) return {};
    const std::uint32_t before = cell_at(address);
    if (before == cell && tile_damage(address) == 0) return {};
    const Layer& layer = level_->layers[address.layer];
    if (layer.role == Role::breakable && cell == 0) return break_tile(address);
    if (additions_.tiles.size() >= max_changed_tiles && !additions_.tiles.contains(address)) return {};

    Rect touched = tile_reach(address);
    const bool is_original =
        layer.role != Role::breakable && cell == layer.cells[layer.cell_index(address.cell)];
    change_tile(address, is_original ? std::nullopt : std::optional(ChangedTile{cell}));
    touched = enclosing(touched, tile_reach(address));
    const int gained = (cell != 0 ? 1 : 0) - (before != 0 ? 1 : 0);
    if (layer.role == Role::breakable) breakable_tiles_ += gained;
    if (layer.role == Role::solid) {
        solid_tiles_ += gained;
        rebuild_solid(cell_rect(*level_, address));
    }
    if (layer.role != Role::decoration) rebuild_blocked(touched);
    return touched;
}

/// For a cell with a tile. It leaves `blocked` to the caller.
Rect World::clear_breakable_cell(TileAddress address) {
    const Rect touched = tile_reach(address);
    change_tile(address, std::nullopt);
    --breakable_tiles_;
    if (cell_at(address) == 0) return touched;
    const std::size_t bit = find_breakable_layer(address.layer)->first_bit +
                            level_->layers[address.layer].cell_index(address.cell);
    set_bit(broken_cells_, bit);
    tiles_checksum_ ^= broken_cell_checksum(bit);
    return touched;
}

/// Holds a cell, and the picture and the shape of its tile.
Rect World::tile_reach(TileAddress address) const {
    const TileKind* tile = tile_at(address);
    const Rect cell = cell_rect(*level_, address);
    if (tile == nullptr) return cell;
    return enclosing(cell, enclosing(tile->box, tile->shape.area()).moved({cell.x, cell.y}));
}

void World::change_tile(TileAddress address, std::optional<ChangedTile> tile) {
    if (const auto old = additions_.tiles.extract(address))
        changed_tiles_checksum_ ^= changed_tile_checksum(address, old.mapped());
    if (!tile) return;
    additions_.tiles.emplace(address, *tile);
    changed_tiles_checksum_ ^= changed_tile_checksum(address, *tile);
    for (BreakableLayer& layer : breakable_layers_) {
        if (layer.index == address.layer && tile->cell != 0)
            layer.reach = enclosing(layer.reach, level_->tile_kinds[tile->cell - 1].shape.area());
    }
}

void World::count_tiles() {
    for (const Layer& layer : level_->layers) {
        const auto tiles = static_cast<int>(std::ssize(layer.cells) - std::ranges::count(layer.cells, 0U));
        level_solid_tiles_ += layer.role == Role::solid ? tiles : 0;
        level_breakable_tiles_ += layer.role == Role::breakable ? tiles : 0;
    }
    solid_tiles_ = level_solid_tiles_;
    breakable_tiles_ = level_breakable_tiles_;
}

/// For a world with no changed tiles. It mends all other cells, and passes over those that never had a tile.
void World::break_cells(ByteView bits) {
    // Kept to the end, since `bits` may be the world's own.
    const Bytes before = std::exchange(broken_cells_, Bytes(broken_cells_.size()));
    tiles_checksum_ = 0;
    if (bits.empty()) return;
    for (const BreakableLayer& breakable : breakable_layers_) {
        const Layer& layer = level_->layers[breakable.index];
        for (int i = 0; i < std::ssize(layer.cells); ++i) {
            if (layer.cells[i] == 0 || !bit_at(bits, breakable.first_bit + i)) continue;
            const Pixel cell{layer.grid.x + i % layer.grid.width, layer.grid.y + i / layer.grid.width};
            note_edited(clear_breakable_cell({breakable.index, cell}));
        }
    }
}

/// The level has its solid tiles only as one mask, so a tile that goes takes all of that in its cell, and a
/// tile that comes is cut to its cell.
void World::rebuild_solid(Rect rect) {
    if (!edited_solid_) edited_solid_ = level_->solid;
    Mask& solid = *edited_solid_;
    solid.fill(rect, false);
    solid.stamp(level_->solid, {}, rect);
    for_each_solid_change(*level_, additions_, rect, [&](TileAddress address, ChangedTile /*tile*/) {
        const Layer& layer = level_->layers[address.layer];
        if (layer.cells[layer.cell_index(address.cell)] != 0)
            solid.fill(intersection(rect, cell_rect(*level_, address)), false);
    });
    for_each_solid_change(*level_, additions_, rect, [&](TileAddress address, ChangedTile tile) {
        if (tile.cell == 0) return;
        const Rect cell = cell_rect(*level_, address);
        const Mask& shape = level_->tile_kinds[tile.cell - 1].shape;
        if (shape.area().empty()) return solid.fill(intersection(rect, cell), true);
        solid.stamp(shape, {cell.x, cell.y}, intersection(rect, cell));
    });
}

}  // namespace rubble
