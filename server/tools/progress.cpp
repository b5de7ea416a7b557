#include "server/tools/progress.h"

#include <ostream>

#include <fmt/core.h>

namespace rubble {

ReplayProgress progress_lines(std::string name, std::ostream& log, Duration interval) {
    using Clock = std::chrono::steady_clock;
    return [name = std::move(name), &log, interval, due = Clock::now() + interval](Tick done,
                                                                                   Tick total) mutable {
        if (Clock::now() < due || done >= total) return;
        due = Clock::now() + interval;
        log << fmt::format("{}: {}%, tick {} of {}\n", name, std::uint64_t{done} * 100 / total, done, total);
    };
}

}  // namespace rubble
