#include "server/room/used_tokens.h"

#include <charconv>
#include <set>

#include <fmt/core.h>

namespace rubble {
namespace {

/// A note's key is "token/EXPIRY/TOKEN", so that they sort by expiry. Its value is "HOLDER ACCOUNT".
constexpr std::string_view token_note_prefix = "token/";

/// Calls `visit` with each note's key and token, soonest expiry first, until it returns false.
template <typename Visit>
void for_each_noted_token(const Room& room, Visit visit) {
    std::set<std::string> present;
    for (const MemberInfo& member : room.members()) present.insert(member.account);
    const Notes& notes = room.notes();
    for (auto note = notes.lower_bound(std::string(token_note_prefix));
         note != notes.end() && note->first.starts_with(token_note_prefix); ++note) {
        const auto& [key, value] = *note;
        const char* const end = key.data() + key.size();
        std::int64_t expiry = 0;
        const auto [slash, error] = std::from_chars(key.data() + token_note_prefix.size(), end, expiry);
        const std::size_t space = value.find(' ');
        if (error != std::errc() || slash == end || space == std::string::npos) continue;
        const TokenUse use{std::string(slash + 1, end), value.substr(0, space), expiry};
        if (!visit(key, NotedToken{use, present.contains(value.substr(space + 1))})) return;
    }
}

}  // namespace

void note_used_token(Room& room, const PendingConnection& pending) {
    if (!pending.token) return;
    std::vector<std::string> spent;
    for_each_noted_token(room, [&](const std::string& key, const NotedToken& noted) {
        if (noted.use.expires_unix_s > pending.unix_time_s) return false;
        if (!noted.is_in_play) spent.push_back(key);
        return true;
    });
    for (const std::string& key : spent) room.set_note(key, std::nullopt);
    const TokenUse& use = *pending.token;
    room.set_note(fmt::format("{}{:019}/{}", token_note_prefix, use.expires_unix_s, use.token),
                  use.holder + " " + pending.account);
}

std::vector<NotedToken> noted_tokens(const Room& room) {
    std::vector<NotedToken> tokens;
    for_each_noted_token(room, [&](const std::string& /*key*/, const NotedToken& noted) {
        tokens.push_back(noted);
        return true;
    });
    return tokens;
}

}  // namespace rubble
