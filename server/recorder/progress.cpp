#include "server/recorder/progress.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

namespace rubble {
namespace {

std::string rough_duration(double seconds) {
    return seconds < 100 ? fmt::format("{:.0f} s", std::max(seconds, 1.0))
                         : fmt::format("{:.0f} min", seconds / 60);
}

}  // namespace

ReplayProgress progress_reports(std::function<void(const std::string&)> show, Duration interval,
                                std::function<Instant()> clock) {
    struct Start {
        Instant time;
        Tick tick = 0;
    };
    return [show = std::move(show), clock = std::move(clock), interval, start = std::optional<Start>(),
            due = Instant()](Tick done, Tick total) mutable {
        const Instant now = clock();
        if (!start) {
            start = {now, done};
            due = now + interval;
        }
        if (now < due || done <= start->tick || done >= total) return;
        due = now + interval;
        const double left_s =
            std::chrono::duration<double>(now - start->time).count() / (done - start->tick) * (total - done);
        show(fmt::format("{}%, tick {} of {}, about {} left", std::uint64_t{done} * 100 / total, done, total,
                         rough_duration(left_s)));
    };
}

}  // namespace rubble
