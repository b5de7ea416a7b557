#include "server/host/rooms/recordings.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <regex>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/recording/recording_file.h"
#include "server/host/log.h"

namespace rubble {

namespace {

namespace fs = std::filesystem;

/// A file named STEM-TIME-NUMBER.rubble, or STEM-NUMBER.rubble. A room's numbers rise with each of its files.
struct NumberedFile {
    std::string time;
    std::uint64_t number = 0;
    std::string stem;
    fs::path path;
};

/// Those whose names begin with `prefix`, the oldest first.
std::vector<NumberedFile> numbered_files(const fs::path& folder, const std::string& prefix, bool timed) {
    static const std::regex timed_name(R"(([\w-]+)-(\d{8}T\d{6}Z)-(\d{1,18})\.rubble)");
    static const std::regex untimed_name(R"((.+)()-(\d{1,18})\.rubble)");
    std::vector<NumberedFile> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder / ".", error), end; entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        std::smatch parts;
        if (name.starts_with(prefix) && std::regex_match(name, parts, timed ? timed_name : untimed_name))
            files.push_back({parts[2].str(), std::stoull(parts[3].str()), parts[1].str(), folder / name});
    }
    std::ranges::sort(files, {},
                      [](const NumberedFile& file) { return std::tie(file.time, file.number, file.stem); });
    return files;
}

/// What the names of a room's files begin with, folder included.
fs::path stem_of(const RecordingPolicy& policy, const std::string& room) {
    return policy.folder ? *policy.folder / room
                         : fs::path(*policy.file).replace_extension().concat("-" + room);
}

std::vector<NumberedFile> numbered_files_of(const RecordingPolicy& policy, const std::string& room) {
    const fs::path stem = stem_of(policy, room);
    const std::string name = stem.filename().string();
    std::vector<NumberedFile> files = numbered_files(stem.parent_path(), name, policy.folder.has_value());
    std::erase_if(files, [&](const NumberedFile& file) { return file.stem != name; });
    return files;
}

/// The name of `file`, or else the next that no file has.
fs::path unused_recording_path(const NumberedFile& file) {
    for (std::uint64_t number = file.number;; ++number) {
        fs::path path =
            fmt::format("{}{}{}-{}.rubble", file.stem, file.time.empty() ? "" : "-", file.time, number);
        if (std::error_code unreadable; !fs::exists(path, unreadable)) return path;
    }
}

/// Whether the file that a room opens next is that of --record itself.
bool takes_policy_file(const RecordingPolicy& policy, bool is_first_call) {
    std::error_code absent;
    const fs::file_status file = fs::status(*policy.file, absent);
    if (!fs::exists(file) || fs::is_character_file(file)) return true;
    return is_first_call && !(policy.continues && fs::is_regular_file(file));
}

/// A recorder holds a lock on its file.
bool is_being_written(const fs::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0;
    close(file);
    return locked;
}

/// Deletes the files that a killed server had only just begun, which hold nothing and would fail `verify`.
void remove_empty_recordings(const std::vector<NumberedFile>& files) {
    for (auto file = files.rbegin(); file != files.rend() && !is_being_written(file->path); ++file) {
        try {
            const RecordingFile sound(file->path);
            return;
        } catch (const EmptyRecordingError&) {
            std::error_code ignored;
            fs::remove(file->path, ignored);
        } catch (const InputError&) {
            return;
        }
    }
}

/// The latest file of a room that opens. A later one may have only just been begun, or been cut off at its
/// start by a full disk.
fs::path resume_point(const std::vector<NumberedFile>& files, const std::string& room) {
    for (const NumberedFile& file : std::views::reverse(files)) {
        try {
            if (file.stem == room) return RecordingFile(file.path).path();
        } catch (const InputError&) {
            continue;
        }
    }
    return {};
}

}  // namespace

std::vector<fs::path> recordings_of(const RecordingPolicy& policy, const std::string& room, bool owns_file) {
    std::vector<fs::path> paths;
    if (std::error_code absent; owns_file && policy.file && fs::exists(*policy.file, absent))
        paths.push_back(*policy.file);
    for (const NumberedFile& file : numbered_files_of(policy, room)) paths.push_back(file.path);
    std::ranges::reverse(paths);
    return paths;
}

RoomRecording room_recording(const RecordingPolicy& policy, const std::string& room, bool owns_file,
                             std::function<std::size_t()> count_rooms) {
    if (!policy.file && !policy.folder) return {};
    owns_file = owns_file && policy.file;
    const std::vector<NumberedFile> earlier = numbered_files_of(policy, room);
    remove_empty_recordings(earlier);
    NumberedFile last = earlier.empty() ? NumberedFile() : earlier.back();
    last.stem = stem_of(policy, room).string();
    // The policy's file counts as number 1.
    if (std::error_code absent; owns_file && policy.continues && fs::exists(*policy.file, absent))
        last.number = std::max<std::uint64_t>(last.number, 1);
    auto next_file = [=, count = std::move(count_rooms), is_first_call = true]() mutable {
        ++last.number;
        // A clock that is set back must not make a new file sort before an old one.
        if (policy.folder)
            last.time =
                std::max(last.time, fmt::format("{:%Y%m%dT%H%M%S}Z", fmt::gmtime(std::time(nullptr))));
        const auto open = [policy, room, owns_file, next = last,
                           is_first = std::exchange(is_first_call, false)] {
            const bool is_own = owns_file && takes_policy_file(policy, is_first);
            OutputFile file(
                is_own ? *policy.file : unused_recording_path(next),
                is_own && policy.overwrite ? OutputFile::Opening::replace : OutputFile::Opening::create);
            log_line(LogLevel::info, "recording to " + file.path().string(), room);
            return file;
        };
        RecordingTarget target{open};
        if (policy.quota_bytes)
            target.options.max_file_bytes = *policy.quota_bytes / std::max<std::size_t>(count(), 1);
        return target;
    };
    return {std::move(next_file), policy.folder.has_value()};
}

void enforce_quota(const fs::path& folder, std::uint64_t quota_bytes, const std::set<std::string>& rooms) {
    const std::vector<NumberedFile> files = numbered_files(folder, "", true);
    const auto size_of = [](const NumberedFile& file) {
        std::error_code error;
        const std::uint64_t bytes = fs::file_size(file.path, error);
        return error ? 0 : bytes;
    };
    std::map<std::string, fs::path> resume_points;
    std::uint64_t total_bytes = 0;
    for (const NumberedFile& file : files) total_bytes += size_of(file);
    for (auto file = files.begin(); file != files.end() && total_bytes > quota_bytes; ++file) {
        const std::uint64_t bytes = size_of(*file);
        // An empty file may be one whose recorder has not locked it yet.
        if (bytes == 0 || is_being_written(file->path)) continue;
        if (rooms.contains(file->stem)) {
            if (!resume_points.contains(file->stem))
                resume_points[file->stem] = resume_point(files, file->stem);
            if (file->path == resume_points[file->stem]) continue;
        }
        if (std::error_code error; !fs::remove(file->path, error)) continue;
        total_bytes -= bytes;
        log_line(LogLevel::info, fmt::format("deleted {} to keep within the quota", file->path.string()));
    }
}

}  // namespace rubble
