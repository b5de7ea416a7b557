#include "server/host/work_queues.h"

#include <chrono>

namespace rubble {

bool WorkQueues::add(const std::string& queue, std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    if (closed_) return false;
    if (!queues_.contains(queue)) {
        std::erase_if(workers_, [](const std::future<void>& worker) {
            return worker.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        workers_.push_back(std::async(std::launch::async, [this, queue] { work_through(queue); }));
    }
    auto& jobs = queues_[queue];
    if (jobs.size() == max_jobs_in_queue) return false;
    jobs.push_back(std::move(job));
    return true;
}

void WorkQueues::close() {
    {
        const std::lock_guard lock(mutex_);
        closed_ = true;
    }
    workers_.clear();
}

void WorkQueues::work_through(const std::string& queue) {
    std::unique_lock lock(mutex_);
    for (auto& jobs = queues_[queue]; !jobs.empty() && !closed_;) {
        const std::function<void()> job = std::move(jobs.front());
        jobs.pop_front();
        lock.unlock();
        job();
        lock.lock();
    }
    queues_.erase(queue);
}

}  // namespace rubble
