#pragma once

#include <memory>

#include "client/core/input_log.h"
#include "client/core/replica.h"

namespace rubble {

/// The client's side of the messages: it loads levels, keeps a replica of each match, and answers the server.
class MessageHandler {
public:
    /// Forgets all but the level, for a new connection.
    void restart();

    /// Each throws InputError. `replies` are for the urgent channel.
    void receive(ServerMessage message, std::vector<ClientMessage>& replies);
    void receive(const Snapshot& snapshot, Duration round_trip, Instant now,
                 std::vector<ClientMessage>& replies);

    /// The match that the server is now sending, or null between matches.
    const std::shared_ptr<Replica>& replica() const { return replica_; }
    InputLog& inputs() { return inputs_; }
    LevelId level_id() const { return level_id_; }
    const std::string& name() const { return name_; }
    std::uint64_t repairs() const { return repairs_; }

private:
    void receive_ground(const Ground& ground);

    std::optional<MatchSetup> setup_;
    LevelId level_id_ = 0;
    /// Until its Ground comes.
    std::optional<MatchStart> start_;
    std::shared_ptr<Replica> replica_;
    InputLog inputs_;
    std::string name_;
    bool asked_to_resync_ = false;
    std::uint64_t repairs_ = 0;
};

}  // namespace rubble
