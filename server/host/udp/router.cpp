#include "server/host/udp/router.h"

#include <fmt/format.h>

#include "server/host/http/status.h"
#include "server/room/used_tokens.h"

namespace rubble {

namespace {

constexpr std::size_t max_server_connections = 16'384;
constexpr Duration listener_log_interval = std::chrono::seconds(10);

/// Such as "3 malformed, 1 forged", for the counters that have risen.
template <typename Counts, typename Namer>
std::string risen_counts(const Counts& now, const Counts& before, const Namer& name_at) {
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < now.size(); ++at) {
        if (now[at] > before[at]) parts.push_back(fmt::format("{} {}", now[at] - before[at], name_at(at)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

void Router::receive(const Endpoint& from, ByteView datagram, Instant now, Outbox& out) {
    std::unique_lock lock(mutex_);
    Arrival arrival = listener_.receive(from, datagram, now, out);
    if (const auto* id = std::get_if<ConnectionId>(&arrival)) {
        const std::shared_ptr<HostedRoom> room = routes_.at(*id);
        lock.unlock();
        if (!room->receive(*id, from, datagram, now)) ++inbox_drops_;
    } else if (auto* pending = std::get_if<PendingConnection>(&arrival)) {
        take_pending(std::move(*pending), now, out);
    } else if (const auto* query = std::get_if<StatusQuery>(&arrival)) {
        take_query(*query, out);
    }
}

std::optional<DisconnectReason> Router::refusal_for(const PendingConnection& pending, bool has_room) const {
    if (shared_.bans.covers(pending)) return DisconnectReason{DisconnectCode::banned};
    if (shared_.phase == ServerPhase::stopping) return DisconnectReason{DisconnectCode::shutting_down};
    if (shared_.phase == ServerPhase::draining && !has_room)
        return DisconnectReason{DisconnectCode::draining};
    if (routes_.size() >= max_server_connections)
        return DisconnectReason{DisconnectCode::full, "the server is full"};
    return std::nullopt;
}

void Router::take_pending(PendingConnection pending, Instant now, Outbox& out) {
    const std::shared_ptr<HostedRoom> room = shared_.rooms.find(pending.room);
    std::optional<DisconnectReason> refusal = refusal_for(pending, room != nullptr);
    if (!refusal && !room) refusal = shared_.player_rooms.open(pending.room, pending.from.address, now);
    if (refusal) listener_.refuse(pending, *refusal, out);
    if (refusal || !room) return;
    // Only the room can tell a newcomer from a player who is coming back.
    pending.during_drain = shared_.phase == ServerPhase::draining;
    Connection connection = listener_.accept(pending, now, out);
    routes_[connection.id()] = room;
    room->admit(std::move(connection), std::move(pending));
}

void Router::take_query(const StatusQuery& query, Outbox& out) {
    const std::shared_ptr<HostedRoom> room = shared_.rooms.find(query.room);
    if (!room && !query.room.empty()) {
        listener_.refuse({.handshake = query.handshake}, {DisconnectCode::no_such_room, query.room}, out);
        return;
    }
    RoomDirectory::Rooms listed = shared_.rooms.listed();
    const std::size_t room_count = listed.size();
    if (!query.room.empty()) listed = {room};
    listed.resize(std::min(listed.size(), max_rooms_in_answer));
    listener_.answer(query, status_answer(shared_.status(listed), room_count, shared_.players()), out);
}

void Router::restore_tokens_of(const HostedRoom& room, std::int64_t unix_time_s) {
    std::vector<NotedToken> tokens;
    room.inspect([&](const Room& opened) { tokens = noted_tokens(opened); });
    const std::lock_guard lock(mutex_);
    listener_.set_unix_time(unix_time_s);
    for (const NotedToken& token : tokens) listener_.restore(token.use, token.is_in_play);
}

void Router::count_refusal(DisconnectCode code) {
    const std::lock_guard lock(mutex_);
    ++room_refusals_[static_cast<std::size_t>(code)];
}

void Router::release(ConnectionId id) {
    const std::lock_guard lock(mutex_);
    listener_.release(id);
    routes_.erase(id);
}

void Router::release_all_of(const HostedRoom& room) {
    const std::lock_guard lock(mutex_);
    std::erase_if(routes_, [&](const auto& route) {
        if (route.second.get() != &room) return false;
        listener_.release(route.first);
        return true;
    });
}

ListenerStats Router::stats() const {
    ListenerStats stats = listener_.stats();
    stats.drops[Drop::queue_full] += inbox_drops_;
    for (std::size_t at = 0; at < room_refusals_.size(); ++at) stats.refusals[at] += room_refusals_[at];
    return stats;
}

void Router::do_housekeeping(Instant now, std::int64_t unix_time_s) {
    const std::lock_guard lock(mutex_);
    listener_.set_unix_time(unix_time_s);
    shared_.player_rooms.close_empty(now);
    const ListenerStats latest = stats();
    shared_.publish(latest, now);
    if (now < next_log_) return;

    const std::string drops = risen_counts(latest.drops.by_cause, logged_.drops.by_cause,
                                           [](std::size_t at) { return drop_names[at]; });
    const std::string refusals = risen_counts(latest.refusals, logged_.refusals, [](std::size_t at) {
        return name_of(static_cast<DisconnectCode>(at));
    });
    if (!drops.empty()) log_line(LogLevel::warning, "ignored datagrams: " + drops);
    if (!refusals.empty()) log_line(LogLevel::warning, "refused clients: " + refusals);
    if (!drops.empty() || !refusals.empty()) next_log_ = now + listener_log_interval;
    logged_ = latest;
}

}  // namespace rubble
