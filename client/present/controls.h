#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/present/camera.h"
#include "client/present/conversation.h"
#include "client/present/devices.h"
#include "client/present/layout.h"

// What keys, buttons, fingers and gamepads do. One table in controls.cpp binds each action to its keys, and
// the help is made from that table. A mouse's and a gamepad's buttons are keys too: "Mouse0", "PadA". A stock
// button on the screen has the command "@" and its action's name.
//
// Events act at once, on the display as it was last laid out, so that a front end can answer within the
// user's gesture. What needs the match waits for take_input() and take_deeds().
namespace rubble {

enum class Seat : std::uint8_t { player, spectator, viewer };

enum class Intent : std::uint8_t {
    none,
    // These are held.
    left,
    right,
    up,
    down,
    jump,
    fire,
    carve,
    control,
    move_stick,
    aim_stick,
    drag,
    scrub,
    peek,
    pan_left,
    pan_right,
    pan_up,
    pan_down,
    // These happen once.
    weapon,
    previous_weapon,
    next_weapon,
    chat,
    team_chat,
    send,
    choice,
    more,
    close_menu,
    focus,
    command,
    follow,
    pause,
    step_back,
    step_on,
    skip_back,
    skip_on,
    start,
    end,
    faster,
    slower,
    next_speed,
    zoom_in,
    zoom_out,
    scores,
    help,
    dismiss_help,
    mute,
    front_end,
};

/// A key that the front end acts on itself. It is listed in the help.
struct FrontEndKey {
    std::string key;
    std::string label;
};

struct HelpRow {
    std::string action;
    std::string keys;

    bool operator==(const HelpRow&) const = default;
};

/// What is done to a recording.
struct PlaybackDeed {
    Intent action = Intent::none;
    /// For `scrub`: the share of the way along.
    float share = 0;
};

struct Deeds {
    std::vector<TypedCommand> commands;
    std::vector<PlaybackDeed> playback;
};

/// The command of a button that does `action`.
std::string command_of(Intent action);

class Controls {
public:
    enum class Device : std::uint8_t { keyboard, touch, gamepad };
    /// At first the help stands aside, until the player does something.
    enum class Help : std::uint8_t { closed, introducing, open };

    /// The three must outlive it.
    Controls(Seat seat, std::vector<FrontEndKey> keys, const Display& display, Conversation& conversation,
             Director& director)
        : seat_(seat),
          front_end_keys_(std::move(keys)),
          display_(display),
          conversation_(conversation),
          director_(director) {}

    void begin_level(std::vector<CustomControl> controls);
    /// Returns whether the event meant anything.
    bool put(const DeviceEvent& event);
    void set_gamepad(std::size_t id, Gamepad pad);

    /// Once a frame. `self` is this end's own row, or null.
    Input take_input(const Scene& scene, const CharacterView* self);
    /// Once a frame, after that. It also moves an onlooker's camera.
    Deeds take_deeds(const View& view, float elapsed_s);
    /// The label of the front end's button or key that was pressed first, or empty.
    std::string take_pressed();

    /// For the device in use, with only what this game has.
    std::vector<HelpRow> help_rows(const Scene& scene) const;
    /// What the keyboard prints on a key.
    std::string label_of(std::string_view key) const;
    Highlights highlights() const;
    bool is_held(Intent action, std::string_view argument = {}) const;
    /// Of a touch stick, up to 1 long.
    Vec2 tilt(Intent stick) const;
    bool shows_scores() const { return pins_scores_ || is_held(Intent::peek); }

    Device device = Device::keyboard;
    Help help = Help::closed;
    bool is_muted = false;

private:
    struct Meaning {
        Intent action = Intent::none;
        std::string argument;
    };
    /// A finger, or the mouse with its left button down.
    struct Grip {
        Meaning meaning;
        /// The button that it came down on.
        std::optional<DisplayRegion> button;
        Vec2 from;
        Vec2 at;
    };
    struct PadState {
        Gamepad pad;
        /// Which of the four axes are believed.
        std::optional<std::array<bool, 4>> is_stick;
    };

    Meaning meaning_of(std::string_view key) const;
    bool press_key(const std::string& key);
    bool press_while_typing(const std::string& key);
    bool press_in_panels(const std::string& key);
    bool steer_focus(const std::string& key);
    bool escape();
    bool release_key(const std::string& key);
    void release_all();
    void begin(const Meaning& meaning);
    void end(const Meaning& meaning);
    void activate(const DisplayRegion& button);
    void grip(int id, Vec2 at);
    void move_grip(int id, Vec2 at);
    void end_grip(int id, bool is_cancelled);
    void turn_wheel(float clicks, Vec2 at);

    bool was_held(Intent action) const;
    int axis(Intent negative, Intent positive) const;
    Vec2 pad_stick(Vec2 Gamepad::*stick) const;
    void choose_weapon(const CharacterView& self, const std::vector<Weapon>& weapons);
    void aim(const Scene& scene, const CharacterView* self);

    Seat seat_;
    std::vector<FrontEndKey> front_end_keys_;
    const Display& display_;
    Conversation& conversation_;
    Director& director_;
    std::vector<CustomControl> custom_;
    std::map<std::string, std::string, std::less<>> key_labels_;

    /// By key. Each keeps the meaning that it went down with.
    std::map<std::string, Meaning> held_;
    std::map<int, Grip> grips_;
    std::array<PadState, max_gamepads> pads_;
    /// Since the last frame, so that a press shorter than a frame counts.
    std::vector<Meaning> begun_;
    Deeds deeds_;
    std::vector<std::string> pressed_;

    /// On the screen, unless a stick has aimed since it moved.
    std::optional<Vec2> mouse_;
    /// Where a finger last came down on the picture.
    std::optional<Vec2> tapped_;
    float wheel_ = 0;
    /// The button that a gamepad is on.
    std::string focus_;
    /// The key that opened the chat line will be typed next.
    bool skips_typed_ = false;
    bool pins_scores_ = false;
    Input input_;
};

}  // namespace rubble
