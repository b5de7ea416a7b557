#include "client/io/live_match.h"

#include <utility>

namespace rubble {
namespace {

constexpr std::size_t max_untaken_events = 4096;

ClientOptions aimed_at(ClientOptions options, const Endpoint& server) {
    options.connect.server = server;
    return options;
}

}  // namespace

LiveMatch::LiveMatch(const ClientOptions& options, std::unique_ptr<Transport> transport, Instant now)
    : transport_(std::move(transport)), client_(aimed_at(options, transport_->server()), now) {}

std::optional<std::string> LiveMatch::failure() const {
    const std::optional<DisconnectReason>& reason = client_.reason();
    if (!reason || reason->code == DisconnectCode::left) return std::nullopt;
    const bool orderly =
        reason->code == DisconnectCode::match_ended || reason->code == DisconnectCode::shutting_down;
    if (orderly && client_.has_match()) return std::nullopt;
    return describe(*reason);
}

void LiveMatch::advance(Instant now) {
    for (const Bytes& datagram : transport_->receive(now))
        client_.receive(transport_->server(), datagram, now);
    Outbox outbox;
    client_.advance(now, outbox);
    transport_->send(std::move(outbox), now);
    latest_events_ = client_.take_events();
    untaken_events_.insert(untaken_events_.end(), latest_events_.begin(), latest_events_.end());
    while (untaken_events_.size() > max_untaken_events) untaken_events_.pop_front();
}

std::vector<Event> LiveMatch::take_events() {
    const std::deque<Event> events = std::exchange(untaken_events_, {});
    return {events.begin(), events.end()};
}

}  // namespace rubble
