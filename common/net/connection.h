#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/core/time.h"
#include "common/net/datagram.h"
#include "common/net/disconnect_reason.h"
#include "common/net/drops.h"
#include "common/net/keys.h"

namespace rubble {

using ConnectionId = std::uint32_t;

/// Counts a connection's unreliable messages from 0.
using MessageId = std::uint64_t;

/// An unreliable message travels whole in one datagram.
inline constexpr std::size_t max_unreliable_bytes = 1150;

/// What a datagram with one unreliable message and a usual acknowledgement adds, IPv4 and UDP included.
inline constexpr std::size_t usual_overhead_bytes = 28 + 25 + 9 + 3;

/// Each channel delivers its messages once and in order, and neither waits for the other. A flush sends the
/// urgent channel first, then unreliable messages, and then bulk with what the link has left.
enum class Channel : std::uint8_t { urgent, bulk };

/// One for each unreliable message. `delivered` is certain, while a message thought lost may have arrived.
struct Ack {
    MessageId message = 0;
    bool delivered = false;
};

/// How much has come of the message that a channel is receiving. Both are 0 between messages.
struct Progress {
    std::size_t received_bytes = 0;
    std::size_t total_bytes = 0;
};

struct ConnectionLimits {
    /// Silence for this long ends the connection.
    Duration timeout = std::chrono::seconds(10);
    /// A longer reliable message from the peer is a protocol error.
    std::size_t max_incoming_message_bytes = 0;
    /// With more than this unacknowledged on the urgent channel, or 256 messages on bulk, the peer is too
    /// slow.
    std::size_t max_urgent_backlog_bytes = 4 << 20;
    /// What the peer sends past these rates is dropped. Up to two seconds' worth may come at once.
    double max_incoming_datagrams_per_s = 0;
    double max_incoming_bytes_per_s = 0;
    /// The congestion controller never goes above this.
    double max_outgoing_bytes_per_s = 4e6;
};

inline constexpr ConnectionLimits server_side_limits{.max_incoming_message_bytes = 16 << 10,
                                                     .max_incoming_datagrams_per_s = 400,
                                                     .max_incoming_bytes_per_s = 64e3};
inline constexpr ConnectionLimits client_side_limits{.max_incoming_message_bytes = 512 << 20,
                                                     .max_incoming_datagrams_per_s = 1e5,
                                                     .max_incoming_bytes_per_s = 1e8,
                                                     .max_outgoing_bytes_per_s = 48e3};

/// Bytes include the IP and UDP headers.
struct ConnectionStats {
    /// Smoothed, without the time that the peer held its acknowledgement. 0 until it is measured.
    Duration round_trip{};
    /// The mean change from one round trip to the next.
    Duration jitter{};
    /// From 0 to 1, over about the last hundred datagrams.
    double outgoing_loss = 0;
    double incoming_loss = 0;
    /// Over the last second.
    double sent_bytes_per_s = 0;
    double received_bytes_per_s = 0;
    /// What the congestion controller believes that the link carries.
    double allowed_bytes_per_s = 0;

    std::uint64_t datagrams_sent = 0;
    std::uint64_t datagrams_received = 0;
    std::uint64_t datagrams_lost = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t address_changes = 0;
    DropCounts drops;
};

enum class Side : std::uint8_t { client, server };

/// What a handshake agrees on.
struct ConnectionParameters {
    Side side = Side::client;
    ConnectionId id = 0;
    std::uint16_t version = 0;
    Endpoint peer;
    Key send_key{};
    Key receive_key{};
};

/// One end of an encrypted connection. It owns no socket, reads no clock and shares nothing, so it may move
/// to another thread. Call receive() for each datagram, take what came, send, and flush() about every tick.
class Connection {
public:
    Connection(const ConnectionParameters& parameters, const ConnectionLimits& limits, Instant now);
    Connection(Connection&&) noexcept;
    Connection& operator=(Connection&&) noexcept;
    ~Connection();

    /// Anything but a fresh, authentic datagram changes only a counter. `now` is when it arrived.
    void receive(const Endpoint& from, ByteView datagram, Instant now);

    /// Messages that have come. Once 4,096 of a kind wait here, further datagrams are dropped.
    std::optional<Bytes> next_unreliable();
    std::optional<Bytes> next_reliable(Channel channel);
    Progress progress(Channel channel) const;

    /// How many bytes of unreliable messages the link has room for now, after those already queued. Going
    /// past it is allowed, and is paid back from later allowances.
    std::size_t allowance(Instant now) const;

    /// Goes out with the next flush. It holds 1 to max_unreliable_bytes.
    MessageId send_unreliable(ByteView message);

    /// The fates learnt since the last call. Only the latest 4,096 are kept.
    std::vector<Ack> take_acks();

    /// A shared message, such as a level, is not copied.
    void send_reliable(Channel channel, std::shared_ptr<const Bytes> message);
    void send_reliable(Channel channel, Bytes message);

    /// What the peer has yet to acknowledge. At 0 it has every message of the channel.
    std::size_t backlog_bytes(Channel channel) const;

    /// Sends what is due: messages, repeats, acknowledgements and keep-alives. It also notices timeouts.
    void flush(Instant now, Outbox& out);

    /// Ends the connection now, whatever is undelivered. The next flushes tell the peer.
    void close(DisconnectReason reason);

    /// Set once either end has closed, or the peer has timed out. Messages that came before can still be
    /// taken.
    const std::optional<DisconnectReason>& reason() const;

    /// True once it has ended and has nothing more to say, at most a second after close().
    bool finished() const;

    ConnectionId id() const;
    std::uint16_t version() const;
    /// The latest proven address.
    const Endpoint& peer() const;
    Instant last_heard() const;
    const ConnectionStats& stats() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
