#pragma once

#include <span>
#include <vector>

#include "common/protocol/flat.h"
#include "common/world/event.h"
#include "common/world/world.h"
#include "schema/view_generated.h"

// The plain encoding of the static world and of what happens to it. Readers take a verified buffer, read a
// missing list as an empty one, and throw InputError.
namespace rubble {

using FlatEdits = flatbuffers::Vector<const fb::Edit*>;
using FlatEvents = flatbuffers::Vector<flatbuffers::Offset<fb::Event>>;

/// An event's names and text are cut to this length.
inline constexpr std::size_t max_event_text_bytes = 1024;

flatbuffers::Offset<FlatEdits> write_edits(flat::Builder& builder, std::span<const Edit> edits);
std::vector<Edit> read_edits(const FlatEdits* edits);

flatbuffers::Offset<FlatEvents> write_events(flat::Builder& builder, std::span<const Event> events);
/// Leaves out events of a later version's types.
std::vector<Event> read_events(const FlatEvents* events);

/// The broken cells, and the chunks that differ from the level's.
flatbuffers::Offset<fb::WorldState> write_world(flat::Builder& builder, const World& world);
/// Makes any world of the same level equal to the one that was written.
void read_world(const fb::WorldState& state, World& world);

/// The broken cells and the given chunks, which must exist.
flatbuffers::Offset<fb::WorldState> write_chunks(flat::Builder& builder, const World& world,
                                                 const std::vector<std::uint32_t>& chunks);
/// Leaves the other chunks as they are.
void read_chunks(const fb::WorldState& state, World& world);

}  // namespace rubble
