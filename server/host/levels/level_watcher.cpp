#include "server/host/levels/level_watcher.h"

#include <algorithm>
#include <utility>

namespace rubble {

namespace {

constexpr Duration watch_interval = std::chrono::milliseconds(100);
constexpr Tick reload_trial_ticks = ticks_per_second;

std::vector<std::string> players_in(const RoomStatus& room) {
    std::vector<std::string> names;
    for (const MemberInfo& member : room.members) {
        if (!member.spectator) names.push_back(member.name);
    }
    return names;
}

}  // namespace

void LevelWatcher::start() {
    thread_ = std::jthread([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            look();
            std::this_thread::sleep_for(watch_interval);
        }
    });
}

void LevelWatcher::look() {
    std::erase_if(watched_, [](const auto& entry) { return entry.first.expired(); });
    for (const std::shared_ptr<HostedRoom>& room : server_.rooms.all()) {
        Watched& watched = watched_[room];
        if (const std::shared_ptr<const Level> level = room->level(); watched.level.lock() != level)
            watched = {level, source_for(room->name(), level)};
        if (watched.source.path.empty() || room->closing()) continue;

        FileStamps present = watched.source.files;
        for (auto& [path, stamp] : present) stamp = stamp_of(path);
        const bool has_settled = std::exchange(watched.last_seen, present) == present;
        if (has_settled && present != watched.source.files) reload(*room, watched.source);
    }
}

LevelSource LevelWatcher::source_for(const std::string& room, const std::weak_ptr<const Level>& level) const {
    if (std::optional<LevelSource> source = server_.levels.source_of(level)) return std::move(*source);
    const RoomPlan* resumed = server_.config.plan_of(room);
    return resumed ? resumed->source : LevelSource();
}

void LevelWatcher::reload(HostedRoom& room, LevelSource& source) {
    log_line(LogLevel::info, "reloading " + source.path.string(), room.name());
    try {
        Scenario scenario = server_.levels.load(source);
        const std::vector<std::string> errors =
            try_rules(scenario, reload_trial_ticks, players_in(room.status()));
        if (errors.empty()) return RoomDirectory::change_level(room, std::move(scenario), source.name);
        for (const std::string& error : errors) log_lines(LogLevel::error, error, room.name());
    } catch (const std::exception& error) {
        log_line(LogLevel::error, error.what(), room.name());
    }
    log_line(LogLevel::warning, "the old match goes on", room.name());
}

}  // namespace rubble
