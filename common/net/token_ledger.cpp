#include "common/net/token_ledger.h"

#include <algorithm>
#include <utility>

namespace rubble {

namespace {
constexpr std::size_t max_remembered_tokens = 100'000;
constexpr std::int64_t token_comeback_s = 60;
}  // namespace

std::optional<DisconnectCode> TokenLedger::objection(const TokenUse& use) const {
    const auto entry = entries_.find(use.token);
    if (entry != entries_.end() && entry->second.holder == use.holder) return std::nullopt;
    if (use.expires_unix_s <= now_unix_s_) return DisconnectCode::expired_token;
    if (entry != entries_.end()) return DisconnectCode::used_token;
    if (entries_.size() >= max_remembered_tokens) return DisconnectCode::full;
    return std::nullopt;
}

std::optional<ConnectionId> TokenLedger::claim(const TokenUse& use, ConnectionId connection) {
    Entry& entry = entries_.try_emplace(use.token, Entry{use.holder, use.expires_unix_s}).first->second;
    return std::exchange(entry.connection, connection);
}

void TokenLedger::release(const std::string& token) {
    Entry& entry = entries_.at(token);
    entry.connection.reset();
    entry.keep_until_unix_s = std::max(entry.keep_until_unix_s, now_unix_s_ + token_comeback_s);
}

void TokenLedger::restore(const TokenUse& use, bool was_playing) {
    if (!was_playing && use.expires_unix_s <= now_unix_s_) return;
    const bool is_new = entries_.try_emplace(use.token, Entry{use.holder, use.expires_unix_s}).second;
    if (is_new && was_playing) release(use.token);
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
