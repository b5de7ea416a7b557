#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include <nlohmann/json_fwd.hpp>

#include "server/host/agones/seat_counter.h"
#include "server/host/shared_state.h"

namespace rubble {

/// Speaks to the Agones sidecar through its REST interface, on a thread of its own. It reports ready, health,
/// the counter "players" and, when it is destroyed, shutdown; and it learns of allocations.
class AgonesReporter {
public:
    AgonesReporter(std::uint16_t sidecar_port, const SharedState& server);
    ~AgonesReporter();

    /// When it learnt of the latest allocation.
    std::optional<Instant> allocated_at() const;
    /// An allocation has counted in players who may still come.
    bool keeps_seats() const { return keeps_seats_; }

private:
    void run();
    void report();
    void report_capacity();
    void report_players();
    void watch_allocation();
    /// The answer, which is an object, or null if the call failed.
    nlohmann::json call(const std::string& method, const std::string& path, const std::string& body = "");

    std::uint16_t sidecar_port_;
    const SharedState& server_;
    bool told_ready_ = false;
    std::optional<int> told_capacity_;
    std::optional<std::string> allocation_stamp_;
    SeatCounter seats_;
    std::atomic<bool> keeps_seats_ = false;
    ThrottledLog warnings_{LogLevel::warning, 1.0 / 60, 3};

    mutable std::mutex mutex_;
    std::optional<Instant> allocated_at_;
    std::condition_variable stop_signal_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace rubble
