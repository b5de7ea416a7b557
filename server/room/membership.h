#pragma once

#include <list>
#include <unordered_map>

#include "server/room/member.h"

namespace rubble {

/// Who is in a room, and every connection that the room still has.
class Membership {
public:
    /// Keeps each of the match's characters for a player of its name.
    void adopt_characters(Match& match);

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
    Member* returning_member(const Hello& hello, const std::string& name, bool certified);
    std::optional<DisconnectReason> reason_to_go(Member& member, Journal& journal, Instant now);

    std::list<Member> members_;
    /// Those of the members' sessions.
    std::unordered_map<ConnectionId, Connection*> connected_;
    std::list<Connection> closing_;
};

}  // namespace rubble
