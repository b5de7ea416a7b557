#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

#include "server/host/log.h"
#include "server/host/reports/report_sink.h"
#include "server/room/room.h"

namespace rubble {

struct ReportLimits {
    std::size_t reports = 10'000;
    std::size_t bytes = 16 << 20;
    /// The pause after a failed try doubles from the first to the longest.
    Duration first_pause = std::chrono::milliseconds(100);
    Duration longest_pause = std::chrono::seconds(4);
    /// The most of a Retry-After that is honoured.
    std::chrono::seconds longest_retry_after = std::chrono::hours(1);
    /// A report that makes the backend fail must not hold up the rest for ever. It is given up at this age,
    /// which counts from the end of the last outage.
    Duration lifetime = std::chrono::minutes(5);
    /// The age at which it is given up during an outage.
    Duration outage_lifetime = std::chrono::hours(24);
    /// For those that still wait when the queue is closed.
    Duration flush_time = std::chrono::seconds(5);
};

struct ReportStats {
    std::size_t waiting = 0;
    std::uint64_t delivered = 0;
    std::uint64_t undelivered = 0;
};

/// Takes the rules' reports to a sink, one at a time and in order, on a thread of its own. Each is either
/// delivered or logged whole. Any thread may use it.
class ReportQueue {
public:
    explicit ReportQueue(ReportLimits limits = {}) : limits_(limits) {}
    ~ReportQueue() { close(); }

    /// Call it before any report comes, or never: without a sink, reports go to the log.
    void deliver_to(ReportSink sink);

    /// It never waits. `settled` is called, on any thread, once the report is delivered or given up for good.
    /// That is not so if the server shuts down first, since the next may deliver it.
    void add(
        const std::string& room, RulesReport report, std::function<void()> settled = [] {});

    /// From then on, reports are logged and not tried. An earlier time stands.
    void give_up_at(Instant time);
    /// Returns when no report is left.
    void close();

    ReportStats stats() const;

private:
    struct Entry {
        std::chrono::system_clock::time_point made;
        Instant queued;
        std::string room;
        RulesReport report;
        std::function<void()> settled;
    };

    void work();
    std::optional<DeliveryFailure> deliver(const Entry& entry);
    /// False if the server cannot wait that long. A new deadline cuts the pause short, but not a Retry-After.
    bool wait_to_try(Duration& pause);
    bool has_given_up() const { return std::chrono::steady_clock::now() >= deadline_.load(); }
    static std::string line_of(const Entry& entry, bool for_log);
    static std::string undelivered_line(const Entry& entry, std::string_view why);

    ReportLimits limits_;

    ReportSink sink_;
    ThrottledLog retries_{LogLevel::warning, 0.1, 1};
    /// These two belong to the queue's thread: the end of the last Retry-After, and of the last outage.
    Instant quiet_until_;
    Instant unavailable_until_;
    std::atomic<Instant> deadline_{Instant::max()};

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    /// The first stays here while it is being delivered.
    std::deque<Entry> entries_;
    std::size_t bytes_ = 0;

    ReportStats stats_;
    bool closed_ = false;
    std::thread thread_;
};

}  // namespace rubble
