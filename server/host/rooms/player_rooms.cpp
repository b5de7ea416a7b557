#include "server/host/rooms/player_rooms.h"

#include <algorithm>

#include "common/core/text.h"
#include "common/net/crypto.h"

namespace rubble {

namespace {

/// Without i, l, o and 1, which look like others to someone who types a name.
constexpr std::string_view code_letters = "abcdefghjkmnpqrstuvwxyz023456789";
constexpr std::size_t checksum_letters = 3;
constexpr std::size_t public_code_letters = 6;
constexpr std::size_t private_code_letters = 26;
constexpr std::size_t max_words_bytes = 32;
/// Long enough for the client that asked to be told.
constexpr Duration failure_kept_for = std::chrono::seconds(5);

std::string code_of(ByteView bytes) {
    std::string code;
    for (const std::uint8_t byte : bytes) code += code_letters[byte % code_letters.size()];
    return code;
}

std::string with_checksum(const std::string& start) {
    const Key hash = digest({bytes_of("rubble room"), bytes_of(start)});
    return start + code_of(ByteView(hash).first(checksum_letters));
}

/// Each run of letters and digits, followed by a hyphen.
std::string hyphenated(std::string_view words) {
    std::string text;
    for (const char letter : lower_case(words.substr(0, max_words_bytes)) + " ") {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            text += letter;
        } else if (!text.empty() && text.back() != '-') {
            text += '-';
        }
    }
    return text.empty() ? "room-" : text;
}

}  // namespace

std::string new_player_room_name(std::string_view words, bool is_private) {
    Bytes random((is_private ? private_code_letters : public_code_letters) - checksum_letters);
    fill_random(random);
    return with_checksum(hyphenated(is_private ? "private" : words) + code_of(random));
}

std::optional<RoomKind> player_room_kind(std::string_view name) {
    const std::string whole = lower_case(name);
    const std::size_t code_at = whole.rfind('-') + 1;
    const std::size_t code_size = whole.size() - code_at;
    const std::string words = whole.substr(0, code_at);
    const bool is_private = code_size == private_code_letters && words == "private-";
    if ((!is_private && code_size != public_code_letters) || words != hyphenated(words) ||
        whole.find_first_not_of(code_letters, code_at) != std::string::npos ||
        whole != with_checksum(whole.substr(0, whole.size() - checksum_letters)))
        return std::nullopt;
    return is_private ? RoomKind::player_private : RoomKind::player_public;
}

std::optional<DisconnectReason> PlayerRooms::limit_reached(const Address& address, Instant now) {
    const RoomDirectory::Rooms all = rooms_.all();
    const auto open_rooms = static_cast<std::size_t>(std::ranges::count_if(
        all, [](const auto& room) { return room->kind() != RoomKind::regular && !room->closing(); }));
    if (open_rooms + opening_.size() >= config_.player_rooms ||
        all.size() + opening_.size() >= config_.max_rooms)
        return DisconnectReason{DisconnectCode::full, "the server has no space for another room"};
    if (rate_by_subnet_.of(address).available(now) < 1)
        return DisconnectReason{DisconnectCode::too_many_attempts,
                                "this address has opened too many rooms; wait a minute"};
    if (rate_.available(now) < 1)
        return DisconnectReason{DisconnectCode::too_many_attempts,
                                "too many rooms are being opened; try again in a moment"};
    return std::nullopt;
}

std::optional<DisconnectReason> PlayerRooms::objection_to(const Address& address, Instant now) {
    const std::lock_guard lock(mutex_);
    return limit_reached(address, now);
}

std::optional<DisconnectReason> PlayerRooms::open(std::string_view name, const Address& address,
                                                  Instant now) {
    const std::optional<RoomKind> kind = player_room_kind(name);
    if (!kind || config_.player_rooms == 0)
        return DisconnectReason{DisconnectCode::no_such_room, std::string(name)};

    const std::string own_name = lower_case(name);
    const std::lock_guard lock(mutex_);
    if (const auto entry = opening_.find(own_name); entry != opening_.end()) {
        if (!entry->second) return std::nullopt;
        return DisconnectReason{DisconnectCode::other, "the server could not open the room"};
    }
    // It may have opened since the caller looked.
    if (rooms_.find(own_name)) return std::nullopt;
    if (std::optional<DisconnectReason> objection = limit_reached(address, now)) return objection;
    // If the queue is full, the repeat tries again.
    if (!work_.add("open", [this, own_name, kind] { make(own_name, *kind); })) return std::nullopt;
    rate_by_subnet_.of(address).spend(1, now);
    rate_.spend(1, now);
    opening_[own_name] = std::nullopt;
    return std::nullopt;
}

void PlayerRooms::make(const std::string& name, RoomKind kind) try {
    rooms_.open(name, config_.default_scenario, {}, kind);
    const std::lock_guard lock(mutex_);
    opening_.erase(name);
} catch (const std::exception& error) {
    const Instant now = Instant::clock::now();
    const std::lock_guard lock(mutex_);
    opening_[name] = now;
    failures_.write(now, fmt::format("a player's room stays closed: {}", error.what()), name);
}

void PlayerRooms::close_empty(Instant now) {
    for (const auto& room : rooms_.all()) {
        if (room->kind() != RoomKind::regular && now - room->occupied_at() >= config_.empty_room_time)
            room->stop({DisconnectCode::match_ended});
    }
    const std::lock_guard lock(mutex_);
    std::erase_if(opening_,
                  [&](const auto& entry) { return now - entry.second.value_or(now) >= failure_kept_for; });
}

}  // namespace rubble
