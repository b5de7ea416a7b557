#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "common/core/bytes.h"
#include "common/world/edit.h"
#include "common/world/level.h"
#include "common/world/mask.h"
#include "common/world/paint.h"
#include "common/world/piece.h"
#include "common/world/regions.h"
#include "common/world/tile_address.h"

namespace rubble {

/// A cell whose tile has been damaged, placed or taken away.
struct ChangedTile {
    /// 0 for none, else 1 + a tile kind.
    std::uint32_t cell = 0;
    /// The hit points that it has taken.
    int damage = 0;
    bool operator==(const ChangedTile&) const = default;
};

inline constexpr std::size_t max_changed_tiles = 1 << 20;

/// What a world has beyond its terrain's bits and its broken cells.
struct Additions {
    std::map<TileAddress, ChangedTile> tiles;
    Paint paint;
    /// By rising id. None is null or without pixels.
    std::vector<std::shared_ptr<const Piece>> pieces;

    bool empty() const { return tiles.empty() && paint.empty() && pieces.empty(); }
};

/// Whether a cell may be given that value: 0, or 1 + a tile kind. Tiles can be set in breakable, solid and
/// decoration layers, and a breakable one needs a shape.
bool can_hold_tile(const Level& level, TileAddress address, std::uint32_t cell);

/// How cracked a tile looks: from 0 when it is whole, towards 1.
float crack_share(const Level& level, const TileKind& tile, int damage);

/// The static world as it is now: a level's terrain and tiles after some edits, and the pixels of the pieces
/// that have come loose from it. Where those pieces are is in the View.
class World {
public:
    World(std::shared_ptr<const Level> level, int speck_size_px);

    /// Returns a rectangle that holds every pixel or tile picture of the ground that changed, which is empty
    /// if none did. An edit that is out of range changes nothing.
    Rect apply(const Edit& edit);

    const Level& level() const { return *level_; }
    /// The level's own, and then those that edits have added. Null for an index that has none.
    const Picture* picture(std::size_t index) const;
    const PropDefinition* prop_definition(int index) const;
    std::size_t picture_count() const;
    /// What edits have added, in order. It outlasts a `restore`.
    const std::vector<std::shared_ptr<const Assets>>& added_assets() const { return added_assets_; }
    void set_added_assets(const std::vector<std::shared_ptr<const Assets>>& assets);

    const Mask& terrain() const { return terrain_; }
    /// What nothing breaks: the level's solids, with the tiles that edits have set in its solid layers.
    const Mask& solid() const { return edited_solid_ ? *edited_solid_ : level_->solid; }
    /// All that stops a body: terrain, solids and standing tiles.
    const Mask& blocked() const { return blocked_; }
    /// Sets the pixels of a rectangle that are blocked whether or not terrain is there.
    void stamp_solids_and_tiles(Mask& mask, Rect rect) const;
    /// That of the frontmost breakable tile there, or else of the ground.
    MaterialId material_at(Pixel pixel) const;
    const Paint& paint() const { return additions_.paint; }
    /// Of all that could come loose: what is blocked but not solid. The world must outlive it.
    Regions breakable_regions() const;

    /// Null if there is none.
    std::shared_ptr<const Piece> piece(EntityId id) const;
    const std::vector<std::shared_ptr<const Piece>>& pieces() const { return additions_.pieces; }
    /// Whether the pieces are past max_pieces, or their masks past max_piece_chunks(). Nothing is then
    /// lifted.
    bool is_crowded() const;
    std::size_t max_piece_chunks() const;

    /// The tile in a cell of any layer, or null if the cell is empty, broken or outside the layer.
    const TileKind* tile_at(TileAddress address) const;
    /// The same as a layer's cells have it: 0, or 1 + its kind.
    std::uint32_t cell_at(TileAddress address) const;
    /// The hit points that it has taken.
    int tile_damage(TileAddress address) const;
    /// The standing breakable tiles whose shape's rectangle touches `rect`, by layer and in reading order.
    std::vector<TileAddress> breakable_tiles_near(Rect rect) const;

    std::int64_t terrain_pixels() const { return terrain_pixels_; }
    int solid_tiles() const { return solid_tiles_; }
    int breakable_tiles() const { return breakable_tiles_; }

    /// The checksums are kept up by each edit, and cost nothing to read.
    std::uint64_t terrain_checksum() const { return terrain_checksum_ ^ paint().checksum(); }
    std::uint64_t chunk_checksum(std::size_t chunk) const { return chunk_summaries_[chunk].checksum; }
    /// In no order. In all others, terrain, solids and tiles are as the level has them.
    const std::vector<std::uint32_t>& edited_chunks() const { return edited_chunks_; }
    std::uint64_t tiles_checksum() const { return tiles_checksum_ ^ changed_tiles_checksum_; }
    /// 0 without pieces.
    std::uint64_t pieces_checksum() const { return pieces_checksum_; }

    /// One bit for each cell of each breakable layer, in order, lowest bit first; set where a tile broke.
    const Bytes& broken_cells() const { return broken_cells_; }

    /// For joining, seeking and repair. `chunk` must exist, and `bits` be as long as broken_cells().
    void set_terrain_chunk(std::size_t chunk, const Chunk& bits);
    void set_broken_cells(ByteView bits);
    const Additions& additions() const { return additions_; }
    /// Their tiles must pass can_hold_tile().
    void set_tiles_and_additions(ByteView broken_bits, Additions additions);

private:
    struct ChunkSummary {
        std::uint64_t checksum = 0;
        int pixels = 0;
        bool is_edited = false;
    };
    struct BreakableLayer {
        std::uint16_t index = 0;
        std::size_t first_bit = 0;
        /// Holds every shape in the layer, from its cell's corner.
        Rect reach;
    };

    Rect edit_terrain(const Edit& edit);
    Rect carve_from(Mask& terrain, const Paint& paint, const Edit& edit) const;
    Rect carve_without_trace(const Edit& edit);
    Rect apply_noise(const Edit& edit);
    void fill_shape(const Mask& shape, std::optional<Color> color);
    void mark_hollow(Mask carved);
    Rect restore();
    void add_assets(const std::shared_ptr<const Assets>& assets);
    bool summarise_chunks(Rect rect);
    void rebuild_blocked(Rect rect);
    void note_edited(Rect rect);
    void forget_edited();

    void find_breakable_layers();
    const BreakableLayer* find_breakable_layer(std::uint16_t index) const;
    Rect break_tile(TileAddress address);
    Rect damage_tile(TileAddress address, int damage);
    Rect set_tile(TileAddress address, std::uint32_t cell);
    Rect clear_breakable_cell(TileAddress address);
    Rect tile_reach(TileAddress address) const;
    void change_tile(TileAddress address, std::optional<ChangedTile> tile);
    void count_tiles();
    void break_cells(ByteView bits);
    void rebuild_solid(Rect rect);

    Rect lift(Pixel seed, EntityId id);
    void edit_piece(const Edit& edit);
    void split(const Piece& piece, Pixel seed, EntityId id);
    bool can_add_piece(EntityId id) const;
    void add_piece(PieceContent content);
    void put_piece(EntityId id, std::shared_ptr<const Piece> piece);

    Rect settle_piece(const Edit& edit);
    Rect deposit(const Edit& edit);
    void tidy(const Edit& edit);
    Rect crumble_from(Mask& terrain, const Paint& paint, const Edit& edit) const;

    std::shared_ptr<const Level> level_;
    int speck_size_px_;
    bool has_hardness_;
    std::vector<std::shared_ptr<const Assets>> added_assets_;
    Mask terrain_;
    Mask blocked_;
    std::optional<Mask> edited_solid_;
    Additions additions_;
    std::vector<ChunkSummary> chunk_summaries_;
    std::vector<std::uint32_t> edited_chunks_;
    std::vector<BreakableLayer> breakable_layers_;
    Bytes broken_cells_;
    std::int64_t terrain_pixels_ = 0;
    int solid_tiles_ = 0;
    int breakable_tiles_ = 0;
    int level_solid_tiles_ = 0;
    int level_breakable_tiles_ = 0;
    std::uint64_t terrain_checksum_ = 0;
    std::uint64_t tiles_checksum_ = 0;
    std::uint64_t changed_tiles_checksum_ = 0;
    std::uint64_t pieces_checksum_ = 0;
    std::size_t piece_chunks_ = 0;
};

}  // namespace rubble
