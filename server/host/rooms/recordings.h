#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/room/room.h"

// The names of a server's recordings, and its quota. Files are ordered by their names and never by their
// times, which copying a folder changes.
namespace rubble {

/// Where matches are recorded: in `file`, in `folder`, or nowhere.
struct RecordingPolicy {
    /// For the first match of the first room. Any other goes beside it, under a longer name.
    std::optional<std::filesystem::path> file;
    bool overwrite = false;
    /// A file for each round.
    std::optional<std::filesystem::path> folder;
    std::optional<std::uint64_t> quota_bytes;
    /// The matches may be those of an earlier server, so `file` is kept if it exists.
    bool continues = false;
};

/// What a room has recorded so far, the latest first. `owns_file` counts the policy's file as its first.
std::vector<std::filesystem::path> recordings_of(const RecordingPolicy& policy, const std::string& room,
                                                 bool owns_file);

/// How one room records, after the files that it has, of which it deletes the last if they are empty. Files
/// that are being written cannot be deleted, so each may take only a share of the quota, which `count_rooms`
/// sets.
RoomRecording room_recording(const RecordingPolicy& policy, const std::string& room, bool owns_file,
                             std::function<std::size_t()> count_rooms);

/// Deletes the oldest of the server's recordings in a folder until the rest fit. It spares those that are
/// being written, and the one from which each of `rooms` would resume. It neither counts nor touches files
/// with other names.
void enforce_quota(const std::filesystem::path& folder, std::uint64_t quota_bytes,
                   const std::set<std::string>& rooms);

}  // namespace rubble
