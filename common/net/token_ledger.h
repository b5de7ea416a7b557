#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/net/connection.h"
#include "common/net/token.h"

namespace rubble {

/// That a client has used a token. It holds no secret, so it may be saved.
struct TokenUse {
    /// The fingerprint of the token's id.
    std::string token;
    /// The key_account() of the client.
    std::string holder;
    std::int64_t expires_unix_s = 0;
};

/// Makes tokens single-use. A token belongs to the first client that joins with it, who may come back with it
/// for a minute after a connection ends, expired or not. Only tokens with a good signature get here.
class TokenLedger {
public:
    /// Why this client cannot use the token now, if it cannot.
    std::optional<DisconnectCode> objection(const TokenUse& use) const;
    /// Returns the connection that held the token until now. The caller must end it.
    std::optional<ConnectionId> claim(const TokenUse& use, ConnectionId connection);
    void release(const std::string& token);
    /// Takes in a use from before a restart. If its holder `was_playing`, the minute begins now.
    void restore(const TokenUse& use, bool was_playing);

    /// Also forgets the tokens that nobody can use any more.
    void set_unix_time(std::int64_t seconds);
    std::int64_t unix_time() const { return now_unix_s_; }

private:
    struct Entry {
        std::string holder;
        std::int64_t keep_until_unix_s = 0;
        std::optional<ConnectionId> connection;
    };

    std::map<std::string, Entry> entries_;
    std::int64_t now_unix_s_ = 0;
};

}  // namespace rubble
