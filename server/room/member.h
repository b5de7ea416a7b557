#pragma once

#include "server/replication/subscriber.h"
#include "server/room/command_queue.h"
#include "server/room/input_queue.h"
#include "server/room/match.h"

namespace rubble {

/// A player or a spectator. A player outlasts their connection by a while.
struct Member {
    struct Session {
        Connection connection;
        Subscriber subscriber;
        bool is_owed_a_snapshot = false;
    };

    std::string name;
    bool spectator = false;
    int team = 0;
    /// How it is known again. Empty for a character of a recording without accounts, which goes to the first
    /// player of its name.
    std::string account;
    bool has_token = false;
    /// To show to this member alone, once they have the match.
    std::string greeting;

    std::optional<Session> session;
    /// While it has no session. For a player from before a restart, the room's first step sets it.
    std::optional<Instant> last_heard;
    std::optional<Endpoint> last_peer;

    bool has_character = false;
    InputQueue inputs;
    /// The input that the simulation holds.
    Input applied;
    CommandQueue commands;

    /// Reads what its connection has for it. A malformed message closes the connection.
    void read_messages(Match& match, Journal& journal);
    /// Gives the match its character, its input and at most one command for the coming step.
    void play(Match& match, Instant now);
    /// Returns false if none is due.
    bool submit_command(Match& match, Instant now);
    /// Sends the snapshot that it is owed, if any, and returns its size in bytes.
    std::size_t send_snapshot(Match& match, Instant now);
};

}  // namespace rubble
