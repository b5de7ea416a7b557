#pragma once

#include "client/core/client.h"
#include "client/io/source.h"
#include "client/io/udp_socket.h"

namespace rubble {

struct LiveOptions {
    /// HOST:PORT. It stands in for the endpoint in `client`.
    std::string address;
    ClientOptions client;
    std::optional<NetworkConditions> link;
};

/// A live match: the client's core on a real socket.
class LiveMatch final : public Source {
public:
    /// Throws as UdpSocket and Client do.
    LiveMatch(const LiveOptions& options, Instant now);

    Client& client() { return client_; }
    const Client& client() const { return client_; }

    /// Closed, with nothing more to send.
    bool finished() const { return client_.finished() && socket_.idle(); }
    /// Why it closed, if that was neither our own wish nor the match's end.
    std::optional<std::string> failure() const;

    void advance(Instant now) override;
    std::uint32_t generation() const override { return client_.generation(); }
    const MatchSetup& setup() const override { return client_.setup(); }
    const World& world() const override { return client_.world(); }
    const View& view() const override { return client_.view(); }
    double time() const override { return client_.view_time(); }
    std::optional<Slot> slot() const override { return client_.slot(); }
    std::string_view player() const override { return client_.name(); }
    std::optional<std::uint64_t> hash() const override { return client_.final_hash(); }
    std::vector<Rect> take_changes() override { return client_.take_changes(); }
    std::vector<Event> take_events() override { return client_.take_events(); }

private:
    UdpSocket socket_;
    Client client_;
};

/// Waits up to 3 s for commands to arrive, leaves, and waits up to a second for the goodbyes to go out.
void hang_up(std::span<LiveMatch* const> matches);

/// Asks a server for its status, as JSON, and waits for the answer. Throws ConnectionError.
std::string query_status(const LiveOptions& options);

}  // namespace rubble
