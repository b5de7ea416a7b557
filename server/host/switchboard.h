#pragma once

#include <memory>
#include <unordered_map>

#include "server/host/shared_state.h"

namespace rubble {

/// Takes every datagram from the socket: it answers handshakes, and hands the rest to their rooms. Only the
/// socket's thread may use it.
class Switchboard {
public:
    explicit Switchboard(SharedState& shared) : shared_(shared), gate_(shared.config.gate) {}

    void receive(const Endpoint& from, ByteView datagram, Instant now, Outbox& out);

    void release(ConnectionId id);
    void release_all_of(const HostedRoom& room);
    void count_refusal(Reason reason) { ++room_refusals_[static_cast<std::size_t>(reason)]; }

    /// Several times a second.
    void keep_house(Instant now, std::int64_t unix_time_s);

private:
    std::optional<Ending> objection_to(const Applicant& applicant, const HostedRoom* room) const;
    void take_applicant(Applicant applicant, Instant now, Outbox& out);
    void take_query(const StatusQuery& query, Outbox& out);
    GateStats stats() const;

    SharedState& shared_;
    Gate gate_;
    std::unordered_map<ConnectionId, std::shared_ptr<HostedRoom>> routes_;
    decltype(GateStats::refusals) room_refusals_{};
    std::uint64_t inbox_drops_ = 0;

    GateStats logged_;
    Instant next_log_;
};

}  // namespace rubble
