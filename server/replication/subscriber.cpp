#include "server/replication/subscriber.h"

#include "common/core/error.h"

namespace rubble {
namespace {

/// Any more that differ are mended after the next checksum.
constexpr std::size_t max_repaired_chunks = 1024;

}  // namespace

void Subscriber::begin_match(const NetworkSettings& settings, Instant now) {
    phase_ = Phase::waiting;
    const double bytes_per_s = settings.bandwidth * 1000.0 / 8;
    bandwidth_.set_rate(bytes_per_s, bytes_per_s / settings.snapshot_rate + max_datagram_bytes, now);
}

void Subscriber::receive(const ClientMessage& message) {
    if (std::holds_alternative<Ready>(message)) {
        if (!downloading_) throw InputError("it was ready for a level that it was not sent");
        downloading_ = false;
    }
    if (std::holds_alternative<Resync>(message)) wants_resync_ = true;
    if (const auto* repair = std::get_if<Repair>(&message)) repair_ = *repair;
}

bool Subscriber::receive(const Inputs& inputs) {
    if (inputs.epoch != epoch_ || (phase_ != Phase::started && phase_ != Phase::watching)) return false;
    phase_ = Phase::watching;
    held_edits_ = std::max(held_edits_, inputs.edit_count);
    focus_ = inputs.focus;
    return true;
}

void Subscriber::send_reliable(Broadcast& broadcast, const std::string& name, Connection& connection,
                               Instant now) {
    if (phase_ == Phase::concluded || downloading_) return;
    if (level_ != broadcast.level_id()) {
        connection.send_reliable(Channel::bulk, broadcast.level_offer());
        level_ = broadcast.level_id();
        downloading_ = true;
        return;
    }
    if (phase_ == Phase::waiting) {
        start(broadcast, name, connection);
    } else if (SharedBytes update = broadcast.update_for(name, encoding_)) {
        connection.send_reliable(Channel::urgent, std::move(update));
    }
    answer_requests(broadcast, connection, now);
    if (SharedBytes last = broadcast.final_message(encoding_); last && phase_ != Phase::waiting) {
        connection.send_reliable(Channel::urgent, std::move(last));
        phase_ = Phase::concluded;
    }
}

void Subscriber::start(Broadcast& broadcast, const std::string& name, Connection& connection) {
    const MatchStart message{++epoch_, level_, name, status_update({}, broadcast.status())};
    connection.send_reliable(Channel::urgent, encode_server_message(message, encoding_));
    connection.send_reliable(Channel::urgent, broadcast.ground());
    phase_ = Phase::started;
    feed_ = SnapshotFeed(encoding_);
    held_edits_ = broadcast.status().edit_count;
    repair_.reset();
    wants_resync_ = false;
}

void Subscriber::answer_requests(Broadcast& broadcast, Connection& connection, Instant now) {
    if (!(repair_ || wants_resync_) || !answers_.try_spend(1, now)) return;
    if (wants_resync_) {
        phase_ = Phase::waiting;
        return;
    }
    std::vector<std::uint32_t> chunks = differing_chunks(broadcast.world(), repair_->band_checksums);
    chunks.resize(std::min(chunks.size(), max_repaired_chunks));
    connection.send_reliable(Channel::urgent,
                             encode_server_message(partial_ground(broadcast.world(), chunks), encoding_));
    repair_.reset();
}

std::size_t Subscriber::send_snapshot(Broadcast& broadcast, const Viewer& viewer, Connection& connection,
                                      Instant now) {
    if (phase_ != Phase::watching) return 0;
    for (const Ack ack : connection.take_acks()) {
        if (ack.delivered) feed_.note_delivered(ack.message);
    }
    const double budget = std::min(bandwidth_.available(now), static_cast<double>(connection.allowance(now)));
    if (budget < 1) return 0;
    const View& status = broadcast.status();
    const std::size_t sent = feed_.send(
        broadcast.history(),
        {epoch_, status.tick, status.edit_count, viewer.timing, broadcast.edits_after(held_edits_)},
        viewer.interest, static_cast<std::size_t>(budget),
        [&](ByteView message) { return connection.send_unreliable(message); });
    bandwidth_.spend(static_cast<double>(sent), now);
    return sent;
}

}  // namespace rubble
