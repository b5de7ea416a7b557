#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "server/host/config/config.h"
#include "server/host/levels/level_library.h"
#include "server/host/rooms/hosted_room.h"
#include "server/host/rooms/saves.h"

namespace rubble {

/// A server's rooms. Any thread may use it. A level's `name` is what LevelLibrary::load() takes, or empty for
/// the room's own level. A save holds it, so that the level can be loaded again.
class RoomDirectory {
public:
    using Rooms = std::vector<std::shared_ptr<HostedRoom>>;
    /// Schedules a new room's ticks.
    using Starter = std::function<void(const std::shared_ptr<HostedRoom>&)>;

    RoomDirectory(const ServerConfig& config, LevelLibrary& levels, RoomServices services, Starter start);

    /// Opens the configuration's rooms, and those that were opened later and --save has kept. Throws
    /// InputError for the former, and logs a failure of the latter.
    void open_planned();
    /// Throws InputError, also if the name is taken or there are too many rooms.
    std::shared_ptr<HostedRoom> open(const std::string& name, Scenario scenario,
                                     const std::string& level_name = {}, RoomKind kind = RoomKind::regular);
    /// Throws InputError, and the old match goes on.
    static void change_level(HostedRoom& room, Scenario scenario, const std::string& name = {});
    /// The same, once the round is over.
    static void queue_level(HostedRoom& room, Scenario scenario, const std::string& name);

    /// In any letter case. The empty name is the first regular room's. Null if there is none that is open.
    std::shared_ptr<HostedRoom> find(std::string_view name) const;
    /// In the order that they were opened, closing ones too.
    Rooms all() const;

    /// Those that anyone may know of: neither private nor closing.
    Rooms listed() const;
    Rooms take_finished();
    /// No room opens after this.
    void stop_all(const DisconnectReason& why);

private:
    std::vector<std::string> rooms_with_space(const std::string& besides) const;
    RoomOptions options_for(const std::string& name, bool is_first) const;
    RoomResuming resuming_for(const RoomPlan& plan, bool is_first) const;
    /// Begins a match or goes on with a stored one, and logs which.
    Room make_room(const std::string& name, Scenario scenario, RoomOptions options) const;
    void wait_for_save_of(const std::string& name) const;
    std::shared_ptr<HostedRoom> add(const std::string& name, Room room,
                                    const std::optional<std::string>& opened_with, RoomKind kind);

    const ServerConfig& config_;
    LevelLibrary& levels_;
    const SaveFiles saves_{config_};
    RoomServices services_;
    Starter start_;
    /// Held while a room is being made, which may take long.
    std::mutex opening_mutex_;
    mutable std::mutex mutex_;
    Rooms rooms_;
    std::optional<DisconnectReason> stopped_;
};

}  // namespace rubble
