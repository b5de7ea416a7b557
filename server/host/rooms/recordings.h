#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "server/room/room.h"

namespace rubble {

/// Where matches are recorded: in `file`, in `folder`, or nowhere.
struct RecordingPolicy {
    /// For the first match of the first room. Any other goes beside it, under a longer name.
    std::optional<std::filesystem::path> file;
    bool overwrite = false;
    /// A file for each round.
    std::optional<std::filesystem::path> folder;
    std::optional<std::uint64_t> quota_bytes;
};

/// How one room records. `owns_file` gives its first match the policy's file. Files that are being written
/// cannot be deleted, so each may take only a share of the quota, which `count_rooms` sets.
RoomOptions recording_options(const RecordingPolicy& policy, const std::string& room, bool owns_file,
                              std::function<std::size_t()> count_rooms);

/// Deletes the oldest of the server's recordings in a folder until the rest fit. It spares those that are
/// being written, and neither counts nor touches files with other names.
void enforce_quota(const std::filesystem::path& folder, std::uint64_t quota_bytes);

}  // namespace rubble
