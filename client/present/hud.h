#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/present/camera.h"
#include "client/present/controls.h"
#include "client/present/conversation.h"
#include "client/present/layout.h"

// The display: touch controls, the stock panels and the rules' own. hud.cpp places them, and
// stock_panels.cpp says what the stock ones hold.
namespace rubble {

struct TimelineMark {
    Tick tick = 0;
    EventType type = EventType::joined;
};

struct Timeline {
    Tick first_tick = 0;
    Tick last_tick = 0;
    double speed = 1;
    bool paused = false;
    std::span<const TimelineMark> marks;
};

/// What is shown of the client's own state, and not the match's.
struct HudExtras {
    /// In place of the round's.
    std::string banner;
    std::optional<Timeline> timeline;
    /// A panel of the front end's own.
    std::optional<Widget> panel;
};

/// A line from the client itself.
struct ClientNotice {
    std::string text;
    bool is_error = false;
    float age_s = 0;
};

struct HudSources {
    /// Its slot is that of the player who is played or followed.
    const Scene& scene;
    /// The player whose panels and messages are shown, or empty.
    std::string_view viewer;
    Seat seat;
    bool has_toolbar;
    const Viewport& viewport;
    const Camera& camera;
    const Controls& controls;
    /// Its menu is told how many choices fit a page.
    Conversation& conversation;
    const std::deque<Event>& events;
    std::span<const ClientNotice> notices;
    const HudExtras& extras;
};

/// The screen's units to one of the display's.
float display_scale(const Viewport& viewport, Controls::Device device);
/// What the touch controls leave of the screen.
Framing framing_of(const Viewport& viewport, Seat seat, Controls::Device device);

void add_hud(DisplayLayout& layout, const HudSources& sources);
/// The part of the chat line that holds the draft, while it is open.
std::optional<Box> chat_field_in(const Display& display);

}  // namespace rubble
