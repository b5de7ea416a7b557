#include "server/replication/subscriber.h"

#include <algorithm>

#include "common/core/error.h"

namespace rubble {
namespace {

/// Further chunks that differ are mended after the next checksum.
constexpr std::size_t max_repaired_chunks = 1024;

/// A client has fallen behind when this much waits for it, besides the state that it was last sent.
constexpr std::size_t max_waiting_update_bytes = 64 << 10;
/// Once its backlog has drained, a client's link is left to snapshots for as long as the backlog took, and at
/// least for this long. Then it is sent the state.
constexpr std::chrono::milliseconds least_pause{100};
constexpr std::size_t max_kept_events = 256;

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

void Subscriber::send_reliable(Broadcast& broadcast, const std::string& name, bool is_spectator,
                               Connection& connection, Instant now) {
    if (phase_ == Phase::concluded || downloading_) return;
    if (level_ != broadcast.level_id()) {
        connection.send_reliable(Channel::bulk, broadcast.level_offer());
        level_ = broadcast.level_id();
        downloading_ = true;
        return;
    }
    const std::string player = is_spectator && broadcast.knows_player(name) ? "" : name;
    interest_ = broadcast.interest_of(player, focus_);
    if (phase_ == Phase::waiting) {
        start(broadcast, name, player, connection);
    } else {
        send_updates(broadcast, player, connection, now);
    }
    answer_requests(broadcast, connection, now);
    if (broadcast.has_concluded() && phase_ != Phase::waiting) {
        connection.send_reliable(Channel::urgent, broadcast.final_message_for(player, encoding_));
        phase_ = Phase::concluded;
    }
}

void Subscriber::start(Broadcast& broadcast, const std::string& name, const std::string& player,
                       Connection& connection) {
    const std::size_t waiting_bytes = connection.backlog_bytes(Channel::urgent);
    const MatchStart message{++epoch_,
                             level_,
                             name,
                             status_update({}, broadcast.status()),
                             Layout::current(),
                             visible_attributes(broadcast.attributes(), player),
                             broadcast.cues_since({}, player)};
    connection.send_reliable(Channel::urgent, encode_server_message(message, encoding_));
    connection.send_reliable(Channel::urgent,
                             encode_server_message(broadcast.ground(reads_packed_paint_), encoding_));
    state_bytes_ = connection.backlog_bytes(Channel::urgent) - waiting_bytes;
    backlog_.reset();
    phase_ = Phase::started;
    feed_.restart();
    held_edits_ = broadcast.status().edit_count;
    repair_.reset();
    wants_resync_ = false;
}

void Subscriber::send_updates(Broadcast& broadcast, const std::string& name, Connection& connection,
                              Instant now) {
    const std::size_t waiting_bytes = connection.backlog_bytes(Channel::urgent);
    if (!backlog_ && waiting_bytes > state_bytes_ + max_waiting_update_bytes)
        backlog_ = {broadcast.previous_status(), broadcast.previous_attributes(), broadcast.previous_cues(),
                    now};
    if (!backlog_) {
        for (const SharedBytes& message : {broadcast.update_for(name, encoding_, interest_.area),
                                           broadcast.attribute_update_for(name, encoding_)}) {
            if (message) connection.send_reliable(Channel::urgent, message);
        }
        return;
    }
    for (const Event& event : broadcast.events_for(name, interest_.area)) {
        if (!kind_of(event.type).is(event_trait::effect) && backlog_->events.size() < max_kept_events)
            backlog_->events.push_back(event);
    }
    if (waiting_bytes == 0 && !backlog_->drained_at) backlog_->drained_at = now;
    const Instant drained_at = backlog_->drained_at.value_or(now);
    const Duration pause = std::max<Duration>(drained_at - backlog_->since, least_pause);
    if (now - drained_at >= pause || broadcast.has_concluded()) catch_up(broadcast, name, connection);
}

void Subscriber::catch_up(Broadcast& broadcast, const std::string& name, Connection& connection) {
    Update update = status_update(backlog_->status, broadcast.status());
    update.events = std::move(backlog_->events);
    update.ground = broadcast.ground(reads_packed_paint_).state;
    state_bytes_ = update.ground.size();
    connection.send_reliable(Channel::urgent, encode_server_message(std::move(update), encoding_));
    const AttributeUpdate attributes{
        broadcast.status().tick,
        AttributeDelta(backlog_->attributes, broadcast.attributes()).changes_for(name),
        broadcast.cues_since(backlog_->cues, name)};
    if (!attributes.changes.empty() || !attributes.cues.empty())
        connection.send_reliable(Channel::urgent, encode_server_message(attributes, encoding_));
    backlog_.reset();
    repair_.reset();
}

void Subscriber::answer_requests(Broadcast& broadcast, Connection& connection, Instant now) {
    if (backlog_ || !(repair_ || wants_resync_) || !answers_.try_spend(1, now)) return;
    if (wants_resync_) {
        phase_ = Phase::waiting;
        return;
    }
    std::vector<std::uint32_t> chunks = differing_chunks(broadcast.world(), repair_->band_checksums);
    chunks.resize(std::min(chunks.size(), max_repaired_chunks));
    connection.send_reliable(
        Channel::urgent,
        encode_server_message(broadcast.some_ground(chunks, reads_packed_paint_), encoding_));
    repair_.reset();
}

std::size_t Subscriber::send_snapshot(Broadcast& broadcast, std::optional<InputTiming> timing,
                                      Connection& connection, Instant now) {
    if (phase_ != Phase::watching) return 0;
    for (const Ack ack : connection.take_acks()) {
        if (ack.delivered) {
            feed_.note_delivered(ack.message);
        } else {
            feed_.note_loss();
        }
    }
    const double budget = std::min(bandwidth_.available(now), static_cast<double>(connection.allowance(now)));
    if (budget < 1) return 0;
    const View& status = broadcast.status();
    // Bodies on ground that is a little old are better than a picture that stands still.
    SnapshotHeader header{epoch_, status.tick, (backlog_ ? backlog_->status : status).edit_count, timing};
    if (!backlog_) header.edits = broadcast.edits_after(held_edits_);
    const std::size_t sent =
        feed_.send(broadcast.history(), std::move(header), interest_, static_cast<std::size_t>(budget),
                   [&](ByteView message) { return connection.send_unreliable(message); });
    bandwidth_.spend(static_cast<double>(sent), now);
    return sent;
}

}  // namespace rubble
