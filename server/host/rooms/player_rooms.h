#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "common/net/authenticator.h"
#include "server/host/rooms/room_directory.h"
#include "server/host/work_queues.h"

// Rooms that players open.
//
// Asking for a room gives only a name, and the server keeps nothing. The room opens when a client that the
// handshake has let in asks to join that name. So passwords, tokens, bans and trusted proxies apply as to any
// join, no secret goes over HTTP, and a stranger cannot use up the rooms of a locked server.
//
// A name ends in a random code and a checksum, by which the server knows it from a mistyped one. It thus
// outlasts its room: a link that is followed after the room has emptied, or the server has restarted, opens
// the room again. A private room's code has 115 random bits.
namespace rubble {

/// A public room's name begins with the letters and digits of `words`.
std::string new_player_room_name(std::string_view words, bool is_private);

/// In any letter case. Nothing unless new_player_room_name() could have given it.
std::optional<RoomKind> player_room_kind(std::string_view name);

/// Opens and closes the players' rooms, within their limits. Any thread may use it.
class PlayerRooms {
public:
    PlayerRooms(const ServerConfig& config, RoomDirectory& rooms) : config_(config), rooms_(rooms) {}

    /// Why this address could not open a room now.
    std::optional<DisconnectReason> objection_to(const Address& address, Instant now);

    /// For a client that asks for a room which is not open. Unless it returns a refusal, another thread is
    /// opening the room, and a repeat of the client's request will find it.
    std::optional<DisconnectReason> open(std::string_view name, const Address& address, Instant now);

    /// Several times a second, and never between finding a room and admitting a client to it.
    void close_empty(Instant now);

    /// Waits for a room that is being opened, and opens no more.
    void stop() { work_.close(); }

private:
    std::optional<DisconnectReason> limit_reached(const Address& address, Instant now);
    void make(const std::string& name, RoomKind kind);

    const ServerConfig& config_;
    RoomDirectory& rooms_;
    /// It guards the four below.
    std::mutex mutex_;
    /// The rooms that are being opened, and for a while those that could not be, with when that was.
    std::map<std::string, std::optional<Instant>> opening_;
    SubnetLimits rate_by_subnet_{1.0 / 10, 10};
    RateLimit rate_{5, 50};
    ThrottledLog failures_{LogLevel::error};
    WorkQueues work_;
};

}  // namespace rubble
