#pragma once

#include <optional>
#include <string_view>

#include "client/apps/options.h"
#include "client/apps/window.h"
#include "client/io/presented_match.h"
#include "client/render/renderer.h"
#include "client/render/shapes.h"
#include "client/sound/speaker.h"

namespace rubble {

/// The pictures of a match or a recording, and its window and sound if the command asks for them.
class Screen {
public:
    Screen(LiveMatch& live, const ClientCommand& command);
    Screen(ReplayPlayer& replay, const ClientCommand& command);

    PresentedMatch& match() { return match_; }
    bool has_window() const { return window_.has_value(); }
    bool closed() const { return window_ && window_->closed(); }

    /// Reads the window's devices. It comes before the source's advance, so that a key shows in the very next
    /// picture.
    void control(Instant now);
    /// Takes in the source's news. Call it after each advance, even if nothing will be drawn.
    void observe();
    const Surface& draw(std::optional<Widget> panel = std::nullopt);
    /// Draws in the window, and starts the sounds.
    void show(std::optional<Widget> panel = std::nullopt);
    /// For while the source has no match. `progress` runs from 0 to 1.
    void show_waiting(std::string_view words, std::optional<double> progress);

    /// Saves the screenshot and prints the state, if the command asks for them and there is a match.
    void report();

    bool shows_network = false;

private:
    MeasureText measurer() const;
    void open();
    void resize();

    Source& source_;
    const ClientCommand& command_;
    Font font_;
    PresentedMatch match_;
    std::uint32_t generation_ = 0;
    std::optional<Renderer> renderer_;
    ShapePainter shapes_;
    Surface picture_;
    bool shows_colliders_ = command_.colliders;
    std::optional<Window> window_;
    std::optional<Speaker> speaker_;
};

}  // namespace rubble
