#include "server/host/rooms/saves.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/recording/recording_file.h"
#include "server/host/log.h"

namespace rubble {
namespace {

constexpr const char* room_name_note = "host/room";
constexpr const char* opened_with_note = "host/opened_with";
constexpr const char* by_player_note = "host/by_player";

/// Empty if the file cannot be read, which the room that opens it will report.
std::string room_saved_in(const std::filesystem::path& path) try {
    return RecordingFile(path).notes()[room_name_note];
} catch (const InputError&) {
    return {};
}

}  // namespace

SaveFiles::SaveFiles(const ServerConfig& config) : config_(config) {
    if (!config.save || config.rooms.empty()) return;
    if (config.rooms.size() > 1) owner_ = room_saved_in(*config.save);
    // Else it goes to the first room, so that a save can be played under another name.
    if (!config.plan_of(owner_)) owner_ = config.rooms.front().name;
    std::error_code absent;
    owner_ = std::filesystem::exists(own_path(owner_), absent) ? "" : lower_case(owner_);
}

std::filesystem::path SaveFiles::own_path(const std::string& room) const {
    return std::filesystem::path(*config_.save).replace_extension("." + lower_case(room) + ".rubble");
}

std::optional<std::filesystem::path> SaveFiles::path_for(const std::string& room) const {
    if (!config_.save) return std::nullopt;
    return lower_case(room) == owner_ ? *config_.save : own_path(room);
}

void SaveFiles::label(Room& room, const std::string& name, const std::optional<std::string>& opened_with,
                      bool is_by_player) const {
    if (!config_.save) return;
    room.set_note(room_name_note, name);
    room.set_note(opened_with_note, opened_with);
    room.set_note(by_player_note, is_by_player ? std::optional<std::string>("true") : std::nullopt);
}

std::vector<OpenedRoom> SaveFiles::opened_rooms() const {
    if (!config_.save) return {};
    const std::string prefix = config_.save->stem().string() + ".";
    std::vector<OpenedRoom> rooms;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(config_.save->parent_path() / ".", error), end;
         entry != end; entry.increment(error)) {
        const std::string file = entry->path().filename().string();
        if (!file.starts_with(prefix)) continue;
        const std::string name = file.substr(prefix.size(), file.find('.', prefix.size()) - prefix.size());
        if (own_path(name).filename() != file || config_.plan_of(name)) continue;
        try {
            Notes notes = RecordingFile(entry->path()).notes();
            // A copy of a save has the notes of the original, but not its name.
            if (notes.contains(opened_with_note) && lower_case(notes[room_name_note]) == name)
                rooms.push_back(
                    {notes[room_name_note], notes[opened_with_note], notes.contains(by_player_note)});
        } catch (const InputError& unreadable) {
            log_line(LogLevel::error, unreadable.what());
        }
    }
    std::ranges::sort(rooms, {}, &OpenedRoom::name);
    return rooms;
}

void SaveFiles::set_aside(const std::string& room) const {
    const std::optional<std::filesystem::path> path = path_for(room);
    if (!path) return;
    const std::string closed = path->string() + ".closed";
    std::error_code error;
    std::filesystem::rename(*path, closed, error);
    if (error) {
        log_line(LogLevel::error, fmt::format("{}: cannot rename it: {}", path->string(), error.message()),
                 room);
    } else {
        log_line(LogLevel::info, "its save is now " + closed, room);
    }
}

void SaveFiles::remove(const std::string& room) const {
    const std::optional<std::filesystem::path> path = path_for(room);
    std::error_code error;
    if (path) std::filesystem::remove(*path, error);
    if (error)
        log_line(LogLevel::error, fmt::format("{}: cannot delete it: {}", path->string(), error.message()),
                 room);
}

}  // namespace rubble
