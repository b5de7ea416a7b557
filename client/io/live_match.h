#pragma once

#include <deque>
#include <span>

#include "client/core/client.h"
#include "client/io/source.h"
#include "client/io/transport.h"
#include "common/net/network_simulator.h"

namespace rubble {

struct LiveOptions {
    /// HOST:PORT. It stands in for the endpoint in `client`.
    std::string address;
    ClientOptions client;
    std::optional<NetworkConditions> link;
};

/// A live match: the client's core with a transport for its datagrams.
class LiveMatch final : public Source {
public:
    /// The transport's endpoint stands in for that in `options`. Throws as Client does.
    LiveMatch(const ClientOptions& options, std::unique_ptr<Transport> transport, Instant now);
    /// Over UDP. Throws as UdpSocket does too.
    LiveMatch(const LiveOptions& options, Instant now);

    Client& client() { return client_; }
    const Client& client() const { return client_; }

    /// Closed, with nothing more to send.
    bool finished() const { return client_.finished() && transport_->idle(); }
    /// Why it closed, if that was neither our own wish nor the match's end.
    std::optional<std::string> failure() const;
    /// Those that the last advance() reached, whether or not they have been taken.
    std::span<const Event> latest_events() const { return latest_events_; }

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
    std::vector<Event> take_events() override;

private:
    std::unique_ptr<Transport> transport_;
    Client client_;
    std::vector<Event> latest_events_;
    std::deque<Event> untaken_events_;
};

/// Waits up to 3 s for commands to arrive, leaves, and waits up to a second for the goodbyes to go out.
void hang_up(std::span<LiveMatch* const> matches);

/// Asks a server for its status, as JSON, and waits for the answer. Throws ConnectionError.
std::string query_status(const LiveOptions& options);

}  // namespace rubble
