#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "common/protocol/flat.h"
#include "common/protocol/packed_paint.h"
#include "common/world/world.h"
#include "schema/view_generated.h"

// The plain encoding of the static world. Readers take a verified buffer, read a
// missing list as an empty one, and throw InputError.
namespace rubble {

/// How a world differs from its level.
struct WorldParts {
    const Level& level;
    /// With their numbers.
    std::vector<std::pair<std::uint32_t, const Chunk*>> chunks;
    const Bytes& broken_cells;
    Additions additions;
    std::vector<std::shared_ptr<const Assets>> assets;
};

/// With a packer, the paint is packed.
flatbuffers::Offset<fb::WorldState> write_parts(flat::Builder& builder, WorldParts parts,
                                                PaintPacker* packer);
/// The broken cells, the additions, and the chunks that differ from the level's.
flatbuffers::Offset<fb::WorldState> write_world(flat::Builder& builder, const World& world,
                                                PaintPacker* packer = nullptr);
/// Makes any world of the same level equal to the one that was written.
void read_world(const fb::WorldState& state, World& world);

/// The broken cells, the additions and the given chunks, which must exist.
flatbuffers::Offset<fb::WorldState> write_chunks(flat::Builder& builder, const World& world,
                                                 const std::vector<std::uint32_t>& chunks,
                                                 PaintPacker* packer = nullptr);
/// Leaves the other chunks as they are.
void read_chunks(const fb::WorldState& state, World& world);

}  // namespace rubble
