#include "client/io/live_match.h"

#include <thread>

namespace rubble {
namespace {

constexpr auto longest_goodbye = std::chrono::seconds(1);
constexpr auto waiting_step = std::chrono::milliseconds(5);

ClientOptions aimed_at(ClientOptions options, const Endpoint& server) {
    options.dial.server = server;
    return options;
}

}  // namespace

LiveMatch::LiveMatch(const LiveOptions& options, Instant now)
    : uplink_(options.address, options.link, now), client_(aimed_at(options.client, uplink_.server()), now) {}

std::optional<std::string> LiveMatch::failure() const {
    const std::optional<Ending>& ending = client_.ending();
    if (!ending || ending->reason == Reason::left) return std::nullopt;
    const bool orderly = ending->reason == Reason::match_ended || ending->reason == Reason::shutting_down;
    if (orderly && client_.has_match()) return std::nullopt;
    return describe(*ending);
}

void LiveMatch::advance(Instant now) {
    for (const Bytes& datagram : uplink_.receive(now)) client_.receive(uplink_.server(), datagram, now);
    Outbox outbox;
    client_.advance(now, outbox);
    uplink_.send(std::move(outbox), now);
}

void hang_up(std::span<LiveMatch* const> matches) {
    for (LiveMatch* live : matches) live->client().leave();
    const Instant deadline = Instant::clock::now() + longest_goodbye;
    while (Instant::clock::now() < deadline) {
        for (LiveMatch* live : matches) live->advance(Instant::clock::now());
        if (std::ranges::all_of(matches, &LiveMatch::finished)) return;
        std::this_thread::sleep_for(waiting_step);
    }
}

std::string query_status(const LiveOptions& options) {
    Uplink uplink(options.address, options.link, Instant::clock::now());
    DialOptions dial = aimed_at(options.client, uplink.server()).dial;
    dial.status_only = true;
    Dialer dialer(std::move(dial), Instant::clock::now());
    while (!dialer.ending()) {
        const Instant now = Instant::clock::now();
        for (const Bytes& datagram : uplink.receive(now)) dialer.receive(datagram, now);
        Outbox outbox;
        dialer.flush(now, outbox);
        uplink.send(std::move(outbox), now);
        std::this_thread::sleep_for(waiting_step);
    }
    if (dialer.ending()->reason != Reason::answered) throw ConnectionError(describe(*dialer.ending()));
    return dialer.ending()->text;
}

}  // namespace rubble
