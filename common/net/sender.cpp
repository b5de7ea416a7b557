#include "common/net/sender.h"

#include <limits>
#include <utility>

namespace rubble {

namespace {

constexpr std::size_t max_kept_acks = 4096;
constexpr std::size_t max_tracked_packets = 16'384;
constexpr Duration keep_alive_interval = std::chrono::milliseconds(250);
constexpr Duration least_silence = std::chrono::seconds(1);
constexpr double silent_bytes_per_s = 4e3;
/// On a lossy link urgent segments are repeated this often, rather than after a whole round trip.
constexpr Duration eager_repeat_interval = std::chrono::milliseconds(90);
constexpr double eager_repeat_loss = 0.02;

}  // namespace

Sender::Sender(const ConnectionParameters& parameters, const ConnectionLimits& limits, Instant now)
    : id_(parameters.id),
      key_(parameters.send_key),
      channels_{ChannelSender(Channel::urgent, channel_window_bytes(parameters.side)),
                ChannelSender(Channel::bulk, channel_window_bytes(parameters.side))},
      last_ack_at_(now),
      last_filled_at_(now - keep_alive_interval),
      congestion_(limits.max_outgoing_bytes_per_s, now),
      budget_(congestion_.bytes_per_s(), burst_bytes()) {}

double Sender::burst_bytes() const {
    return std::max(0.07 * congestion_.bytes_per_s(), 2.5 * max_datagram_bytes);
}

MessageId Sender::queue_unreliable(ByteView message) {
    unreliable_.emplace_back(message.begin(), message.end());
    unreliable_bytes_ += message.size() + usual_overhead_bytes;
    return next_message_++;
}

void Sender::discard_unreliable() {
    unreliable_.clear();
    unreliable_bytes_ = 0;
}

std::size_t Sender::allowance(Instant now) const {
    double bytes = budget_.available(now) - channel(Channel::urgent).unsent_bytes() - usual_overhead_bytes;
    if (channel(Channel::bulk).next_needs()) bytes /= 2;
    return static_cast<std::size_t>(std::max(bytes - unreliable_bytes_, 0.0));
}

std::vector<Ack> Sender::take_acks() {
    std::vector<Ack> taken(acks_.begin(), acks_.end());
    acks_.clear();
    return taken;
}

void Sender::review(Instant now) {
    judge_packets(now);
    const bool silent = now - last_ack_at_ > std::max(least_silence, 2 * round_trip_.patience());
    if (silent) congestion_.restart(now);
    budget_.set_rate(silent ? silent_bytes_per_s : congestion_.bytes_per_s(), burst_bytes(), now);
    if (loss_ > eager_repeat_loss && budget_.available(now) > burst_bytes() / 2) {
        channel(Channel::urgent).repeat_sent_before(now - eager_repeat_interval);
    }
}

void Sender::judge_packets(Instant now) {
    const Instant deadline = now - round_trip_.patience();
    for (; overdue_ < sent_.size() && sent_[overdue_].sent_at <= deadline; ++overdue_) {
        SentPacket& packet = sent_[overdue_];
        if (packet.acknowledged) continue;
        give_acks(packet, false);
        for (const auto& [which, offset] : packet.segments) channel(which).repeat(offset, packet.sent_at);
    }
    // A packet counts as lost only once a later one has arrived. Until then it may be in a long queue.
    while (overdue_ > 0 && (acknowledged_since(first_number_) || sent_.size() > max_tracked_packets)) {
        const bool lost = !sent_.front().acknowledged;
        congestion_.on_fate(sent_.front().sent_at, lost);
        loss_ += ((lost ? 1 : 0) - loss_) / std::min(first_number_ + 16.0, 100.0);
        if (lost) ++packets_lost_;
        sent_.pop_front();
        ++first_number_;
        --overdue_;
    }
}

bool Sender::channel_may_send(Channel which, Instant now) const {
    // Urgent segments may borrow, while bulk leaves half of the budget to unreliable messages.
    const double reserve = which == Channel::urgent ? -burst_bytes() : burst_bytes() / 2;
    const bool bulk_waits = which == Channel::bulk && !unreliable_.empty();
    return !bulk_waits && budget_.available(now) > reserve && channel(which).next_needs();
}

bool Sender::has_frames(Instant now) const {
    return !unreliable_.empty() || channel_may_send(Channel::urgent, now) ||
           channel_may_send(Channel::bulk, now) || now - last_filled_at_ >= keep_alive_interval;
}

void Sender::fill_from_channel(Channel which, Bytes& payload, Instant now) {
    while (channel_may_send(which, now) &&
           payload.size() + *channel(which).next_needs() <= max_payload_bytes) {
        const SegmentFrame segment = channel(which).take(max_payload_bytes - payload.size(), now);
        put_frame(payload, segment);
        filling_.segments.emplace_back(which, segment.offset);
    }
}

void Sender::fill(Bytes& payload, Instant now) {
    const std::size_t size_before = payload.size();
    fill_from_channel(Channel::urgent, payload, now);
    filling_.first_message = next_message_ - unreliable_.size();
    while (!unreliable_.empty() &&
           payload.size() + MessageFrame::header_bytes + unreliable_.front().size() <= max_payload_bytes) {
        put_frame(payload, MessageFrame{unreliable_.front()});
        unreliable_bytes_ -= unreliable_.front().size() + usual_overhead_bytes;
        unreliable_.pop_front();
        ++filling_.messages;
    }
    fill_from_channel(Channel::bulk, payload, now);
    if (payload.size() == size_before && now - last_filled_at_ >= keep_alive_interval)
        put_frame(payload, PingFrame{});
    if (payload.size() > size_before) last_filled_at_ = now;
}

std::optional<Datagram> Sender::seal(ByteView payload, const Endpoint& to, Instant now) {
    if (next_number() == std::numeric_limits<PacketNumber>::max()) return std::nullopt;
    Datagram datagram{to, seal_packet({id_, next_number()}, payload, key_)};
    filling_.sent_at = now;
    filling_.bytes = wire_bytes(to, datagram.bytes.size());
    budget_.spend(static_cast<double>(filling_.bytes), now);
    sent_.push_back(std::exchange(filling_, {}));
    return datagram;
}

bool Sender::take_ack(const AckFrame& ack, Instant now) {
    if (ack.newest >= next_number()) return false;
    if (ack.newest < first_number_) return true;
    const SentPacket& newest = sent_[ack.newest - first_number_];
    const bool is_news = !newest.acknowledged;
    // Oldest first, so that a gap among the acks means a loss.
    const std::size_t bits = std::min<std::size_t>(ack.earlier.size() * 8, ack.newest - first_number_);
    for (std::size_t bit = bits; bit-- > 0;) {
        if (((ack.earlier[bit / 8] >> (bit % 8)) & 1) != 0) acknowledge(ack.newest - 1 - bit);
    }
    acknowledge(ack.newest);
    newest_acknowledged_ = std::max(newest_acknowledged_.value_or(0), ack.newest);
    if (!is_news) return true;
    last_ack_at_ = now;
    if (ack.delay_ms < AckFrame::long_delay_ms) {
        const Duration sample =
            std::max<Duration>(now - newest.sent_at - std::chrono::milliseconds(ack.delay_ms), {});
        round_trip_.add(sample);
        congestion_.on_round_trip(newest.sent_at, sample, round_trip_, now);
    }
    return true;
}

void Sender::acknowledge(PacketNumber number) {
    SentPacket& packet = sent_[number - first_number_];
    if (std::exchange(packet.acknowledged, true)) return;
    give_acks(packet, true);
    for (const auto& [which, offset] : packet.segments) channel(which).acknowledge(offset);
    congestion_.on_delivered(packet.bytes);
}

void Sender::give_acks(SentPacket& packet, bool delivered) {
    for (; packet.messages > 0; --packet.messages) {
        if (acks_.size() == max_kept_acks) acks_.pop_front();
        acks_.push_back({packet.first_message++, delivered});
    }
}

void Sender::report(ConnectionStats& stats) const {
    stats.round_trip = round_trip_.smoothed();
    stats.jitter = round_trip_.jitter();
    stats.outgoing_loss = loss_;
    stats.datagrams_lost = packets_lost_;
    stats.allowed_bytes_per_s = congestion_.bytes_per_s();
}

}  // namespace rubble
