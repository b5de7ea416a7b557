#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rubble {

/// One figure of a benchmark.
struct Result {
    std::string name;
    double value = 0;
    std::string unit;
    /// What the project aims for. A miss is an error only with --strict.
    std::optional<double> at_least;
    std::optional<double> at_most;
};

/// The CPU time of each tick of a run.
class TickTimes {
public:
    template <typename Work>
    void time(Work&& work) {
        const double start_ms = thread_cpu_ms();
        work();
        add(thread_cpu_ms() - start_ms);
    }
    void add(double ms) { ms_.push_back(ms); }

    double at(std::size_t tick) const { return ms_.at(tick); }
    double mean_ms() const;
    /// For a share from 0 to 1; 1 is the worst tick.
    double percentile_ms(double share) const;

    /// Time that the thread spent waiting for a core does not count.
    static double thread_cpu_ms();

private:
    std::vector<double> ms_;
};

/// The bytes that the process has on the heap now.
std::int64_t heap_bytes();

/// Adds a group of results to rubble-bench. Define one at namespace scope:
///
///     const Measure drawing("drawing", [] { return std::vector<Result>{...}; });
struct Measure {
    using Run = std::function<std::vector<Result>()>;
    Measure(std::string its_name, Run its_run);

    static std::vector<const Measure*>& all();

    std::string name;
    Run run;
};

}  // namespace rubble
