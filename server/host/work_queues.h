#pragma once

#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace rubble {

/// Named queues of jobs that may block. A queue has a thread of its own while it has work, so a job waits
/// only for those before it in the same queue.
class WorkQueues {
public:
    static constexpr std::size_t max_jobs_in_queue = 256;

    ~WorkQueues() { close(); }

    /// False if that queue is full, or all are closed. The job must not throw.
    bool add(const std::string& queue, std::function<void()> job);
    /// Waits for the jobs that have begun, and drops the rest.
    void close();

private:
    void work_through(const std::string& queue);

    std::mutex mutex_;
    std::map<std::string, std::deque<std::function<void()>>> queues_;
    bool closed_ = false;
    std::vector<std::future<void>> workers_;
};

}  // namespace rubble
