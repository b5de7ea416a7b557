#pragma once

#include <map>
#include <memory>
#include <vector>

#include "common/protocol/world_codec.h"
#include "common/world/match_setup.h"

namespace rubble {

/// How a World differs from its level. Copies share the parts that did not change between them, so the next
/// one costs what has changed since, whatever the level's size.
class GroundCopy {
public:
    /// Of a world that has had no edits.
    GroundCopy(const World& world, const MatchSetup& setup);

    /// Brings it up to date with the same world.
    void update(const World& world);
    flatbuffers::Offset<fb::WorldState> write(flat::Builder& builder) const;
    World world() const;

private:
    struct SharedChunk {
        std::uint64_t checksum = 0;
        /// Null while it is as the level has it.
        std::shared_ptr<const Chunk> bits;
    };

    Additions additions() const;

    std::shared_ptr<const Level> level_;
    int speck_size_px_;
    std::vector<SharedChunk> chunks_;
    std::uint64_t tiles_checksum_;
    std::shared_ptr<const Bytes> broken_cells_;
    std::shared_ptr<const std::map<TileAddress, ChangedTile>> tiles_;
    std::shared_ptr<const Paint> paint_;
    std::vector<std::shared_ptr<const Piece>> pieces_;
};

}  // namespace rubble
