#include "server/room/membership.h"

#include <algorithm>
#include <set>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// An outage of 30 s, and time to connect again after it.
constexpr std::chrono::seconds character_kept_for{35};

/// Past this, the oldest is dropped before it has finished saying why.
constexpr std::size_t max_closing_connections = 1024;

void retire(const Connection& connection, Journal& journal) {
    add_traffic(connection.stats(), journal.stats);
    journal.finished_connections.push_back(connection.id());
}

std::string greeting_for(const std::string& wish, const std::string& name, bool is_back) {
    if (name == wish) return "";
    return is_back ? fmt::format("You are back as {}.", name)
                   : fmt::format("The name {} is taken, so you are {}.", wish, name);
}

/// A view size hides what is far from each player, and a spectator could look there for them.
std::optional<DisconnectReason> objection_to_spectator(const NetworkSettings& network, bool has_token) {
    if (!has_view_size(network) || network.open_spectating || has_token) return std::nullopt;
    return DisconnectReason{DisconnectCode::token_required,
                            "to spectate a match with a view size, unless it sets network.open_spectating"};
}

/// A joiner with only ASCII beside it cannot be seen, so it would let one name pass for another.
bool has_stray_joiner(std::string_view name) {
    const std::u32string letters = U' ' + printable_letters(name) + U' ';
    const auto is_joiner = [](char32_t code) { return code == 0x200C || code == 0x200D; };
    const auto can_be_joined = [&](char32_t code) { return code >= 0x80 && !is_joiner(code); };
    for (std::size_t i = 1; i + 1 < letters.size(); ++i) {
        if (is_joiner(letters[i]) && !can_be_joined(letters[i - 1]) && !can_be_joined(letters[i + 1]))
            return true;
    }
    return false;
}

}  // namespace

std::optional<std::string> checked_name(std::string_view wish) {
    const std::size_t first = wish.find_first_not_of(' ');
    if (first == std::string_view::npos) return "player";
    const std::string name(wish.substr(first, wish.find_last_not_of(' ') + 1 - first));
    if (name.size() > max_name_bytes || printable(name) != name || has_stray_joiner(name))
        return std::nullopt;
    return name;
}

std::string unique_name(const std::string& name, const std::function<bool(const std::string&)>& is_taken) {
    std::string candidate = name;
    for (int number = 2; is_taken(candidate); ++number) {
        const std::string suffix = fmt::format(" {}", number);
        candidate = std::string(cut_to(name, max_name_bytes - suffix.size())) + suffix;
    }
    return candidate;
}

void Membership::adopt_characters(Match& match) {
    for (const CharacterView& character : match.simulation().view().characters) {
        if (match.is_scripted(character.name) || match.simulation().is_bot(character.name)) continue;
        members_.push_back({.name = character.name,
                            .team = character.team,
                            .account = match.simulation().account_of(character.name),
                            .has_character = true});
        match.submit(SetInput{character.name, {}});
    }
}

void Membership::seat_bots(int count, Match& match) const {
    // The account tells the room's bots from any others, after a restart too.
    constexpr std::string_view prefix = "bot:";
    std::set<std::string> missing;
    for (int number = 1; number <= count; ++number) missing.insert(fmt::format("{}{}", prefix, number));
    for (const CharacterView& player : match.simulation().view().characters) {
        const std::string account = match.simulation().account_of(player.name);
        const bool is_ours = match.simulation().is_bot(player.name) && account.starts_with(prefix);
        if (is_ours && missing.erase(account) == 0 && !match.is_scripted(player.name))
            match.submit(Leave{player.name});
    }
    for (int number = 1; number <= count; ++number) {
        const std::string account = fmt::format("{}{}", prefix, number);
        if (!missing.contains(account)) continue;
        const std::string name =
            unique_name(fmt::format("bot-{}", number), [&](const std::string& candidate) {
                return match.uses_name(candidate) ||
                       std::ranges::count(members_, candidate, &Member::name) != 0;
            });
        match.submit(Join{.player = name, .account = account, .is_bot = true});
    }
}

Member* Membership::returning_member(const std::string& account, const std::string& name, bool spectator) {
    auto found = std::ranges::find_if(members_, [&](const Member& member) {
        return member.spectator == spectator && member.account == account;
    });
    if (found == members_.end() && !spectator) {
        found = std::ranges::find_if(
            members_, [&](const Member& member) { return member.account.empty() && member.name == name; });
    }
    return found == members_.end() ? nullptr : &*found;
}

std::optional<DisconnectReason> Membership::admit(Connection& connection, const PendingConnection& pending,
                                                  Match& match, Journal& journal, Instant now) {
    Hello hello;
    try {
        hello = decode_hello(pending.hello);
    } catch (const InputError& error) {
        return DisconnectReason{DisconnectCode::protocol_error, error.what()};
    }
    const std::optional<std::string> name = checked_name(pending.certified_name.value_or(hello.name));
    if (!name)
        return DisconnectReason{DisconnectCode::bad_name,
                                fmt::format("use up to {} bytes of printable UTF-8", max_name_bytes)};

    if (hello.spectate) {
        if (auto objection = objection_to_spectator(match.network(), pending.token.has_value()))
            return objection;
    }
    const std::string account =
        pending.is_guest && hello.ticket ? key_account("rubble ticket", *hello.ticket) : pending.account;

    Member* member = returning_member(account, *name, hello.spectate);
    const bool is_back = member != nullptr;
    if (is_back) {
        if (member->account.empty() && member->has_character)
            match.submit(Join{.player = *name, .account = account});
        if (member->session) hang_up(*member, {DisconnectCode::replaced}, journal);
        ++journal.stats.reconnections;
        journal.note(fmt::format("{} is back, from {}", member->name, endpoint_text(pending.from)));
    } else {
        if (pending.during_drain) return DisconnectReason{DisconnectCode::draining};
        if (hello.spectate && count(true) >= match.network().max_spectators)
            return DisconnectReason{DisconnectCode::full, "this room has no space for another spectator"};
        if (!hello.spectate && count(false) >= match.max_members())
            return DisconnectReason{DisconnectCode::full};
        const std::string given = unique_name(*name, [&](const std::string& candidate) {
            return match.uses_name(candidate) || std::ranges::count(members_, candidate, &Member::name) != 0;
        });
        member = &members_.emplace_back(Member{given, hello.spectate, hello.team});
        journal.note(fmt::format("{} joined from {}{}", given, endpoint_text(pending.from),
                                 hello.spectate ? " to watch" : ""));
    }
    member->account = account;
    member->has_token = pending.token.has_value();
    member->greeting =
        hello.name.empty() && !pending.certified_name ? "" : greeting_for(*name, member->name, is_back);
    member->inputs = {};
    member->commands.listen_to(hello.ticket);
    member->session = {std::move(connection), Subscriber(hello)};
    connected_[member->session->connection.id()] = &member->session->connection;
    member->session->subscriber.begin_match(match.network(), now);
    return std::nullopt;
}

void Membership::turn_away(Connection connection, const DisconnectReason& why, Journal& journal) {
    if (!connection.reason()) connection.close(why);
    closing_.push_back(std::move(connection));
    if (closing_.size() <= max_closing_connections) return;
    retire(closing_.front(), journal);
    closing_.pop_front();
}

void Membership::hang_up(Member& member, const DisconnectReason& why, Journal& journal) {
    member.last_heard = member.session->connection.last_heard();
    member.last_peer = member.session->connection.peer();
    connected_.erase(member.session->connection.id());
    turn_away(std::move(member.session->connection), why, journal);
    member.session.reset();
}

bool Membership::expel(std::string_view name, const DisconnectReason& why, Match& match, Journal& journal) {
    const auto member = std::ranges::find(members_, name, &Member::name);
    if (member == members_.end()) return false;
    if (member->session) hang_up(*member, why, journal);
    if (member->has_character) match.submit(Leave{member->name});
    journal.note(fmt::format("{} left: {}", member->name, name_of(why.code)));
    members_.erase(member);
    return true;
}

void Membership::receive(ConnectionId id, const Endpoint& from, ByteView datagram, Instant now) {
    if (const auto found = connected_.find(id); found != connected_.end())
        return found->second->receive(from, datagram, now);
    const auto closing = std::ranges::find(closing_, id, &Connection::id);
    if (closing != closing_.end()) closing->receive(from, datagram, now);
}

std::optional<DisconnectReason> Membership::reason_to_go(Member& member, const Match& match, Journal& journal,
                                                         Instant now) {
    if (!member.session) {
        member.last_heard = member.last_heard.value_or(now);
        if (now - *member.last_heard < character_kept_for) return std::nullopt;
        return DisconnectReason{DisconnectCode::timed_out};
    }
    std::optional<DisconnectReason> reason = member.session->connection.reason();
    // A change of level may have brought a view size.
    if (!reason && member.spectator) return objection_to_spectator(match.network(), member.has_token);
    if (!reason) return std::nullopt;
    const bool cut_off =
        reason->code == DisconnectCode::timed_out || reason->code == DisconnectCode::too_slow;
    if (!cut_off || !member.has_character) return reason;
    hang_up(member, *reason, journal);
    journal.note(fmt::format("{} is cut off: {}", member.name, name_of(reason->code)));
    return std::nullopt;
}

void Membership::sweep(Match& match, Journal& journal, Instant now) {
    for (auto next = members_.begin(); next != members_.end();) {
        Member& member = *next++;
        const std::optional<DisconnectReason> why = reason_to_go(member, match, journal, now);
        if (!why) continue;
        // The commands that a player sent before leaving still count, as far as the rate allows.
        while (why->code == DisconnectCode::left && member.submit_command(match, now)) {
        }
        expel(member.name, *why, match, journal);
    }
    // A change of level may have brought a scenario whose own players need the slots.
    for (int extra = count(false) - match.unscripted_slots(); extra > 0; --extra) {
        const auto newest = std::ranges::find(members_.rbegin(), members_.rend(), false, &Member::spectator);
        expel(newest->name, {DisconnectCode::full}, match, journal);
    }
}

void Membership::flush(Journal& journal, Instant now, Outbox& out) {
    for (Member& member : members_) {
        if (member.session) member.session->connection.flush(now, out);
    }
    closing_.remove_if([&](Connection& connection) {
        connection.flush(now, out);
        if (connection.finished()) retire(connection, journal);
        return connection.finished();
    });
}

int Membership::count(bool spectators) const {
    return static_cast<int>(std::ranges::count(members_, spectators, &Member::spectator));
}

bool Membership::has_sessions() const {
    return !connected_.empty();
}

void Membership::add_traffic_to(RoomStats& stats) const {
    for (const Member& member : members_) {
        if (member.session) add_traffic(member.session->connection.stats(), stats);
    }
    for (const Connection& connection : closing_) add_traffic(connection.stats(), stats);
}

}  // namespace rubble
