#include "common/net/password.h"

#include <stdexcept>

#include <sodium.h>

#include "common/net/crypto.h"

namespace rubble {

namespace {

/// RFC 9382's M and N, whose logarithms nobody knows.
Key blinding_point(Side side) {
    return parse_key(side == Side::client
                         ? "d048032c6ea0b6d697ddc2e86bda85a33adac920f1bf18e1b0c6d166a5cecdaf"
                         : "d3bfb518f44f3430f29d0c92af503865a1ed3281dc69b35dd868ba85f886c4ab");
}

}  // namespace

PasswordExchange::PasswordExchange(std::string_view password, Side side) {
    password_scalar_ = digest({bytes_of("rubble password"), bytes_of(password)});
    password_scalar_.back() &= 0x0F;  // Below the group's order.
    crypto_core_ed25519_scalar_random(own_scalar_.data());

    const Key own_base = blinding_point(side);
    const Key peer_base = blinding_point(side == Side::client ? Side::server : Side::client);
    Key own_blind{};
    Key own_point{};
    if (crypto_scalarmult_ed25519_noclamp(own_blind.data(), password_scalar_.data(), own_base.data()) != 0 ||
        crypto_scalarmult_ed25519_noclamp(peer_blind_.data(), password_scalar_.data(), peer_base.data()) !=
            0 ||
        crypto_scalarmult_ed25519_base_noclamp(own_point.data(), own_scalar_.data()) != 0 ||
        crypto_core_ed25519_add(share_.data(), own_point.data(), own_blind.data()) != 0) {
        throw std::runtime_error("libsodium refused the password's curve arithmetic");
    }
}

std::optional<Key> PasswordExchange::secret(const Key& peer_share, const Key& transcript) const {
    Key peer_point{};
    Key shared_point{};
    if (crypto_core_ed25519_is_valid_point(peer_share.data()) != 1 ||
        crypto_core_ed25519_sub(peer_point.data(), peer_share.data(), peer_blind_.data()) != 0 ||
        crypto_scalarmult_ed25519_noclamp(shared_point.data(), own_scalar_.data(), peer_point.data()) != 0) {
        return std::nullopt;
    }
    return digest({shared_point, password_scalar_, transcript});
}

Key password_proof(const Key& secret) {
    return digest({bytes_of("rubble proof"), secret});
}

}  // namespace rubble
