#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "server/host/http/metrics.h"
#include "server/host/levels/level_library.h"
#include "server/host/reports/report_queue.h"
#include "server/host/rooms/player_rooms.h"
#include "server/host/rooms/room_directory.h"
#include "server/host/udp/bans.h"

namespace rubble {

enum class ServerPhase : std::uint8_t { starting, ready, draining, stopping };

struct ServerStatus {
    ServerPhase phase = ServerPhase::starting;
    Duration uptime{};
    Key public_key{};
    bool takes_password = false;
    bool takes_token = false;
    ListenerStats listener;
    std::vector<RoomStatus> rooms;
    std::chrono::system_clock::time_point started;
    ReportStats reports;
};

/// What the server's threads share.
class SharedState {
public:
    SharedState(const ServerConfig& server_config, RoomServices services, RoomDirectory::Starter start);

    const ServerConfig& config;
    LevelLibrary levels;
    ReportQueue reports;
    RoomDirectory rooms;
    PlayerRooms player_rooms{config, rooms};
    BanList bans;
    std::atomic<ServerPhase> phase = ServerPhase::starting;

    /// Writes the bans to --ban-file, if there is one. Throws InputError.
    void save_bans();

    /// The router calls this several times a second, which also shows that it is alive.
    void publish(const ListenerStats& listener, Instant now);

    /// What is stuck, if the router has been for five seconds or a room lags by as much.
    std::optional<std::string> stall(Instant now = std::chrono::steady_clock::now()) const;
    /// A stall, or else a room that cannot write its save or recording. The latter is still fit to play in,
    /// and ending the server would lose what it has not saved.
    std::optional<std::string> health_problem(Instant now = std::chrono::steady_clock::now()) const;
    bool healthy(Instant now = std::chrono::steady_clock::now()) const { return !health_problem(now); }
    int players() const;

    /// As RoomDirectory::take_finished(), and keeps what the players' rooms among them have counted.
    RoomDirectory::Rooms take_finished_rooms();
    /// Of all that there have been.
    RoomFigures player_room_figures() const;
    /// The server's status, with that of these rooms.
    ServerStatus status(const RoomDirectory::Rooms& of) const;

private:
    Instant started_ = std::chrono::steady_clock::now();
    std::chrono::system_clock::time_point started_on_calendar_ = std::chrono::system_clock::now();
    Key public_key_;
    std::mutex ban_file_mutex_;
    mutable std::mutex mutex_;
    ListenerStats listener_;
    Instant published_at_;
    RoomFigures closed_player_rooms_;
};

}  // namespace rubble
