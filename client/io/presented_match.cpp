#include "client/io/presented_match.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "common/core/error.h"

namespace rubble {
namespace {

constexpr std::int64_t skip_ticks = std::int64_t{5} * ticks_per_second;
constexpr int timeline_divisions = 400;
constexpr std::chrono::milliseconds worrying_silence{1200};

std::string banner_of(const Client& client) {
    if (client.state() == ClientState::reconnecting) return "Reconnecting…";
    if (client.state() == ClientState::loading) {
        const Progress done = client.download();
        return fmt::format("Loading the level: {}%", std::uint64_t{100} * done.received_bytes /
                                                         std::max<std::uint64_t>(done.total_bytes, 1));
    }
    const bool is_silent =
        client.state() == ClientState::playing && client.stats().silence > worrying_silence;
    return is_silent ? "No answer from the server…" : "";
}

}  // namespace

PresentedMatch::PresentedMatch(LiveMatch& live, PresenterOptions options, MeasureText measure)
    : source_(live), live_(&live), presenter_(std::move(options), std::move(measure)) {}

PresentedMatch::PresentedMatch(ReplayPlayer& replay, PresenterOptions options, MeasureText measure,
                               TakeNews take_news)
    : source_(replay),
      replay_(&replay),
      take_news_(std::move(take_news)),
      presenter_(std::move(options), std::move(measure)) {}

Scene PresentedMatch::own_scene() const {
    return {source_.setup().settings, source_.world(), source_.view(), source_.time(), source_.slot()};
}

void PresentedMatch::control(Instant now) {
    if (generation_ == 0 || generation_ != source_.generation()) return;
    const Wishes wishes = presenter_.control(own_scene(), now);
    if (replay_ != nullptr) {
        for (const PlaybackDeed deed : wishes.deeds.playback) steer(deed);
        return;
    }
    Client& client = live_->client();
    if (client.state() == ClientState::closed) return;
    if (has_presented_) client.set_focus(wishes.focus);
    if (wishes.input) client.set_input(*wishes.input);
    for (const TypedCommand& command : wishes.deeds.commands) {
        try {
            client.send(command.name, command.args);
        } catch (const InputError& error) {
            presenter_.notify(fmt::format("Not sent: {}", error.what()), true);
        }
    }
}

void PresentedMatch::steer(PlaybackDeed deed) {
    ReplayPlayer& replay = *replay_;
    const std::int64_t tick = replay.playback().tick();
    const Tick first = replay.playback().first_tick();
    const Tick last = replay.playback().last_tick();
    switch (deed.action) {
        case Intent::pause: {
            const bool again = replay.at_end();
            if (again) seek(first);
            return replay.set_paused(!again && !replay.paused());
        }
        case Intent::step_back:
        case Intent::step_on:
            replay.set_paused(true);
            return seek(tick + (deed.action == Intent::step_on ? 1 : -1));
        case Intent::scrub:
            replay.set_paused(true);
            return seek(first + std::llround(static_cast<double>(deed.share) * (last - first)));
        case Intent::skip_back: return seek(tick - skip_ticks);
        case Intent::skip_on: return seek(tick + skip_ticks);
        case Intent::start: return seek(first);
        case Intent::end: return seek(last);
        case Intent::faster: return replay.set_speed(replay.speed() * 2);
        case Intent::slower: return replay.set_speed(replay.speed() / 2);
        default: return replay.set_speed(replay.speed() >= 16 ? 0.25 : replay.speed() * 2);
    }
}

void PresentedMatch::seek(std::int64_t tick) {
    ReplayPlayer& replay = *replay_;
    tick = std::clamp<std::int64_t>(tick, replay.playback().first_tick(), replay.playback().last_tick());
    const bool was_paused = replay.paused();
    // That settles on a whole tick.
    replay.set_paused(true);
    const std::int64_t ahead = tick - replay.playback().tick();
    if (ahead < 0 || ahead > event_memory_ticks || generation_ == 0) {
        replay.seek(tick - event_memory_ticks);
        take_news_();
    }
    while (replay.playback().tick() < tick && !replay.at_end()) {
        replay.play(1);
        take_news_();
    }
    replay.set_paused(was_paused);
    presenter_.take_sounds();
}

void PresentedMatch::observe(std::span<const Event> events) {
    if (std::exchange(generation_, source_.generation()) != source_.generation())
        presenter_.begin_level(source_.world().level());
    presenter_.observe(own_scene(), events);
}

void PresentedMatch::present(std::optional<Widget> panel) {
    if (generation_ != source_.generation()) observe({});
    extras_ = {.banner = live_ != nullptr ? banner_of(live_->client()) : "", .panel = std::move(panel)};
    if (replay_ != nullptr && shows_timeline) {
        const Playback& playback = replay_->playback();
        if (!marks_) {
            marks_.emplace();
            for (const Mark mark : playback.marks(timeline_divisions))
                marks_->push_back({mark.tick, mark.type});
        }
        extras_.timeline = {playback.first_tick(), playback.last_tick(), replay_->speed(),
                            replay_->paused() || replay_->at_end(), *marks_};
    }
    presenter_.present(own_scene(), extras_);
    has_presented_ = true;
}

void PresentedMatch::lay_out() {
    if (generation_ != source_.generation()) return;
    presenter_.lay_out(own_scene(), extras_);
}

}  // namespace rubble
