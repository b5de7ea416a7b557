#include "client/io/replay_player.h"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "client/core/interpolation.h"

namespace rubble {
namespace {

constexpr std::size_t max_gathered_events = 4096;
/// After a stall it plays on from where it was, and does not race to catch up.
constexpr double longest_advance_s = 0.25;

}  // namespace

std::string ReplayPlayer::flaw() const {
    const Extent& extent = playback_.extent();
    const Tick seconds = extent.last_tick / ticks_per_second;
    const std::string end = fmt::format("{}:{:02}", seconds / 60, seconds % 60);
    if (extent.ending == FileEnding::cut) return fmt::format("This recording is cut short at {}.", end);
    if (extent.ending == FileEnding::whole) return "";
    return fmt::format("This recording is damaged after {}: {}.", end, extent.damage);
}

void ReplayPlayer::set_paused(bool paused) {
    paused_ = paused;
    if (paused) time_ = playback_.tick();
}

void ReplayPlayer::play(double ticks) {
    time_ += ticks;
    while (playback_.tick() < time_) {
        if (time_ < playback_.tick() + 1) earlier_ = playback_.view();
        if (playback_.step()) {
            gather_events();
        } else {
            time_ = playback_.tick();
        }
    }
    // Starting from the later tick keeps the bodies that belong on its ground.
    if (time_ < playback_.tick()) shown_ = interpolate(playback_.view(), earlier_, playback_.tick() - time_);
}

void ReplayPlayer::seek(std::int64_t tick) {
    playback_.seek(static_cast<Tick>(std::clamp<std::int64_t>(tick, 0, playback_.last_tick())));
    time_ = playback_.tick();
    events_.clear();
    gather_events();
}

void ReplayPlayer::advance(Instant now) {
    const std::chrono::duration<double> elapsed = now - std::exchange(advanced_at_, now).value_or(now);
    if (!paused_) play(std::min(elapsed.count(), longest_advance_s) * ticks_per_second * speed_);
}

std::vector<Event> ReplayPlayer::take_events() {
    const std::deque<Event> events = std::exchange(events_, {});
    return {events.begin(), events.end()};
}

void ReplayPlayer::gather_events() {
    events_.insert(events_.end(), playback_.events().begin(), playback_.events().end());
    while (events_.size() > max_gathered_events) events_.pop_front();
}

}  // namespace rubble
