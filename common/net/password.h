#pragma once

#include <optional>
#include <string_view>

#include "common/net/connection.h"

namespace rubble {

/// One side of SPAKE2 on edwards25519. The shares say nothing of the password, so a listener cannot guess at
/// it, and an impostor on either side gets one guess a handshake.
class PasswordExchange {
public:
    PasswordExchange(std::string_view password, Side side);

    const Key& share() const { return share_; }

    /// The same on both sides only if their passwords are. Nothing if the peer's share is no valid point.
    std::optional<Key> secret(const Key& peer_share, const Key& transcript) const;

private:
    Key password_scalar_{};
    Key own_scalar_{};
    Key peer_blind_{};
    Key share_{};
};

/// What a client sends to show that it knows the secret.
Key password_proof(const Key& secret);

}  // namespace rubble
