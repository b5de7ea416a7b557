#include "common/net/token_ledger.h"

#include <algorithm>
#include <utility>

namespace rubble {

namespace {
constexpr std::size_t max_remembered_tokens = 100'000;
constexpr std::int64_t token_comeback_s = 60;
}  // namespace

std::optional<DisconnectCode> TokenLedger::objection(const JoinToken& token, const Key& client_key) const {
    const auto entry = entries_.find(token.id);
    if (entry != entries_.end() && entry->second.client_key == client_key) return std::nullopt;
    if (token.expires_unix_s <= now_unix_s_) return DisconnectCode::expired_token;
    if (entry != entries_.end()) return DisconnectCode::used_token;
    if (entries_.size() >= max_remembered_tokens) return DisconnectCode::full;
    return std::nullopt;
}

std::optional<ConnectionId> TokenLedger::claim(const JoinToken& token, const Key& client_key,
                                               ConnectionId connection) {
    Entry& entry = entries_.try_emplace(token.id, Entry{client_key, token.expires_unix_s}).first->second;
    return std::exchange(entry.connection, connection);
}

void TokenLedger::release(const TokenId& token) {
    Entry& entry = entries_.at(token);
    entry.connection.reset();
    entry.keep_until_unix_s = std::max(entry.keep_until_unix_s, now_unix_s_ + token_comeback_s);
}

void TokenLedger::set_unix_time(std::int64_t seconds) {
    // A clock that is set back must not revive tokens that were forgotten as expired.
    if (seconds <= now_unix_s_) return;
    now_unix_s_ = seconds;
    std::erase_if(entries_, [&](const auto& entry) {
        return !entry.second.connection && entry.second.keep_until_unix_s <= seconds;
    });
}

}  // namespace rubble
