#include "tests/bench/measure.h"

#include <algorithm>
#include <ctime>
#include <numeric>

#include <malloc.h>

namespace rubble {

double TickTimes::mean_ms() const {
    return std::accumulate(ms_.begin(), ms_.end(), 0.0) / static_cast<double>(ms_.size());
}

double TickTimes::percentile_ms(double share) const {
    std::vector<double> sorted = ms_;
    std::sort(sorted.begin(), sorted.end());
    return sorted.at(
        std::min(static_cast<std::size_t>(share * static_cast<double>(sorted.size())), sorted.size() - 1));
}

double TickTimes::thread_cpu_ms() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

std::int64_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

Measure::Measure(std::string its_name, Run its_run) : name(std::move(its_name)), run(std::move(its_run)) {
    all().push_back(this);
}

std::vector<const Measure*>& Measure::all() {
    static std::vector<const Measure*> measures;
    return measures;
}

}  // namespace rubble
