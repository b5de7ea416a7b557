#include "server/host/rooms/tick_schedule.h"

#include <algorithm>

#include "common/net/rates.h"

namespace rubble {

std::int64_t TickSchedule::note_tick(Instant began, Instant ended) {
    const double seconds = to_seconds(ended - began);
    ++stats_.counts[std::ranges::lower_bound(TickStats::bounds_s, seconds) - TickStats::bounds_s.begin()];
    stats_.total_s += seconds;
    // Whole seconds are exact, so moving the origin keeps the count small without drift.
    if (++ticks_ == ticks_per_second) {
        origin_ = due();
        ticks_ = 0;
    }
    // The lag is capped, so that a room that is up to speed again is soon healthy, however long it was slow.
    lagging_since_ = std::clamp(lagging_since_ + duration_of(ticks_per_second / least_ticks_per_second),
                                ended - unhealthy_lag - std::chrono::seconds(1), ended);
    if (ended > due()) ++stats_.overruns;

    const std::int64_t skipped =
        std::max<std::int64_t>((ended - due()) / duration_of(1) - max_catch_up_ticks, 0);
    origin_ += duration_of(skipped);
    stats_.skipped += skipped;
    return skipped;
}

}  // namespace rubble
