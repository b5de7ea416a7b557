#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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

/// One of a room's files. The numbers rise with each that it makes.
struct RoomFile {
    std::filesystem::path path;
    std::uint64_t number = 0;
};

/// What a room has recorded so far, the latest first. `owns_file` counts the policy's file as its first.
std::vector<RoomFile> recordings_of(const RecordingPolicy& policy, const std::string& room, bool owns_file);

/// How one room records, after the file with `last_number` or from the start if that is 0. Files that are
/// being written cannot be deleted, so each may take only a share of the quota, which `count_rooms` sets.
RoomRecording room_recording(const RecordingPolicy& policy, const std::string& room, bool owns_file,
                             std::uint64_t last_number, std::function<std::size_t()> count_rooms);

/// For a file of the policy's, while the server has this many rooms.
RecorderOptions recorder_options(const RecordingPolicy& policy, std::size_t rooms);

/// Deletes the oldest of the server's recordings in a folder until the rest fit. It spares those that are
/// being written, and neither counts nor touches files with other names.
void enforce_quota(const std::filesystem::path& folder, std::uint64_t quota_bytes);

}  // namespace rubble
