#pragma once

#include <optional>
#include <string>

#include "common/core/bytes.h"
#include "common/net/keys.h"

namespace rubble {

inline constexpr std::size_t max_token_field_bytes = 64;

using TokenId = std::array<std::uint8_t, 16>;

/// A backend's permission for one client to join. What is empty or absent is not restricted.
struct JoinToken {
    TokenId id{};
    std::int64_t expires_unix_s = 0;
    /// The only server that takes it. The client pins this key, so it never shows the token to another.
    std::optional<Key> server_key;
    std::string name;
    std::string room;

    bool operator==(const JoinToken&) const = default;
};

/// The key that servers check tokens with, from the backend's secret one.
Key token_public_key(const Key& signing_seed);

/// Draws the id, and signs. Throws InputError if the name or the room is too long.
std::string mint_token(JoinToken token, const Key& signing_seed);

/// The bytes of a token's text. Throws InputError if they are not laid out as a token.
Bytes decode_token(std::string_view text);

/// What a token claims, with its signature unchecked.
std::optional<JoinToken> read_token(ByteView bytes);

/// The same, but only if the holder of `public_key` signed it.
std::optional<JoinToken> verify_token(ByteView bytes, const Key& public_key);

}  // namespace rubble
