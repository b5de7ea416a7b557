#include "server/host/reports/report_queue.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace rubble {

void ReportQueue::deliver_to(ReportSink sink) {
    sink_ = std::move(sink);
    thread_ = std::thread([this] { work(); });
}

void ReportQueue::add(const std::string& room, RulesReport report, std::function<void()> settled) {
    std::unique_lock lock(mutex_);
    Entry entry{std::chrono::system_clock::now(), std::chrono::steady_clock::now(), room, std::move(report),
                std::move(settled)};
    const std::size_t bytes = bytes_ + entry.report.json.size();
    if (!sink_) {
        lock.unlock();
        log_line(LogLevel::info, "report: " + line_of(entry, true), room);
        entry.settled();
    } else if (entries_.size() >= limits_.reports || bytes > limits_.bytes) {
        ++stats_.undelivered;
        lock.unlock();
        log_line(LogLevel::error, undelivered_line(entry, "too many are waiting"), room);
        entry.settled();
    } else {
        bytes_ = bytes;
        entries_.push_back(std::move(entry));
        changed_.notify_one();
    }
}

void ReportQueue::give_up_at(Instant time) {
    const std::lock_guard lock(mutex_);
    deadline_ = std::min(deadline_.load(), time);
    changed_.notify_one();
}

void ReportQueue::close() {
    if (!thread_.joinable()) return;
    {
        const std::lock_guard lock(mutex_);
        closed_ = true;
    }
    give_up_at(std::chrono::steady_clock::now() + limits_.flush_time);
    thread_.join();
}

ReportStats ReportQueue::stats() const {
    const std::lock_guard lock(mutex_);
    return {entries_.size(), stats_.delivered, stats_.undelivered};
}

void ReportQueue::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closed_ || !entries_.empty(); });
        if (entries_.empty()) return;
        const Entry& entry = entries_.front();
        lock.unlock();
        const std::optional<DeliveryFailure> failure = deliver(entry);
        if (failure) log_line_now(LogLevel::error, undelivered_line(entry, failure->why), entry.room);
        if (!failure || !has_given_up()) entry.settled();
        lock.lock();
        ++(failure ? stats_.undelivered : stats_.delivered);
        bytes_ -= entry.report.json.size();
        entries_.pop_front();
    }
}

std::optional<DeliveryFailure> ReportQueue::deliver(const Entry& entry) {
    const Delivery delivery{line_of(entry, false) + "\n", stats().waiting == 1,
                            [this] { return has_given_up(); }};
    for (Duration pause{}; wait_to_try(pause);
         pause = std::clamp(pause * 2, limits_.first_pause, limits_.longest_pause)) {
        std::optional<DeliveryFailure> failure = sink_(delivery);
        if (!failure || failure->kind == DeliveryFailure::Kind::refused) return failure;
        const Instant now = std::chrono::steady_clock::now();
        quiet_until_ = now + std::min(failure->retry_after, limits_.longest_retry_after);
        if (failure->kind == DeliveryFailure::Kind::unavailable) unavailable_until_ = quiet_until_;
        if (now >= std::min(std::max(entry.queued, unavailable_until_) + limits_.lifetime,
                            entry.queued + limits_.outage_lifetime))
            return failure;
        if (has_given_up()) break;
        retries_.write(now, "a report will be tried again: " + failure->why, entry.room);
    }
    return DeliveryFailure{"the server is shutting down"};
}

bool ReportQueue::wait_to_try(Duration& pause) {
    std::unique_lock lock(mutex_);
    const Instant deadline = deadline_;
    if (changed_.wait_until(lock, std::min(std::chrono::steady_clock::now() + pause, deadline),
                            [&] { return deadline_.load() != deadline; }))
        pause = {};
    const bool is_too_late =
        changed_.wait_until(lock, quiet_until_, [this] { return deadline_.load() <= quiet_until_; });
    return !is_too_late && !has_given_up();
}

std::string ReportQueue::line_of(const Entry& entry, bool for_log) {
    using Json = nlohmann::ordered_json;
    const Json line{
        {"id", entry.report.id},
        {"unix_ms", std::chrono::floor<std::chrono::milliseconds>(entry.made.time_since_epoch()).count()},
        {"room", entry.room},
        {"level", entry.report.level},
        {"round", entry.report.round},
        {"tick", entry.report.tick},
        {"name", entry.report.name},
        {"data", Json::parse(entry.report.json, nullptr, false)}};
    // In ASCII it needs none of the log's own escapes, and so stays JSON.
    return line.dump(-1, ' ', for_log, Json::error_handler_t::replace);
}

std::string ReportQueue::undelivered_line(const Entry& entry, std::string_view why) {
    return fmt::format("a report was not delivered ({}): {}", why, line_of(entry, true));
}

}  // namespace rubble
