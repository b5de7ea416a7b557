#pragma once

#include <initializer_list>
#include <optional>

#include "common/core/bytes.h"
#include "common/net/keys.h"

// The few libsodium calls that the transport makes, on its own types.
namespace rubble {

inline constexpr std::size_t seal_tag_bytes = 16;
using SealNonce = std::array<std::uint8_t, 12>;

/// Call it before any other use of libsodium. The functions here that need it do so themselves.
void start_sodium();

void fill_random(std::span<std::uint8_t> bytes);

template <std::size_t Size>
std::array<std::uint8_t, Size> random_bytes() {
    std::array<std::uint8_t, Size> bytes{};
    fill_random(bytes);
    return bytes;
}

/// BLAKE2b-256 of the parts, one after another.
Key digest(std::initializer_list<ByteView> parts);

/// The first half of digest().
std::array<std::uint8_t, 16> short_digest(std::initializer_list<ByteView> parts);

/// Takes a time that does not depend on where they differ.
bool same_secret(ByteView a, ByteView b);

struct ExchangeKeys {
    Key public_key{};
    Key secret_key{};
};

ExchangeKeys exchange_keys(const Key& seed);

struct SharedKeys {
    Key to_server{};
    Key to_client{};
};

/// crypto_kx. Nothing if the peer's key is a weak one.
std::optional<SharedKeys> exchange_as_client(const ExchangeKeys& own, const Key& server);
std::optional<SharedKeys> exchange_as_server(const ExchangeKeys& own, const Key& client);

/// Ed25519, with a key pair given by its seed.
using Signature = std::array<std::uint8_t, 64>;
Key signing_public_key(const Key& seed);
Signature sign(ByteView message, const Key& seed);
bool is_signed_by(const Key& public_key, ByteView message, const Signature& signature);

/// Appends `plain` under ChaCha20-Poly1305 (IETF), and authenticates what `datagram` already holds with it.
void append_sealed(Bytes& datagram, ByteView plain, const Key& key, const SealNonce& nonce);

/// Opens what follows the first `header_bytes` into `plain`. False if it is not authentic.
bool open_sealed(ByteView datagram, std::size_t header_bytes, const Key& key, const SealNonce& nonce,
                 Bytes& plain);

}  // namespace rubble
