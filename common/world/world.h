#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "common/core/bytes.h"
#include "common/world/edit.h"
#include "common/world/level.h"
#include "common/world/mask.h"

namespace rubble {

struct TileAddress {
    std::uint16_t layer = 0;
    Pixel cell;
    bool operator==(const TileAddress&) const = default;
};

/// The static world as it is now: a level's terrain and tiles after some edits.
class World {
public:
    World(std::shared_ptr<const Level> level, int speck_size_px);

    /// Returns a rectangle that holds every pixel or tile picture that changed, which is empty if none did.
    /// An edit that is out of range changes nothing.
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
    /// All that stops a body: terrain, solids and standing tiles.
    const Mask& blocked() const { return blocked_; }

    /// The tile in a cell of any layer, or null if the cell is empty, broken or outside the layer.
    const TileKind* tile_at(TileAddress address) const;
    /// The standing breakable tiles whose shape's rectangle touches `rect`, by layer and in reading order.
    std::vector<TileAddress> breakable_tiles_near(Rect rect) const;

    std::int64_t terrain_pixels() const { return terrain_pixels_; }
    int solid_tiles() const { return solid_tiles_; }
    int breakable_tiles() const { return breakable_tiles_; }

    /// The checksums are kept up by each edit, and cost nothing to read.
    std::uint64_t terrain_checksum() const { return terrain_checksum_; }
    std::uint64_t chunk_checksum(std::size_t chunk) const { return chunk_summaries_[chunk].checksum; }
    std::uint64_t tiles_checksum() const { return tiles_checksum_; }

    /// One bit for each cell of each breakable layer, in order, lowest bit first; set where a tile broke.
    const Bytes& broken_cells() const { return broken_cells_; }

    /// For joining, seeking and repair. `chunk` must exist, and `bits` be as long as broken_cells().
    void set_terrain_chunk(std::size_t chunk, const Chunk& bits);
    void set_broken_cells(ByteView bits);

private:
    struct ChunkSummary {
        std::uint64_t checksum = 0;
        int pixels = 0;
    };
    struct BreakableLayer {
        std::uint16_t index = 0;
        std::size_t first_bit = 0;
        /// Holds every shape in the layer, from its cell's corner.
        Rect reach;
    };

    Rect edit_disc(const Edit& edit);
    Rect break_tile(TileAddress address);
    Rect restore();
    void add_assets(const std::shared_ptr<const Assets>& assets);
    void mark_broken(std::size_t bit);
    const BreakableLayer* find_breakable_layer(std::uint16_t index) const;
    bool summarise_chunks(Rect rect);
    void rebuild_blocked(Rect rect);

    std::shared_ptr<const Level> level_;
    int speck_size_px_;
    std::vector<std::shared_ptr<const Assets>> added_assets_;
    Mask terrain_;
    Mask blocked_;
    std::vector<ChunkSummary> chunk_summaries_;
    std::vector<BreakableLayer> breakable_layers_;
    Bytes broken_cells_;
    std::int64_t terrain_pixels_ = 0;
    int solid_tiles_ = 0;
    int breakable_tiles_ = 0;
    std::uint64_t terrain_checksum_ = 0;
    std::uint64_t tiles_checksum_ = 0;
};

}  // namespace rubble
