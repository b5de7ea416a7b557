#include "server/sim/checkpoint/ground_copy.h"

#include "common/protocol/additions_codec.h"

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
    std::vector<std::uint32_t> changed;
    std::vector<std::uint64_t> rows;
    for (std::uint32_t i = 0; i < chunks_.size(); ++i) {
        if (!chunks_[i].bits) continue;
        changed.push_back(i);
        rows.insert(rows.end(), chunks_[i].bits->begin(), chunks_[i].bits->end());
    }
    const Bytes added = encode_additions(additions());
    return fb::CreateWorldStateDirect(builder, &changed, &rows, broken_cells_.get(), nullptr, &added);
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
