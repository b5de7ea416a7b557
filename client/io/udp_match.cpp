// What a live match does with a socket, and the calls that wait.
#include <algorithm>
#include <thread>

#include "client/io/live_match.h"
#include "client/io/udp_socket.h"

namespace rubble {
namespace {

constexpr auto longest_delivery = std::chrono::seconds(3);
constexpr auto longest_goodbye = std::chrono::seconds(1);
constexpr auto waiting_step = std::chrono::milliseconds(5);

template <typename Done>
void advance_until(std::span<LiveMatch* const> matches, Duration patience, Done done) {
    const Instant deadline = Instant::clock::now() + patience;
    while (!std::ranges::all_of(matches, done) && Instant::clock::now() < deadline) {
        std::this_thread::sleep_for(waiting_step);
        for (LiveMatch* live : matches) live->advance(Instant::clock::now());
    }
}

}  // namespace

LiveMatch::LiveMatch(const LiveOptions& options, Instant now)
    : LiveMatch(options.client, std::make_unique<UdpSocket>(options.address, options.link, now), now) {}

void hang_up(std::span<LiveMatch* const> matches) {
    advance_until(matches, longest_delivery,
                  [](const LiveMatch* live) { return !live->client().is_sending() || !live->slot(); });
    for (LiveMatch* live : matches) live->client().leave();
    advance_until(matches, longest_goodbye, &LiveMatch::finished);
}

std::string query_status(const LiveOptions& options) {
    UdpSocket socket(options.address, options.link, Instant::clock::now());
    ConnectOptions connect = options.client.connect;
    connect.server = socket.server();
    connect.status_only = true;
    Connector connector(std::move(connect), Instant::clock::now());
    while (!connector.reason()) {
        const Instant now = Instant::clock::now();
        for (const Bytes& datagram : socket.receive(now)) connector.receive(datagram, now);
        Outbox outbox;
        connector.flush(now, outbox);
        socket.send(std::move(outbox), now);
        std::this_thread::sleep_for(waiting_step);
    }
    if (connector.reason()->code != DisconnectCode::answered)
        throw ConnectionError(describe(*connector.reason()));
    return connector.reason()->text;
}

}  // namespace rubble
