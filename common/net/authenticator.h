#pragma once

#include <optional>
#include <vector>

#include "common/net/handshake.h"
#include "common/net/listener.h"
#include "common/net/password.h"
#include "common/net/rates.h"
#include "common/net/token_ledger.h"

namespace rubble {

/// A rate limit for each subnet, in fixed memory. Subnets are hashed into buckets with a secret salt, so an
/// attacker cannot aim at the bucket of a victim.
class SubnetLimits {
public:
    SubnetLimits(double per_s, double burst) : limits_(4096, RateLimit(per_s, burst)) {}

    RateLimit& of(const Address& address) {
        const Key hash = digest({salt_, subnet_of(address)});
        return limits_[(hash[0] | hash[1] << 8) % limits_.size()];
    }

private:
    Key salt_ = random_key();
    std::vector<RateLimit> limits_;
};

struct Handshake {
    Endpoint from;
    std::uint16_t version = 0;
    ResponseHeader header;
    HandshakeKeys keys;
    /// The key_account() of the client's identity, or else of its short-lived key.
    std::string key_account;
    bool has_identity = false;
    std::optional<TokenUse> token;
    std::string token_name;
};

/// Checks a response's identity, and its password or token.
class Authenticator {
public:
    Authenticator(const ListenerOptions& options, const Key& server_key);

    /// Fills in what the server asks for.
    void announce(Challenge& challenge) const;

    /// Returns why the client stays out, or else adds what it has proven to the handshake.
    std::optional<DisconnectReason> judge(Handshake& handshake, const ResponseBody& body, Instant now);

    TokenLedger& ledger() { return ledger_; }

private:
    std::optional<DisconnectReason> judge_token(Handshake& handshake, const ResponseBody& body) const;
    std::optional<DisconnectReason> judge_password(Handshake& handshake, const ResponseBody& body,
                                                   Instant now);

    Key server_key_;
    std::optional<Key> token_key_;
    /// One share serves every client, so a connect request from an unproven address costs no curve
    /// arithmetic.
    std::optional<PasswordExchange> password_;
    SubnetLimits wrong_guesses_{1.0 / 6, 10};
    TokenLedger ledger_;
};

}  // namespace rubble
