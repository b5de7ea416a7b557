#pragma once

#include <optional>
#include <vector>

#include "common/protocol/group_codec.h"
#include "common/world/world.h"

// The unreliable message from the server. A tick may take several, none of which needs another.
namespace rubble {

/// Numbers the MatchStart messages of a connection, and wraps.
using Epoch = std::uint8_t;

/// An input for tick `meant` came while the server was at tick `came`.
struct InputTiming {
    Tick meant = 0;
    Tick came = 0;
    bool operator==(const InputTiming&) const = default;
};

inline constexpr std::size_t max_snapshot_edits = 16;

struct SnapshotHeader {
    Epoch epoch = 0;
    Tick tick = 0;
    std::uint32_t edit_count = 0;
    std::optional<InputTiming> timing;
    /// A copy of the newest edits, so that one lost datagram does not hold up the picture.
    std::vector<Edit> edits;
    bool operator==(const SnapshotHeader&) const = default;
};

/// How many ticks before the snapshot each baseline is: rising, and then 0 for those that it lacks.
using BaselineAges = std::array<std::uint8_t, max_baselines>;

struct GroupRecord {
    GroupKey key;
    BaselineAges ages{};
    /// From GroupCodec. It belongs to whoever made the record.
    ByteView bytes;
};

struct Snapshot {
    SnapshotHeader header;
    Encoding encoding = Encoding::plain;
    /// By rising key.
    std::vector<GroupRecord> groups;
};

/// What a message takes besides its groups and edits, at most.
inline constexpr std::size_t snapshot_header_bytes = 64;

/// The most that its edits take.
std::size_t edit_bytes(const Snapshot& snapshot);

/// The most that `group` adds to a snapshot, after those that it already has.
std::size_t added_bytes(const Snapshot& snapshot, const GroupRecord& group);

Bytes encode_snapshot(const Snapshot& snapshot);

/// The groups point into `bytes`, and may be of kinds that this build does not know. Throws InputError.
Snapshot decode_snapshot(ByteView bytes);

}  // namespace rubble
