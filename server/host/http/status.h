#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "server/host/shared_state.h"
#include "server/host/web/http_message.h"

// A server's status in each of its forms.
namespace rubble {

/// Only the admin API shows players' addresses.
enum class StatusReader : std::uint8_t { anyone, admin };

/// What every list says of a room.
nlohmann::ordered_json room_summary(const RoomStatus& room);

nlohmann::ordered_json room_json(const RoomStatus& room, StatusReader reader);

/// The body of /status. Of private rooms it tells only how many players they add.
nlohmann::ordered_json status_json(const ServerStatus& status, bool healthy);

inline constexpr std::size_t max_rooms_in_answer = 12;

/// The answer to a client's status query: JSON that fits a datagram, with as many of the status's rooms as
/// do. Anyone may ask, so it names no player.
std::string status_answer(const ServerStatus& status, std::size_t room_count, int players);

/// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const nlohmann::ordered_json& json);

HttpResponse json_response(int status, const std::string& json);
HttpResponse error_response(int status, std::string_view why);

}  // namespace rubble
