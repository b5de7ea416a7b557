#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "client/io/live_match.h"
#include "client/io/replay_player.h"
#include "client/present/presenter.h"

namespace rubble {

/// A presenter, joined to a live match or a recording, which must outlive it. Each frame: control(), advance
/// the source, observe() its news, and present().
class PresentedMatch {
public:
    /// Takes the source's news, and passes it to observe(). A seek calls it for each tick that it plays.
    using TakeNews = std::function<void()>;

    PresentedMatch(LiveMatch& live, PresenterOptions options, MeasureText measure);
    PresentedMatch(ReplayPlayer& replay, PresenterOptions options, MeasureText measure, TakeNews take_news);

    Presenter& presenter() { return presenter_; }
    const Presenter& presenter() const { return presenter_; }

    /// Passes on what the player wants: the input, commands and focus, or a recording's pauses and seeks.
    void control(Instant now);
    /// Plays the moments before a tick too, unheard, so that its picture has their smoke and its feed their
    /// news. For a recording.
    void seek(std::int64_t tick);

    // These need a match.

    void observe(std::span<const Event> events);
    /// `panel` is one of the front end's own.
    void present(std::optional<Widget> panel = std::nullopt);
    /// Lays the last present() out again.
    void lay_out();
    /// With the slot of the player who is played or followed.
    Scene scene() const { return presenter_.followed(own_scene()); }

    /// The player whose panels are shown, or empty.
    std::string viewer() const { return presenter_.viewer_in(own_scene()); }

    /// Whether a recording has its timeline and buttons.
    bool shows_timeline = true;

private:
    Scene own_scene() const;
    void steer(PlaybackDeed deed);

    Source& source_;
    /// One of these is the source.
    LiveMatch* live_ = nullptr;
    ReplayPlayer* replay_ = nullptr;
    TakeNews take_news_;
    Presenter presenter_;
    std::uint32_t generation_ = 0;
    bool has_presented_ = false;
    HudExtras extras_;
    std::optional<std::vector<TimelineMark>> marks_;
};

}  // namespace rubble
