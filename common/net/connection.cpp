#include "common/net/connection.h"

#include <bit>
#include <stdexcept>
#include <utility>

#include "common/net/arrivals.h"
#include "common/net/sender.h"

namespace rubble {

namespace {

constexpr std::size_t max_waiting_messages = 4096;
constexpr std::size_t max_queued_bulk_messages = 256;
constexpr Duration farewell_length = std::chrono::seconds(1);
constexpr Duration farewell_interval = std::chrono::milliseconds(50);
constexpr Duration probe_interval = std::chrono::milliseconds(50);

/// An address that authentic packets have come from. Anyone on the path could have copied them there, so
/// nothing but probes goes to it until one is echoed.
struct NewAddress {
    Endpoint endpoint;
    std::uint64_t secret = std::bit_cast<std::uint64_t>(random_bytes<8>());
    /// What it has sent us, less what we have sent it.
    std::size_t credit_bytes = 0;
    Instant next_probe;
};

/// Telling the peer that we have closed.
struct Farewell {
    PacketNumber first_packet = 0;
    std::optional<Instant> began;
    Instant next_send;
};

std::optional<Bytes> pop_message(std::deque<Bytes>& messages) {
    if (messages.empty()) return std::nullopt;
    Bytes message = std::move(messages.front());
    messages.pop_front();
    return message;
}

}  // namespace

struct Connection::State {
    ConnectionParameters parameters;
    ConnectionLimits limits;
    Instant last_heard;
    Sender sender{parameters, limits, last_heard};

    Arrivals arrivals;
    RateLimit incoming_datagrams{limits.max_incoming_datagrams_per_s,
                                 2 * limits.max_incoming_datagrams_per_s};
    RateLimit incoming_bytes{limits.max_incoming_bytes_per_s, 2 * limits.max_incoming_bytes_per_s};
    std::deque<Bytes> unreliable;
    std::array<ChannelReceiver, 2> channels{new_channel(), new_channel()};

    std::optional<NewAddress> new_address;
    std::optional<EchoFrame> echo;
    std::optional<DisconnectReason> reason;
    std::optional<Farewell> farewell;
    bool owes_last_ack = false;

    ConnectionStats stats;
    ConnectionStats stats_a_second_ago;
    Instant second_began = last_heard;
    Bytes payload;

    ChannelReceiver new_channel() const {
        return {channel_window_bytes(parameters.side == Side::client ? Side::server : Side::client),
                limits.max_incoming_message_bytes};
    }
    ChannelReceiver& channel(Channel which) { return channels[static_cast<std::size_t>(which)]; }

    void close(DisconnectReason why) {
        if (reason) return;
        reason = std::move(why);
        farewell = {sender.next_number()};
    }

    /// Opens a packet into `payload`, or says why it is dropped.
    std::optional<Drop> admit(ByteView datagram, const std::optional<PacketHeader>& header, Instant now) {
        if (!header) return Drop::malformed;
        if (header->connection != parameters.id) return Drop::unknown_connection;
        if (!arrivals.is_fresh(header->number)) return Drop::replayed;
        if (!open_packet(datagram, header->number, parameters.receive_key, payload)) return Drop::forged;
        // The rate is charged after authentication, so that a forger cannot use up the peer's.
        if (!incoming_datagrams.try_spend(1, now) || !incoming_bytes.try_spend(datagram.size(), now)) {
            return Drop::rate_limited;
        }
        if (std::max({unreliable.size(), channels[0].messages().size(), channels[1].messages().size()}) >=
            max_waiting_messages) {
            return Drop::queue_full;
        }
        return std::nullopt;
    }

    /// False if the frame breaks the protocol.
    bool take_frame(const PacketFrame& frame, const Endpoint& from, Instant now) {
        if (const auto* ack = std::get_if<AckFrame>(&frame)) return sender.take_ack(*ack, now);
        arrivals.owe_ack(now);
        if (const auto* peers_reason = std::get_if<DisconnectReason>(&frame)) {
            if (!reason) reason = *peers_reason;
            farewell.reset();
            owes_last_ack = true;
        }
        if (reason) return true;
        if (const auto* segment = std::get_if<SegmentFrame>(&frame)) {
            return channel(segment->channel).take(segment->offset, segment->bytes);
        }
        if (const auto* whole = std::get_if<MessageFrame>(&frame)) {
            unreliable.emplace_back(whole->message.begin(), whole->message.end());
        } else if (const auto* probe = std::get_if<ProbeFrame>(&frame)) {
            echo = {probe->secret};
        } else if (const auto* answer = std::get_if<EchoFrame>(&frame)) {
            take_echo(*answer, from, now);
        }
        return true;
    }

    void take_echo(const EchoFrame& answer, const Endpoint& from, Instant now) {
        if (!new_address || new_address->endpoint != from || new_address->secret != answer.secret) return;
        if (from.address != parameters.peer.address) sender.forget_path(now);
        parameters.peer = from;
        new_address.reset();
        ++stats.address_changes;
    }

    void note_address(const Endpoint& from, std::size_t bytes) {
        if (parameters.side == Side::client || from == parameters.peer) return;
        if (!new_address || new_address->endpoint != from) new_address = NewAddress{from};
        new_address->credit_bytes += bytes;
    }

    void send_payload(const Endpoint& to, Instant now, Outbox& out) {
        if (std::optional<Datagram> datagram = sender.seal(payload, to, now)) {
            ++stats.datagrams_sent;
            stats.bytes_sent += wire_bytes(to, datagram->bytes.size());
            out.push_back(std::move(*datagram));
        }
        payload.clear();
    }

    void probe_new_address(Instant now, Outbox& out) {
        constexpr std::size_t probe_bytes = packet_overhead_bytes + 1 + sizeof(ProbeFrame);
        if (!new_address || new_address->credit_bytes < probe_bytes || now < new_address->next_probe) return;
        new_address->credit_bytes -= probe_bytes;
        new_address->next_probe = now + probe_interval;
        put_frame(payload, ProbeFrame{new_address->secret});
        send_payload(new_address->endpoint, now, out);
    }

    void send_packets(Instant now, Outbox& out) {
        sender.review(now);
        probe_new_address(now, out);
        if (!echo && !arrivals.ack_is_due(now) && !sender.has_frames(now)) return;
        arrivals.put_ack(payload, now);
        if (echo) put_frame(payload, *std::exchange(echo, std::nullopt));
        do {
            sender.fill(payload, now);
            send_payload(parameters.peer, now, out);
        } while (sender.has_frames(now));
    }

    void say_farewell(Instant now, Outbox& out) {
        // A program may exit after this one flush, so the first close frame is sent three times.
        const int copies = farewell->began ? 1 : 3;
        if (!farewell->began) farewell->began = now;
        if (sender.acknowledged_since(farewell->first_packet) || now - *farewell->began >= farewell_length) {
            farewell.reset();
        } else if (now >= farewell->next_send) {
            farewell->next_send = now + farewell_interval;
            for (int copy = 0; copy < copies; ++copy) {
                put_frame(payload, *reason);
                send_payload(parameters.peer, now, out);
            }
        }
    }

    void update_rates(Instant now) {
        const double seconds = to_seconds(now - second_began);
        if (seconds < 1) return;
        stats.sent_bytes_per_s = (stats.bytes_sent - stats_a_second_ago.bytes_sent) / seconds;
        stats.received_bytes_per_s = (stats.bytes_received - stats_a_second_ago.bytes_received) / seconds;
        stats_a_second_ago = stats;
        second_began = now;
    }
};

Connection::Connection(const ConnectionParameters& parameters, const ConnectionLimits& limits, Instant now)
    : state_(new State{parameters, limits, now}) {
    start_sodium();
}

Connection::Connection(Connection&&) noexcept = default;
Connection& Connection::operator=(Connection&&) noexcept = default;
Connection::~Connection() = default;

void Connection::receive(const Endpoint& from, ByteView datagram, Instant now) {
    State& state = *state_;
    const std::optional<PacketHeader> header = read_packet_header(datagram);
    if (const std::optional<Drop> drop = state.admit(datagram, header, now)) {
        ++state.stats.drops[*drop];
        return;
    }
    state.arrivals.note(header->number, now);
    state.last_heard = std::max(state.last_heard, now);
    ++state.stats.datagrams_received;
    state.stats.bytes_received += wire_bytes(from, datagram.size());
    if (state.arrivals.is_newest(header->number)) state.note_address(from, datagram.size());

    for (FieldReader reader(state.payload); !reader.rest().empty();) {
        const std::optional<PacketFrame> frame = read_frame(reader);
        if (!frame || !state.take_frame(*frame, from, now)) {
            state.close({DisconnectCode::protocol_error, "a frame is malformed or out of bounds"});
            return;
        }
    }
}

std::optional<Bytes> Connection::next_unreliable() {
    return pop_message(state_->unreliable);
}

std::optional<Bytes> Connection::next_reliable(Channel channel) {
    return pop_message(state_->channel(channel).messages());
}

Progress Connection::progress(Channel channel) const {
    return state_->channel(channel).progress();
}

std::size_t Connection::allowance(Instant now) const {
    return state_->reason ? 0 : state_->sender.allowance(now);
}

MessageId Connection::send_unreliable(ByteView message) {
    if (message.size() > max_unreliable_bytes) throw std::length_error("an unreliable message is too long");
    return state_->sender.queue_unreliable(message);
}

std::vector<Ack> Connection::take_acks() {
    return state_->sender.take_acks();
}

void Connection::send_reliable(Channel channel, std::shared_ptr<const Bytes> message) {
    if (state_->reason) return;
    ChannelSender& sender = state_->sender.channel(channel);
    const bool overfull = channel == Channel::urgent
                              ? sender.backlog_bytes() > state_->limits.max_urgent_backlog_bytes
                              : sender.queued_messages() >= max_queued_bulk_messages;
    if (overfull) {
        close({DisconnectCode::too_slow});
    } else {
        sender.push(std::move(message));
    }
}

void Connection::send_reliable(Channel channel, Bytes message) {
    send_reliable(channel, std::make_shared<const Bytes>(std::move(message)));
}

std::size_t Connection::backlog_bytes(Channel channel) const {
    return state_->sender.channel(channel).backlog_bytes();
}

void Connection::flush(Instant now, Outbox& out) {
    State& state = *state_;
    state.payload.clear();
    if (!state.reason && now - state.last_heard >= state.limits.timeout)
        state.reason = {DisconnectCode::timed_out};
    if (!state.reason) {
        state.send_packets(now, out);
    } else if (state.farewell) {
        state.say_farewell(now, out);
    } else if (std::exchange(state.owes_last_ack, false)) {
        state.arrivals.put_ack(state.payload, now);
        state.send_payload(state.parameters.peer, now, out);
    }
    if (state.reason) state.sender.discard_unreliable();
    state.update_rates(now);
}

void Connection::close(DisconnectReason reason) {
    state_->close(std::move(reason));
}

const std::optional<DisconnectReason>& Connection::reason() const {
    return state_->reason;
}

bool Connection::finished() const {
    return state_->reason && !state_->farewell && !state_->owes_last_ack;
}

ConnectionId Connection::id() const {
    return state_->parameters.id;
}

std::uint16_t Connection::version() const {
    return state_->parameters.version;
}

const Endpoint& Connection::peer() const {
    return state_->parameters.peer;
}

Instant Connection::last_heard() const {
    return state_->last_heard;
}

const ConnectionStats& Connection::stats() const {
    state_->sender.report(state_->stats);
    state_->stats.incoming_loss = state_->arrivals.loss();
    return state_->stats;
}

}  // namespace rubble
