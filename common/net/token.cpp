#include "common/net/token.h"

#include <sodium.h>

#include "common/core/error.h"
#include "common/net/byte_io.h"
#include "common/net/crypto.h"

namespace rubble {

namespace {

/// It begins the signed bytes, so that a key's other signatures cannot pass as tokens.
constexpr std::array<char, 4> token_magic{'R', 'B', 'T', '1'};
constexpr int token_base64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

}  // namespace

Key token_public_key(const Key& signing_seed) {
    return signing_public_key(signing_seed);
}

std::string mint_token(JoinToken token, const Key& signing_seed) {
    if (token.name.size() > max_token_field_bytes || token.room.size() > max_token_field_bytes) {
        throw InputError("a token's name and room are each at most {} bytes", max_token_field_bytes);
    }
    fill_random(token.id);
    Bytes bytes;
    put_fields(bytes, token_magic, token.id, token.expires_unix_s, token.server_key.value_or(Key{}));
    put_counted<std::uint8_t>(bytes, bytes_of(token.name));
    put_counted<std::uint8_t>(bytes, bytes_of(token.room));
    put_fields(bytes, sign(bytes, signing_seed));

    std::vector<char> text(sodium_base64_encoded_len(bytes.size(), token_base64));
    return sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), token_base64);
}

Bytes decode_token(std::string_view text) {
    Bytes bytes(text.size());
    std::size_t length = 0;
    // Many base64 encoders pad, so "=" is skipped like a space.
    const bool decoded =
        !text.empty() && sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), " =",
                                           &length, nullptr, token_base64) == 0;
    bytes.resize(length);
    if (!decoded || !read_token(bytes)) throw InputError("the join token is cut short, or is no token");
    return bytes;
}

std::optional<JoinToken> read_token(ByteView bytes) {
    FieldReader reader(bytes);
    const auto magic = reader.field<std::array<char, 4>>();
    JoinToken token;
    Key server_key{};
    reader.read(token.id, token.expires_unix_s, server_key);
    if (server_key != Key{}) token.server_key = server_key;
    token.name = text_of(reader.counted<std::uint8_t>());
    token.room = text_of(reader.counted<std::uint8_t>());
    if (magic != token_magic || reader.rest().size() != sizeof(Signature) ||
        token.name.size() > max_token_field_bytes || token.room.size() > max_token_field_bytes) {
        return std::nullopt;
    }
    return token;
}

std::optional<JoinToken> verify_token(ByteView bytes, const Key& public_key) {
    std::optional<JoinToken> token = read_token(bytes);
    if (!token) return std::nullopt;
    const auto signature = FieldReader(bytes.last(sizeof(Signature))).field<Signature>();
    if (!is_signed_by(public_key, bytes.first(bytes.size() - sizeof(Signature)), signature))
        return std::nullopt;
    return token;
}

}  // namespace rubble
