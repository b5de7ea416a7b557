#pragma once

#include <map>
#include <mutex>
#include <string>

#include "server/host/rooms/hosted_room.h"

namespace rubble {

/// Rooms' maps as PNG, in flat colours and of at most 480 by 320 pixels. Drawing holds up a room, so however
/// many ask, each is drawn at most twice a second. Any thread may use it.
class ThumbnailCache {
public:
    /// It may wait for the room's tick to end, and holds up no other room's map meanwhile.
    std::string png_of(const std::shared_ptr<HostedRoom>& room);

private:
    struct Entry {
        Instant drawn_at;
        std::uint64_t match = 0;
        std::string png;
    };

    std::mutex mutex_;
    /// Not by name, which a later room may take.
    std::map<std::weak_ptr<HostedRoom>, Entry, std::owner_less<>> entries_;
};

}  // namespace rubble
