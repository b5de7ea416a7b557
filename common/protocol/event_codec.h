#pragma once

#include <span>
#include <vector>

#include "common/protocol/flat.h"
#include "common/world/event.h"
#include "schema/view_generated.h"

namespace rubble {

using FlatEvents = flatbuffers::Vector<flatbuffers::Offset<fb::Event>>;

/// An event's names and text are cut to this length, a report's and a menu's text aside.
inline constexpr std::size_t max_event_text_bytes = 1024;

flatbuffers::Offset<FlatEvents> write_events(flat::Builder& builder, std::span<const Event> events);
/// Leaves out events of a later version's types. Throws InputError.
std::vector<Event> read_events(const FlatEvents* events);

}  // namespace rubble
