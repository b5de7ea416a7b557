#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/world/event.h"
#include "common/world/view.h"
#include "common/world/world.h"

// What a client must not miss: edits, events, and the match's status. A status is a View with a tick, an
// edit count, the round, the published values, and characters that have only a slot and a name.
namespace rubble {

struct Update {
    /// The status, without the characters and values that have not changed.
    View changes;
    std::vector<Slot> left_slots;
    std::vector<std::string> removed_keys;
    /// The last of these is edit number `changes.edit_count`.
    std::vector<Edit> edits;
    std::vector<Event> events;
    /// world_checksum() after these edits.
    std::optional<std::uint64_t> checksum;
    /// For a client that has fallen behind, in place of the edits: the `state` of a whole Ground.
    Bytes ground;
    /// Whether the status is unchanged, so that it can travel as a ShortUpdate, which leaves out the round.
    bool is_short = false;

    bool operator==(const Update&) const = default;
};

/// What turns a status into that of a later view. It has no edits or events.
Update status_update(const View& status, const View& view);

/// Keeps the status within limits.h whatever the update holds.
void apply_status(const Update& update, View& status);

std::uint64_t world_checksum(const World& world);

inline constexpr std::size_t max_bands = 1024;

/// A checksum for each of up to `bands` equal runs of the terrain's chunks.
std::vector<std::uint32_t> band_checksums(const World& world, std::size_t bands = max_bands);

/// The chunks in the bands where another copy of the world has other checksums.
std::vector<std::uint32_t> differing_chunks(const World& world,
                                            const std::vector<std::uint32_t>& other_bands);

}  // namespace rubble
