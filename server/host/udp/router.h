#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "server/host/shared_state.h"

namespace rubble {

/// Takes every datagram that arrives: it answers handshakes, and hands the rest to their rooms. Any thread
/// may use it.
class Router {
public:
    explicit Router(SharedState& shared) : shared_(shared), listener_(shared.config.listener) {}

    void receive(const Endpoint& from, ByteView datagram, Instant now, Outbox& out);

    void release(ConnectionId id);
    void release_all_of(const HostedRoom& room);
    /// For a room that has just opened, perhaps from a save: the tokens that it knows to be used stay so.
    void restore_tokens_of(const HostedRoom& room, std::int64_t unix_time_s);
    void count_refusal(DisconnectCode code);

    /// Several times a second.
    void do_housekeeping(Instant now, std::int64_t unix_time_s);

private:
    std::optional<DisconnectReason> refusal_for(const PendingConnection& pending, bool has_room) const;
    void take_pending(PendingConnection pending, Instant now, Outbox& out);
    void take_query(const StatusQuery& query, Outbox& out);
    ListenerStats stats() const;

    SharedState& shared_;
    std::atomic<std::uint64_t> inbox_drops_ = 0;
    /// It guards all below. A connection's datagram holds it only to look up its room.
    std::mutex mutex_;
    Listener listener_;
    std::unordered_map<ConnectionId, std::shared_ptr<HostedRoom>> routes_;
    decltype(ListenerStats::refusals) room_refusals_{};

    ListenerStats logged_;
    Instant next_log_;
};

}  // namespace rubble
