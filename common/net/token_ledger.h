#pragma once

#include <map>
#include <optional>

#include "common/net/connection.h"
#include "common/net/token.h"

namespace rubble {

/// Makes tokens single-use. A token belongs to the first client that joins with it, who may come back with it
/// for a minute after a connection ends, expired or not. Only tokens with a good signature get here.
class TokenLedger {
public:
    /// Why this client cannot use the token now, if it cannot.
    std::optional<DisconnectCode> objection(const JoinToken& token, const Key& client_key) const;

    /// Returns the connection that held the token until now. The caller must end it.
    std::optional<ConnectionId> claim(const JoinToken& token, const Key& client_key, ConnectionId connection);
    void release(const TokenId& token);

    /// Also forgets the tokens that nobody can use any more.
    void set_unix_time(std::int64_t seconds);

private:
    struct Entry {
        Key client_key{};
        std::int64_t keep_until_unix_s = 0;
        std::optional<ConnectionId> connection;
    };

    std::map<TokenId, Entry> entries_;
    std::int64_t now_unix_s_ = 0;
};

}  // namespace rubble
