#include "common/net/crypto.h"

#include <algorithm>
#include <stdexcept>

#include <sodium.h>

namespace rubble {
namespace {

struct SigningKeys {
    Key public_key{};
    std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret_key{};
};

SigningKeys signing_keys(const Key& seed) {
    start_sodium();
    SigningKeys keys;
    crypto_sign_seed_keypair(keys.public_key.data(), keys.secret_key.data(), seed.data());
    return keys;
}

}  // namespace

void start_sodium() {
    static const int status = sodium_init();
    if (status < 0) throw std::runtime_error("libsodium could not start");
}

void fill_random(std::span<std::uint8_t> bytes) {
    start_sodium();
    randombytes_buf(bytes.data(), bytes.size());
}

Key digest(std::initializer_list<ByteView> parts) {
    start_sodium();
    Key hash{};
    crypto_generichash_state state;
    crypto_generichash_init(&state, nullptr, 0, hash.size());
    for (const ByteView part : parts) crypto_generichash_update(&state, part.data(), part.size());
    crypto_generichash_final(&state, hash.data(), hash.size());
    return hash;
}

std::array<std::uint8_t, 16> short_digest(std::initializer_list<ByteView> parts) {
    std::array<std::uint8_t, 16> half{};
    std::copy_n(digest(parts).begin(), half.size(), half.begin());
    return half;
}

bool same_secret(ByteView a, ByteView b) {
    return a.size() == b.size() && (a.empty() || sodium_memcmp(a.data(), b.data(), a.size()) == 0);
}

ExchangeKeys exchange_keys(const Key& seed) {
    start_sodium();
    ExchangeKeys keys;
    crypto_kx_seed_keypair(keys.public_key.data(), keys.secret_key.data(), seed.data());
    return keys;
}

std::optional<SharedKeys> exchange_as_client(const ExchangeKeys& own, const Key& server) {
    SharedKeys shared;
    const int status =
        crypto_kx_client_session_keys(shared.to_client.data(), shared.to_server.data(), own.public_key.data(),
                                      own.secret_key.data(), server.data());
    return status == 0 ? std::optional(shared) : std::nullopt;
}

std::optional<SharedKeys> exchange_as_server(const ExchangeKeys& own, const Key& client) {
    SharedKeys shared;
    const int status =
        crypto_kx_server_session_keys(shared.to_server.data(), shared.to_client.data(), own.public_key.data(),
                                      own.secret_key.data(), client.data());
    return status == 0 ? std::optional(shared) : std::nullopt;
}

Key signing_public_key(const Key& seed) {
    return signing_keys(seed).public_key;
}

Signature sign(ByteView message, const Key& seed) {
    Signature signature{};
    crypto_sign_detached(signature.data(), nullptr, message.data(), message.size(),
                         signing_keys(seed).secret_key.data());
    return signature;
}

bool is_signed_by(const Key& public_key, ByteView message, const Signature& signature) {
    start_sodium();
    return crypto_sign_verify_detached(signature.data(), message.data(), message.size(), public_key.data()) ==
           0;
}

void append_sealed(Bytes& datagram, ByteView plain, const Key& key, const SealNonce& nonce) {
    const std::size_t header_bytes = datagram.size();
    datagram.resize(header_bytes + plain.size() + seal_tag_bytes);
    crypto_aead_chacha20poly1305_ietf_encrypt(&datagram[header_bytes], nullptr, plain.data(), plain.size(),
                                              datagram.data(), header_bytes, nullptr, nonce.data(),
                                              key.data());
}

bool open_sealed(ByteView datagram, std::size_t header_bytes, const Key& key, const SealNonce& nonce,
                 Bytes& plain) {
    if (datagram.size() <= header_bytes + seal_tag_bytes) return false;
    const ByteView sealed = datagram.subspan(header_bytes);
    plain.resize(sealed.size() - seal_tag_bytes);
    return crypto_aead_chacha20poly1305_ietf_decrypt(plain.data(), nullptr, nullptr, sealed.data(),
                                                     sealed.size(), datagram.data(), header_bytes,
                                                     nonce.data(), key.data()) == 0;
}

}  // namespace rubble
