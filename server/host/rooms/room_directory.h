#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "server/host/config/config.h"
#include "server/host/rooms/hosted_room.h"

namespace rubble {

/// A server's rooms. Any thread may use it.
class RoomDirectory {
public:
    using Rooms = std::vector<std::shared_ptr<HostedRoom>>;
    /// Schedules a new room's ticks.
    using Starter = std::function<void(const std::shared_ptr<HostedRoom>&)>;

    RoomDirectory(const ServerConfig& config, RoomServices services, Starter start);

    /// Opens the configuration's rooms. Throws InputError.
    void open_planned();
    /// Throws InputError, also if the name is taken or there are too many rooms.
    std::shared_ptr<HostedRoom> open(const std::string& name, Scenario scenario);
    /// Throws InputError, and the old match goes on.
    static void change_level(HostedRoom& room, Scenario scenario);
    /// The same, once the round is over.
    static void queue_level(HostedRoom& room, Scenario scenario);

    /// In any letter case. The empty name is the first room's. Null if there is none that is open.
    std::shared_ptr<HostedRoom> find(std::string_view name) const;
    /// In the order that they were opened, closing ones too.
    Rooms all() const;
    Rooms take_finished();
    /// No room opens after this.
    void stop_all(const DisconnectReason& why);

private:
    RoomOptions options_for(const std::string& name, bool is_first, const RecordingPolicy& policy,
                            std::uint64_t last_file_number = 0) const;
    /// From its scenario if it has recorded nothing to go on with.
    Room resume(const RoomPlan& plan, bool is_first) const;
    std::shared_ptr<HostedRoom> add(const std::string& name, Room room);

    const ServerConfig& config_;
    RoomServices services_;
    Starter start_;
    /// Held while a room is being made, which may take long.
    std::mutex opening_mutex_;
    mutable std::mutex mutex_;
    Rooms rooms_;
    std::optional<DisconnectReason> stopped_;
};

}  // namespace rubble
