#include "server/sim/checkpoint/ground_copy.h"

#include "common/protocol/world_codec.h"

namespace rubble {

GroundCopy::GroundCopy(const World& world, const MatchSetup& setup)
    : level_(setup.level),
      speck_size_px_(setup.settings.terrain.speck_size),
      chunks_(world.terrain().chunks().size()),
      tiles_checksum_(world.tiles_checksum()),
      broken_cells_(std::make_shared<const Bytes>(world.broken_cells())),
      tiles_(std::make_shared<const std::map<TileAddress, ChangedTile>>()),
      paint_(std::make_shared<const Paint>()) {
    for (std::size_t i = 0; i < chunks_.size(); ++i) chunks_[i].checksum = world.chunk_checksum(i);
}

void GroundCopy::update(const World& world) {
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
        if (chunks_[i].checksum == world.chunk_checksum(i)) continue;
        const Chunk& bits = world.terrain().chunks()[i];
        const bool is_the_levels = bits == level_->terrain.chunks()[i];
        chunks_[i] = {world.chunk_checksum(i), is_the_levels ? nullptr : std::make_shared<const Chunk>(bits)};
    }
    if (std::exchange(tiles_checksum_, world.tiles_checksum()) != world.tiles_checksum()) {
        broken_cells_ = std::make_shared<const Bytes>(world.broken_cells());
        tiles_ = std::make_shared<const std::map<TileAddress, ChangedTile>>(world.additions().tiles);
    }
    if (paint_->checksum() != world.paint().checksum()) paint_ = std::make_shared<const Paint>(world.paint());
    pieces_ = world.pieces();
}

Additions GroundCopy::additions() const {
    return {*tiles_, *paint_, pieces_};
}

flatbuffers::Offset<fb::WorldState> GroundCopy::write(flat::Builder& builder) const {
    WorldParts parts{*level_, {}, *broken_cells_, additions()};
    for (std::uint32_t i = 0; i < chunks_.size(); ++i) {
        if (chunks_[i].bits) parts.chunks.emplace_back(i, chunks_[i].bits.get());
    }
    PaintPacker packer;
    return write_parts(builder, std::move(parts), &packer);
}

World GroundCopy::world() const {
    World world(level_, speck_size_px_);
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
        if (chunks_[i].bits) world.set_terrain_chunk(i, *chunks_[i].bits);
    }
    world.set_tiles_and_additions(*broken_cells_, additions());
    return world;
}

}  // namespace rubble
