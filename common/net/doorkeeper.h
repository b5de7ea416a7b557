#pragma once

#include <optional>
#include <variant>

#include "common/net/gate.h"
#include "common/net/handshake.h"
#include "common/net/password.h"
#include "common/net/subscriber_limits.h"
#include "common/net/token_ledger.h"

namespace rubble {

struct Handshake {
    Endpoint from;
    std::uint16_t version = 0;
    RequestHeader header;
    HandshakeKeys keys;
    std::optional<JoinToken> token;
};

/// Judges a request's password or token.
class Doorkeeper {
public:
    Doorkeeper(const GateOptions& options, const Key& server_key);

    /// Fills in what the server asks for.
    void announce(Challenge& challenge) const;

    /// Returns why the client stays out, or else adds its token or its password's secret to the handshake.
    std::optional<Ending> judge(Handshake& handshake, const RequestBody& body, Instant now);

    TokenLedger& ledger() { return ledger_; }

private:
    std::optional<Ending> judge_token(Handshake& handshake, const RequestBody& body) const;
    std::optional<Ending> judge_password(Handshake& handshake, const RequestBody& body, Instant now);

    Key server_key_;
    std::optional<Key> token_key_;
    /// One share serves every client, so a knock from an unproven address costs no curve arithmetic.
    std::optional<PasswordExchange> password_;
    SubscriberLimits wrong_guesses_{1.0 / 6, 10};
    TokenLedger ledger_;
};

}  // namespace rubble
