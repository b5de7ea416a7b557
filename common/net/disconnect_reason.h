#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/net/byte_io.h"

namespace rubble {

/// Why a connection ended or never began. The wire holds these numbers: add to the end only.
enum class DisconnectCode : std::uint8_t {
    other,  ///< Also stands for any number that a later version adds.
    left,
    match_ended,
    shutting_down,
    timed_out,
    kicked,
    banned,
    protocol_error,
    too_slow,  ///< The peer fell too far behind on a reliable channel.
    replaced,  ///< The same player came back on another connection.
    full,
    no_such_room,
    draining,
    other_version,
    password_required,
    wrong_password,
    too_many_attempts,
    token_required,
    invalid_token,
    expired_token,
    used_token,
    bad_name,
    wrong_server_key,
    no_answer,
    answered,  ///< A status query is over, and the text is the answer.
};

inline constexpr auto last_disconnect_code = DisconnectCode::answered;
inline constexpr std::size_t max_disconnect_text_bytes = 1000;

struct DisconnectReason {
    DisconnectCode code = DisconnectCode::other;
    /// More detail. It may come from the peer, so it need not be printable.
    std::string text;

    bool operator==(const DisconnectReason&) const = default;
};

/// The enumerator's own name, for metrics and JSON.
std::string_view name_of(DisconnectCode code);

/// The wire's form. A text that is too long is cut.
void put_disconnect_reason(Bytes& bytes, const DisconnectReason& reason);
DisconnectReason read_disconnect_reason(FieldReader& reader);

/// A printable phrase for people, such as "this room is full".
std::string describe(const DisconnectReason& reason);

}  // namespace rubble
