#pragma once

#include <vector>

#include "client/core/client.h"
#include "common/world/cues.h"

namespace rubble {

/// The last ten seconds of a connection, as a table with graphs.
class NetworkOverlay {
public:
    /// Call it every frame, shown or not.
    void observe(const ClientStats& stats, Instant now);
    Widget panel() const;

private:
    ClientStats latest_;
    Instant due_;
    std::vector<float> round_trips_ms_;
    std::vector<float> losses_percent_;
    std::vector<float> received_kbit_per_s_;
    std::vector<float> corrected_ticks_;
};

}  // namespace rubble
