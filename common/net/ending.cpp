#include "common/net/ending.h"

#include <array>

#include "common/core/text.h"

namespace rubble {

namespace {

struct ReasonWords {
    std::string_view name;
    std::string_view phrase;
};

constexpr std::array<ReasonWords, static_cast<std::size_t>(last_reason) + 1> reason_words{{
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
    {"full", "the server is full"},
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

std::string_view name_of(Reason reason) {
    return reason_words[static_cast<std::size_t>(reason)].name;
}

void put_ending(Bytes& bytes, const Ending& ending) {
    put_fields(bytes, ending.reason);
    put_counted<std::uint16_t>(bytes, bytes_of(cut_to(ending.text, max_ending_text_bytes)));
}

Ending read_ending(FieldReader& reader) {
    const auto reason = reader.field<Reason>();
    return {reason <= last_reason ? reason : Reason::other,
            std::string(text_of(reader.counted<std::uint16_t>()))};
}

std::string describe(const Ending& ending) {
    const std::string phrase(reason_words[static_cast<std::size_t>(ending.reason)].phrase);
    return ending.text.empty() ? phrase : phrase + ": " + printable(ending.text);
}

}  // namespace rubble
