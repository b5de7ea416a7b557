#include "common/net/disconnect_reason.h"

#include <array>

#include "common/core/text.h"

namespace rubble {

namespace {

struct ReasonWords {
    std::string_view name;
    std::string_view phrase;
};

constexpr std::array<ReasonWords, static_cast<std::size_t>(last_disconnect_code) + 1> reason_words{{
    {"other", "the connection was closed"},
    {"left", "the player left"},
    {"match_ended", "the match is over"},
    {"shutting_down", "the server is shutting down"},
    {"timed_out", "the connection timed out"},
    {"kicked", "kicked by the operator"},
    {"banned", "banned from this server"},
    {"protocol_error", "the protocol was broken"},
    {"too_slow", "the connection fell too far behind"},
    {"replaced", "the player came back on another connection"},
    {"full", "this room is full"},
    {"no_such_room", "no such room"},
    {"draining", "the server is draining and takes no new players"},
    {"other_version", "the server speaks another protocol version"},
    {"password_required", "the server needs a password"},
    {"wrong_password", "wrong password"},
    {"too_many_attempts", "too many failed attempts from this address; wait a minute"},
    {"token_required", "the server needs a join token"},
    {"invalid_token", "invalid token"},
    {"expired_token", "expired token"},
    {"used_token", "the token has been used"},
    {"bad_name", "the name cannot be used"},
    {"wrong_server_key", "the server's key is not the pinned one"},
    {"no_answer", "no answer from the server"},
    {"answered", "the server answered"},
}};

}  // namespace

std::string_view name_of(DisconnectCode code) {
    return reason_words[static_cast<std::size_t>(code)].name;
}

void put_disconnect_reason(Bytes& bytes, const DisconnectReason& reason) {
    put_fields(bytes, reason.code);
    put_counted<std::uint16_t>(bytes, bytes_of(cut_to(reason.text, max_disconnect_text_bytes)));
}

DisconnectReason read_disconnect_reason(FieldReader& reader) {
    const auto reason = reader.field<DisconnectCode>();
    return {reason <= last_disconnect_code ? reason : DisconnectCode::other,
            std::string(text_of(reader.counted<std::uint16_t>()))};
}

std::string describe(const DisconnectReason& reason) {
    std::string phrase(reason_words[static_cast<std::size_t>(reason.code)].phrase);
    if (reason.text.empty()) return phrase;
    // These codes each stand for several limits, and the text says which.
    const bool is_limit =
        reason.code == DisconnectCode::full || reason.code == DisconnectCode::too_many_attempts;
    return is_limit ? printable(reason.text) : phrase + ": " + printable(reason.text);
}

}  // namespace rubble
