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
#include "client/present/devices.h"
#include "client/present/hud.h"
#include "client/present/layout.h"
#include "client/present/sounds.h"
#include "client/scene/recent_events.h"

// All that stands between a player and a match, for every front end: device events go in, and out come the
// input, commands, the camera, sounds to start and shapes to draw. It has no window, socket, clock or font.
// client/io/presented_match.h joins it to a live match or a recording.
//
// Each frame: put() what the devices did; control(), and pass its wishes on; advance the match; observe();
// present(); draw the match through camera(), and then display().
namespace rubble {

struct PresenterOptions {
    Seat seat = Seat::player;
    /// The player to keep the camera on.
    std::string follow;
    std::optional<float> zoom;
    /// A video has neither.
    bool has_toolbar = true;
    bool begins_with_help = true;
    std::vector<FrontEndKey> keys;
};

/// What the player wants of the match.
struct Wishes {
    /// Only a player has one.
    std::optional<Input> input;
    Deeds deeds;
    /// The middle of the picture.
    Pixel focus;
};

class Presenter {
public:
    Presenter(PresenterOptions options, MeasureText measure);
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;

    void set_viewport(Viewport viewport);
    /// Returns whether the event meant anything.
    bool put(const DeviceEvent& event);
    /// `id` is below max_gamepads.
    void set_gamepad(std::size_t id, const Gamepad& pad) { controls_.set_gamepad(id, pad); }
    /// Shows a line for a few seconds, among the rules' messages.
    void notify(std::string_view text, bool is_error = false);

    // In these scenes, the slot is that of the player whom this end plays, if any.

    /// Before the first scene, and whenever the level is another.
    void begin_level(const Level& level);
    Wishes control(const Scene& scene, Instant now);
    /// Tell it of each view, and the events that led to it, whether or not it will be shown.
    void observe(const Scene& scene, std::span<const Event> events);
    /// Moves the camera, and lays the display out.
    void present(const Scene& scene, const HudExtras& extras = {});
    /// Only lays it out, as when the widths of texts have become known.
    void lay_out(const Scene& scene, const HudExtras& extras = {});
    /// With the slot of the player who is played or followed.
    Scene followed(const Scene& scene) const;

    const Camera& camera() const { return director_.camera(); }
    const Display& display() const { return display_; }
    const Viewport& viewport() const { return viewport_; }
    std::vector<SoundStart> take_sounds();
    /// The label of a button or key of the front end's that has been pressed, or empty.
    std::string take_pressed() { return controls_.take_pressed(); }
    /// The chat line, while it is open.
    const std::optional<std::string>& draft() const { return conversation_.draft; }
    bool is_muted() const { return controls_.is_muted; }
    bool is_over_button() const;
    /// Those of the last few seconds, oldest first.
    const std::deque<Event>& recent_events() const { return recent_.events(); }

    /// The player whose panels, messages and sounds are shown, or empty.
    std::string viewer_in(const Scene& scene) const;

private:
    PresenterOptions options_;
    MeasureText measure_;
    Viewport viewport_;
    bool has_viewport_ = false;
    bool has_level_ = false;
    Display display_;
    Conversation conversation_;
    Director director_;
    Controls controls_;
    RecentEvents recent_;
    SoundPicker sounds_;
    std::vector<ClientNotice> notices_;
    std::optional<Instant> controlled_at_;
    Tick tick_ = 0;
};

/// The game's, or else the level's name.
const std::string& title_of(const Level& level);

}  // namespace rubble
