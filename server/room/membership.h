#pragma once

#include <functional>
#include <list>
#include <unordered_map>

#include "server/room/member.h"

// A member is known by their account and never by their name, which anyone can type. A client whose account
// has a member takes that member's place, with its name and character, even if the room is full or draining.
// The account goes into the simulation with the join, so saves and recordings keep it across a restart.
namespace rubble {

/// Without the spaces around it, and "player" if nothing is left. Nothing if it is longer than
/// max_name_bytes, is not UTF-8, or has a character that does not print.
std::optional<std::string> checked_name(std::string_view wish);

/// The name itself if it is free, or else the first that is free of "name 2", "name 3" and so on.
std::string unique_name(const std::string& name, const std::function<bool(const std::string&)>& is_taken);

/// Who is in a room, and every connection that the room still has.
class Membership {
public:
    /// After a restart: keeps each of the match's characters for its player, as if they had been cut off.
    void adopt_characters(Match& match);
    /// Lets bots join or leave until the match has `count` of the room's own. Those of the rules are not
    /// counted.
    void seat_bots(int count, Match& match) const;

    /// Returns why, if it refuses.
    std::optional<DisconnectReason> admit(Connection& connection, const PendingConnection& pending,
                                          Match& match, Journal& journal, Instant now);
    /// Closes a connection, and keeps it until it has said so.
    void turn_away(Connection connection, const DisconnectReason& why, Journal& journal);
    void hang_up(Member& member, const DisconnectReason& why, Journal& journal);
    bool expel(std::string_view name, const DisconnectReason& why, Match& match, Journal& journal);

    void receive(ConnectionId id, const Endpoint& from, ByteView datagram, Instant now);
    /// Takes the session from each member whose connection has ended, and removes those who will not be back.
    void sweep(Match& match, Journal& journal, Instant now);
    void flush(Journal& journal, Instant now, Outbox& out);

    std::list<Member>& members() { return members_; }
    const std::list<Member>& members() const { return members_; }
    int count(bool spectators) const;
    bool has_sessions() const;
    bool has_connections() const { return has_sessions() || !closing_.empty(); }
    void add_traffic_to(RoomStats& stats) const;

private:
    Member* returning_member(const std::string& account, const std::string& name, bool spectator);
    std::optional<DisconnectReason> reason_to_go(Member& member, const Match& match, Journal& journal,
                                                 Instant now);

    std::list<Member> members_;
    /// Those of the members' sessions.
    std::unordered_map<ConnectionId, Connection*> connected_;
    std::list<Connection> closing_;
};

}  // namespace rubble
