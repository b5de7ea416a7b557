#pragma once

#include <vector>

#include "common/protocol/flat.h"
#include "common/world/world.h"
#include "schema/view_generated.h"

// The plain encoding of the static world. Readers take a verified buffer, read a
// missing list as an empty one, and throw InputError.
namespace rubble {

/// The broken cells, the additions, and the chunks that differ from the level's.
flatbuffers::Offset<fb::WorldState> write_world(flat::Builder& builder, const World& world);
/// Makes any world of the same level equal to the one that was written.
void read_world(const fb::WorldState& state, World& world);

/// The broken cells, the additions and the given chunks, which must exist.
flatbuffers::Offset<fb::WorldState> write_chunks(flat::Builder& builder, const World& world,
                                                 const std::vector<std::uint32_t>& chunks);
/// Leaves the other chunks as they are.
void read_chunks(const fb::WorldState& state, World& world);

}  // namespace rubble
