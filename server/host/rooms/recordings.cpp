#include "server/host/rooms/recordings.h"

#include <algorithm>
#include <map>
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
fs::path unused_recording_path(const std::string& stem, std::uint64_t number) {
    for (;; ++number) {
        fs::path path = fmt::format("{}-{}.rubble", stem, number);
        std::error_code unreadable;
        if (!fs::exists(path, unreadable)) return path;
    }
}

/// What the names of a room's files begin with, folder included.
std::string stem_of(const RecordingPolicy& policy, const std::string& room) {
    return policy.folder ? (*policy.folder / room).string()
                         : fs::path(*policy.file).replace_extension().string() + "-" + room;
}

bool is_newer(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    return fs::last_write_time(a, absent) > fs::last_write_time(b, absent);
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

std::vector<RoomFile> recordings_of(const RecordingPolicy& policy, const std::string& room, bool owns_file) {
    static const std::regex timed(R"(-(\d{8}T\d{6}Z)-(\d{1,18})\.rubble)");
    static const std::regex untimed(R"(()-(\d{1,18})\.rubble)");
    const fs::path stem = stem_of(policy, room);
    const std::string prefix = stem.filename().string();
    std::map<std::pair<std::string, std::uint64_t>, fs::path, std::greater<>> by_age;
    std::error_code error;
    for (fs::directory_iterator entry(stem.parent_path() / ".", error); entry != fs::directory_iterator();
         entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        if (!name.starts_with(prefix)) continue;
        const std::string rest = name.substr(prefix.size());
        if (std::smatch parts; std::regex_match(rest, parts, policy.folder ? timed : untimed))
            by_age[{parts[1].str(), std::stoull(parts[2].str())}] = stem.parent_path() / name;
    }
    std::vector<RoomFile> files;
    files.reserve(by_age.size() + 1);
    for (const auto& [age, path] : by_age) files.push_back({path, age.second});
    if (owns_file && policy.file) {
        // Those of an earlier run stay where --overwrite has begun the first file anew.
        std::erase_if(files, [&](const RoomFile& file) { return is_newer(*policy.file, file.path); });
        if (fs::exists(*policy.file, error)) files.push_back({*policy.file, 1});
    }
    return files;
}

RecorderOptions recorder_options(const RecordingPolicy& policy, std::size_t rooms) {
    RecorderOptions options;
    if (policy.quota_bytes) options.max_file_bytes = *policy.quota_bytes / std::max<std::size_t>(rooms, 1);
    return options;
}

RoomRecording room_recording(const RecordingPolicy& policy, const std::string& room, bool owns_file,
                             std::uint64_t last_number, std::function<std::size_t()> count_rooms) {
    if (!policy.file && !policy.folder) return {};
    auto next_file = [=, count = std::move(count_rooms), number = last_number]() mutable {
        ++number;
        const auto open = [policy, room, number, is_own = owns_file && policy.file && number == 1] {
            std::string stem = stem_of(policy, room);
            if (policy.folder) stem += fmt::format("-{:%Y%m%dT%H%M%S}Z", fmt::gmtime(std::time(nullptr)));
            OutputFile file(
                is_own ? *policy.file : unused_recording_path(stem, number),
                is_own && policy.overwrite ? OutputFile::Opening::replace : OutputFile::Opening::create);
            log_line(LogLevel::info, "recording to " + file.path().string(), room);
            return file;
        };
        return RecordingTarget{open, recorder_options(policy, count())};
    };
    return {std::move(next_file), policy.folder.has_value()};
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
