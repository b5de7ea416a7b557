#pragma once

#include <deque>

#include "client/io/source.h"
#include "common/recording/playback.h"

namespace rubble {

inline constexpr double least_playback_speed = 1.0 / 16;
inline constexpr double greatest_playback_speed = 64;

/// A recording played against a clock, at any speed and smoothly between its ticks.
class ReplayPlayer final : public Source {
public:
    /// Opens at the first tick, playing. Throws InputError.
    explicit ReplayPlayer(const std::filesystem::path& path)
        : playback_(path), time_(playback_.first_tick()) {}
    explicit ReplayPlayer(ByteView contents) : playback_(contents), time_(playback_.first_tick()) {}

    const Playback& playback() const { return playback_; }
    /// A sentence for the viewer if the file is cut or damaged, or else "". Damage may come to light in
    /// playing.
    std::string flaw() const;
    bool at_end() const { return time_ >= playback_.last_tick(); }

    bool paused() const { return paused_; }
    /// A pause settles on a whole tick.
    void set_paused(bool paused);
    double speed() const { return speed_; }
    void set_speed(double speed) {
        speed_ = std::clamp(speed, least_playback_speed, greatest_playback_speed);
    }

    /// Plays on by some ticks, paused or not, and gathers their events.
    void play(double ticks);
    /// Jumps, as far as the recording goes either way. Only that tick's events are gathered.
    void seek(std::int64_t tick);

    void advance(Instant now) override;
    std::uint32_t generation() const override { return 1; }
    const MatchSetup& setup() const override { return playback_.setup(); }
    const World& world() const override { return playback_.world(); }
    const View& view() const override { return time_ < playback_.tick() ? shown_ : playback_.view(); }
    double time() const override { return time_; }
    std::optional<Slot> slot() const override { return std::nullopt; }
    std::optional<std::uint64_t> hash() const override { return playback_.hash(); }
    std::vector<Rect> take_changes() override { return playback_.take_changes(); }
    std::vector<Event> take_events() override;

private:
    void gather_events();

    Playback playback_;
    /// Between two ticks, the playback is at the later one, `earlier_` at the other, and `shown_` between.
    View earlier_;
    View shown_;
    double time_ = 0;
    double speed_ = 1;
    bool paused_ = false;
    std::optional<Instant> advanced_at_;
    std::deque<Event> events_;
};

}  // namespace rubble
