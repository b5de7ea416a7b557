#include "server/replication/subscriber.h"

#include <algorithm>

#include "common/core/error.h"

namespace rubble {
namespace {

/// Any more that differ are mended after the next checksum.
constexpr std::size_t max_repaired_chunks = 1024;

/// A client has fallen behind when this much waits for it, besides the state that it was last sent.
constexpr std::size_t max_waiting_update_bytes = 64 << 10;
/// It is caught up once its link has been left to snapshots for as long as updates had it, and at least for
/// this long. Protocol 1 has only a new MatchStart for that, on which a client draws everything anew.
constexpr std::chrono::milliseconds least_respite{100};
constexpr std::chrono::seconds least_v1_respite{2};
constexpr std::size_t max_kept_events = 256;

/// The state shows what these did, so they are only effects to draw.
bool is_an_effect(const Event& event) {
    using enum EventType;
    const std::array effects{fired, carved, filled, tile_broken, explosion, collapsed, beam};
    return std::ranges::count(effects, event.type) != 0;
}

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
    format_.v1 = connection.version() == 1;
    if (format_.v1 && broadcast.needs_protocol_2()) {
        return connection.close(
            {DisconnectCode::other_version, "this match needs protocol 2; upgrade your client"});
    }
    if (level_ != broadcast.level_id()) {
        connection.send_reliable(Channel::bulk, broadcast.level_offer());
        level_ = broadcast.level_id();
        downloading_ = true;
        return;
    }
    interest_ = broadcast.interest_of(name, focus_);
    if (phase_ == Phase::waiting) {
        start(broadcast, name, connection);
    } else {
        send_news(broadcast, name, connection, now);
    }
    answer_requests(broadcast, connection, now);
    if (broadcast.has_concluded() && phase_ != Phase::waiting) {
        connection.send_reliable(Channel::urgent, broadcast.final_message_for(name, format_));
        phase_ = Phase::concluded;
    }
}

void Subscriber::start(Broadcast& broadcast, const std::string& name, Connection& connection) {
    const std::size_t waiting_bytes = connection.backlog_bytes(Channel::urgent);
    const MatchStart message{++epoch_,
                             level_,
                             name,
                             status_update({}, broadcast.status()),
                             Layout::current(),
                             visible_attributes(broadcast.attributes(), name)};
    connection.send_reliable(Channel::urgent, encode_server_message(message, format_));
    connection.send_reliable(Channel::urgent, encode_server_message(broadcast.ground(), format_));
    state_bytes_ = connection.backlog_bytes(Channel::urgent) - waiting_bytes;
    arrears_.reset();
    phase_ = Phase::started;
    feed_ = SnapshotFeed(format_);
    held_edits_ = broadcast.status().edit_count;
    repair_.reset();
    wants_resync_ = false;
}

void Subscriber::send_news(Broadcast& broadcast, const std::string& name, Connection& connection,
                           Instant now) {
    const std::size_t waiting_bytes = connection.backlog_bytes(Channel::urgent);
    if (!arrears_ && waiting_bytes > state_bytes_ + max_waiting_update_bytes)
        arrears_ = {broadcast.previous_status(), broadcast.previous_attributes(), now};
    if (!arrears_) {
        for (const SharedBytes& message : {broadcast.update_for(name, format_, interest_.sight),
                                           broadcast.attribute_update_for(name, format_)}) {
            if (message) connection.send_reliable(Channel::urgent, message);
        }
        return;
    }
    for (const Event& event : broadcast.events_for(name, interest_.sight)) {
        if (!is_an_effect(event) && arrears_->events.size() < max_kept_events)
            arrears_->events.push_back(event);
    }
    if (waiting_bytes == 0 && !arrears_->drained_at) arrears_->drained_at = now;
    const Instant drained_at = arrears_->drained_at.value_or(now);
    const Duration respite =
        std::max<Duration>(drained_at - arrears_->since, format_.v1 ? least_v1_respite : least_respite);
    if (now - drained_at >= respite || broadcast.has_concluded()) catch_up(broadcast, name, connection);
}

void Subscriber::catch_up(Broadcast& broadcast, const std::string& name, Connection& connection) {
    if (format_.v1) return start(broadcast, name, connection);
    Update update = status_update(arrears_->status, broadcast.status());
    update.events = std::move(arrears_->events);
    update.ground = broadcast.ground().state;
    state_bytes_ = update.ground.size();
    connection.send_reliable(Channel::urgent, encode_server_message(std::move(update), format_));
    const AttributeUpdate attributes{
        broadcast.status().tick,
        AttributeNews(arrears_->attributes, broadcast.attributes()).changes_for(name)};
    if (!attributes.changes.empty())
        connection.send_reliable(Channel::urgent, encode_server_message(attributes, format_));
    arrears_.reset();
    repair_.reset();
}

void Subscriber::answer_requests(Broadcast& broadcast, Connection& connection, Instant now) {
    if (arrears_ || !(repair_ || wants_resync_) || !answers_.try_spend(1, now)) return;
    if (wants_resync_) {
        phase_ = Phase::waiting;
        return;
    }
    std::vector<std::uint32_t> chunks = differing_chunks(broadcast.world(), repair_->band_checksums);
    chunks.resize(std::min(chunks.size(), max_repaired_chunks));
    connection.send_reliable(Channel::urgent,
                             encode_server_message(partial_ground(broadcast.world(), chunks), format_));
    repair_.reset();
}

std::size_t Subscriber::send_snapshot(Broadcast& broadcast, std::optional<InputTiming> timing,
                                      Connection& connection, Instant now) {
    if (phase_ != Phase::watching) return 0;
    for (const Ack ack : connection.take_acks()) {
        if (ack.delivered) feed_.note_delivered(ack.message);
    }
    const double budget = std::min(bandwidth_.available(now), static_cast<double>(connection.allowance(now)));
    if (budget < 1) return 0;
    const View& status = broadcast.status();
    // Bodies on ground that is a little old are better than a picture that stands still.
    SnapshotHeader header{epoch_, status.tick, (arrears_ ? arrears_->status : status).edit_count, timing};
    if (!arrears_) header.edits = broadcast.edits_after(held_edits_);
    const std::size_t sent =
        feed_.send(broadcast.history(), std::move(header), interest_, static_cast<std::size_t>(budget),
                   [&](ByteView message) { return connection.send_unreliable(message); });
    bandwidth_.spend(static_cast<double>(sent), now);
    return sent;
}

}  // namespace rubble
