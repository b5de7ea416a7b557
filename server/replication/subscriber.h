#pragma once

#include "common/net/connection.h"
#include "common/net/rates.h"
#include "common/protocol/client_messages.h"
#include "server/replication/broadcast.h"
#include "server/replication/snapshot_feed.h"

namespace rubble {

/// Brings one connection up to date with a match, and keeps it so: the level, then the terrain and the
/// status, then updates and snapshots, and at last the final state.
class Subscriber {
public:
    explicit Subscriber(const Hello& hello)
        : encoding_(hello.encoding),
          reads_packed_paint_(hello.reads_packed_paint),
          feed_(encoding_, hello.takes_unacked_baselines),
          level_(hello.level_id) {}

    /// Call for the first match and for each that follows.
    void begin_match(const NetworkSettings& settings, Instant now);

    /// Throws InputError if it is out of turn.
    void receive(const ClientMessage& message);
    /// Says whether they belong to the present MatchStart, and not to an earlier one.
    bool receive(const Inputs& inputs);

    /// Call after each Broadcast::publish(), before the simulation steps again. A spectator is told
    /// nothing that is for a player whom the rules have given its name.
    void send_reliable(Broadcast& broadcast, const std::string& name, bool is_spectator,
                       Connection& connection, Instant now);
    /// Call at any time from then until the next publish(). Returns the bytes sent.
    std::size_t send_snapshot(Broadcast& broadcast, std::optional<InputTiming> timing, Connection& connection,
                              Instant now);

    /// Whether the client has shown that it has the match.
    bool watching() const { return phase_ == Phase::watching; }
    /// Whether the final state is on its way.
    bool concluded() const { return phase_ == Phase::concluded; }

private:
    enum class Phase : std::uint8_t { waiting, started, watching, concluded };

    /// A client whose link cannot carry the updates is sent none for a while, and then the state instead.
    struct Backlog {
        /// The status, the attributes and the cues that the client was last sent.
        View status;
        AttributeState attributes;
        CueTable cues;
        Instant since;
        /// When its link had carried everything that was queued.
        std::optional<Instant> drained_at;
        /// The events since then that are more than effects.
        std::vector<Event> events;
    };

    void start(Broadcast& broadcast, const std::string& name, const std::string& player,
               Connection& connection);
    void send_updates(Broadcast& broadcast, const std::string& name, Connection& connection, Instant now);
    void catch_up(Broadcast& broadcast, const std::string& name, Connection& connection);
    void answer_requests(Broadcast& broadcast, Connection& connection, Instant now);

    Encoding encoding_;
    bool reads_packed_paint_;
    SnapshotFeed feed_;
    Phase phase_ = Phase::waiting;
    /// The level that it holds or, while `downloading_`, is being sent.
    LevelId level_;
    bool downloading_ = false;
    Epoch epoch_ = 0;
    std::uint32_t held_edits_ = 0;
    std::optional<Pixel> focus_;
    /// As of the last publish().
    Interest interest_;
    std::optional<Backlog> backlog_;
    /// The size of the state that it was last sent, which its link is given time to carry.
    std::size_t state_bytes_ = 0;

    std::optional<Repair> repair_;
    bool wants_resync_ = false;
    /// Answers cost the tick's thread some time, so they are rationed.
    RateLimit answers_{0.5, 1};
    RateLimit bandwidth_{0, 0};
};

}  // namespace rubble
