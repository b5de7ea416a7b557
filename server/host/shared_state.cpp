#include "server/host/shared_state.h"

namespace rubble {

namespace {

/// Anyone who can reach --http may read of the server's health.
std::string room_in_public(const HostedRoom& room) {
    return room.kind() == RoomKind::player_private ? "a private room" : "the room " + room.name();
}

}  // namespace

SharedState::SharedState(const ServerConfig& server_config, RoomServices services,
                         RoomDirectory::Starter start)
    : config(server_config),
      levels(config),
      rooms(config, levels, std::move(services), std::move(start)),
      bans(config.bans),
      public_key_(server_public_key(config.listener.secret_key)) {}

void SharedState::save_bans() {
    const std::lock_guard lock(ban_file_mutex_);
    if (config.ban_file) write_ban_file(*config.ban_file, bans.entries());
}

void SharedState::publish(const ListenerStats& listener, Instant now) {
    const std::lock_guard lock(mutex_);
    listener_ = listener;
    published_at_ = now;
}

std::optional<std::string> SharedState::stall(Instant now) const {
    constexpr Duration stuck_after = TickSchedule::unhealthy_lag;
    // Resuming a long match takes a while, and no loop runs until then.
    if (phase == ServerPhase::starting) return std::nullopt;
    for (const auto& room : rooms.all()) {
        if (room->lag(now) >= stuck_after)
            return "stuck: " + room_in_public(*room) + " is far behind its clock";
    }
    const std::lock_guard lock(mutex_);
    if (now - published_at_ >= stuck_after) return "stuck: datagrams are not being routed";
    return std::nullopt;
}

std::optional<std::string> SharedState::health_problem(Instant now) const {
    if (std::optional<std::string> stalled = stall(now)) return stalled;
    for (const auto& room : rooms.all()) {
        const std::string failure = room->write_failure();
        if (failure.empty()) continue;
        // The failure names a file, and that names its room.
        return fmt::format("writing has failed in {}: {}", room_in_public(*room),
                           room->kind() == RoomKind::player_private ? "see the log" : failure);
    }
    return std::nullopt;
}

int SharedState::players() const {
    int count = 0;
    for (const auto& room : rooms.all()) count += room->players();
    return count;
}

RoomDirectory::Rooms SharedState::take_finished_rooms() {
    const std::lock_guard lock(mutex_);
    RoomDirectory::Rooms finished = rooms.take_finished();
    for (const auto& room : finished) {
        if (room->kind() != RoomKind::regular) closed_player_rooms_.add(room->status(), true);
    }
    return finished;
}

RoomFigures SharedState::player_room_figures() const {
    const std::lock_guard lock(mutex_);
    RoomFigures figures = closed_player_rooms_;
    for (const auto& room : rooms.all()) {
        if (room->kind() != RoomKind::regular) figures.add(room->status(), room->closing());
    }
    return figures;
}

ServerStatus SharedState::status(const RoomDirectory::Rooms& of) const {
    ServerStatus status{phase, std::chrono::steady_clock::now() - started_, public_key_,
                        config.listener.password.has_value(), config.listener.token_key.has_value()};
    status.started = started_on_calendar_;
    status.reports = reports.stats();
    for (const auto& room : of) {
        if (!room->closing()) status.rooms.push_back(room->status());
    }
    const std::lock_guard lock(mutex_);
    status.listener = listener_;
    return status;
}

}  // namespace rubble
