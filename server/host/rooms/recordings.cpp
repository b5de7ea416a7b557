#include "server/host/rooms/recordings.h"

#include <algorithm>
#include <regex>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/host/log.h"

namespace rubble {

namespace {

namespace fs = std::filesystem;

/// STEM-NUMBER.rubble, with the next number that no file has.
fs::path unused_recording_path(const std::string& stem, std::uint64_t& number) {
    for (;; ++number) {
        fs::path path = fmt::format("{}-{}.rubble", stem, number);
        std::error_code unreadable;
        if (!fs::exists(path, unreadable)) return path;
    }
}

/// A recorder holds a lock on its file.
bool is_being_written(const fs::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0;
    close(file);
    return locked;
}

struct StoredRecording {
    fs::file_time_type written;
    fs::path path;
    std::uint64_t bytes = 0;
};

std::vector<StoredRecording> stored_recordings(const fs::path& folder) {
    static const std::regex own_name(R"([\w-]+-\d{8}T\d{6}Z-\d+\.rubble)");
    std::vector<StoredRecording> recordings;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!std::regex_match(entry->path().filename().string(), own_name)) continue;
        const std::uint64_t bytes = entry->file_size(error);
        if (!error && bytes > 0) recordings.push_back({entry->last_write_time(error), entry->path(), bytes});
    }
    std::ranges::sort(recordings, {}, &StoredRecording::written);
    return recordings;
}

}  // namespace

RoomOptions recording_options(const RecordingPolicy& policy, const std::string& room, bool owns_file,
                              std::function<std::size_t()> count_rooms) {
    if (!policy.file && !policy.folder) return {};
    auto open_recorder = [=, count = std::move(count_rooms), match = std::uint64_t{0}](
                             const Simulation& simulation) mutable -> std::optional<Recorder> {
        ++match;
        RecorderOptions options;
        fs::path path;
        if (policy.folder) {
            const std::string stem =
                fmt::format("{}-{:%Y%m%dT%H%M%S}Z", room, fmt::gmtime(std::time(nullptr)));
            path = unused_recording_path((*policy.folder / stem).string(), match);
            if (policy.quota_bytes)
                options.max_file_bytes = *policy.quota_bytes / std::max<std::size_t>(count(), 1);
        } else if (owns_file && match == 1) {
            path = *policy.file;
            options.overwrite = policy.overwrite;
        } else {
            path = unused_recording_path(fs::path(*policy.file).replace_extension().string() + "-" + room,
                                         match);
        }
        Recorder recorder(path, simulation, options);
        log_line(LogLevel::info, "recording to " + path.string(), room);
        return recorder;
    };
    return {.open_recorder = std::move(open_recorder), .match_per_round = policy.folder.has_value()};
}

void enforce_quota(const fs::path& folder, std::uint64_t quota_bytes) {
    const std::vector<StoredRecording> recordings = stored_recordings(folder);
    std::uint64_t total_bytes = 0;
    for (const StoredRecording& recording : recordings) total_bytes += recording.bytes;
    for (const StoredRecording& recording : recordings) {
        if (total_bytes <= quota_bytes) return;
        std::error_code error;
        if (is_being_written(recording.path) || !fs::remove(recording.path, error)) continue;
        total_bytes -= recording.bytes;
        log_line(LogLevel::info, fmt::format("deleted {} to keep within the quota", recording.path.string()));
    }
}

}  // namespace rubble
