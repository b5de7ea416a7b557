#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "common/core/random.h"
#include "common/core/time.h"
#include "common/net/datagram.h"

namespace rubble {

/// A bad network. Chances are from 0 to 1, and everything applies to each direction by itself.
struct NetworkConditions {
    /// Each direction takes half of it, give or take half of `jitter`.
    Duration round_trip{};
    Duration jitter{};
    double loss = 0;
    /// The mean number of datagrams lost in a row. At 1, losses are independent.
    double burst = 1;
    double duplicate = 0;
    /// The chance that a datagram is held back by up to 50 ms more.
    double reorder = 0;
    /// The chance that one bit is flipped.
    double corrupt = 0;
    /// Longer packets, IP and UDP headers included, are dropped. 0 means no limit, here and for the
    /// bandwidth.
    std::size_t mtu_bytes = 0;
    double bandwidth_bits_per_s = 0;
    /// What would wait longer than this for the bandwidth is dropped.
    Duration queue = std::chrono::milliseconds(250);
    /// Everything is lost for `blackout`, from `blackout_at` after the conditions were set.
    Duration blackout{};
    Duration blackout_at{};
    std::uint64_t seed = 1;
};

/// For a flag's help.
inline constexpr std::string_view network_conditions_help =
    "KEY=VALUE,... with rtt, jitter, queue (ms); loss, duplicate, reorder, corrupt (%); burst (datagrams); "
    "mtu (bytes); bandwidth (kbit/s); blackout, blackout_at (s); seed";

/// Reads text such as "rtt=150,loss=5". Throws InputError.
NetworkConditions parse_network_conditions(std::string_view text);

/// One direction of a simulated network. It holds at most 65,536 datagrams.
class NetworkSimulator {
public:
    /// Links of the same seed and another `stream` draw other random numbers.
    NetworkSimulator(const NetworkConditions& conditions, Instant now, std::uint64_t stream = 0);

    void send(Datagram datagram, Instant now);
    /// The next datagram that has arrived by `now`.
    std::optional<Datagram> receive(Instant now);
    std::optional<Instant> next_arrival() const;

    /// What is under way keeps its course.
    void set_conditions(const NetworkConditions& conditions, Instant now);

private:
    bool loses_next();
    void deliver(Datagram datagram, Instant departure);

    NetworkConditions conditions_;
    Instant conditions_since_;
    Random random_;
    bool in_burst_ = false;
    Instant busy_until_;
    std::multimap<Instant, Datagram> under_way_;
};

}  // namespace rubble
