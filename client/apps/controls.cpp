#include "client/apps/controls.h"

#include <algorithm>
#include <cmath>

#include "client/scene/characters.h"
#include "client/scene/positions.h"

namespace rubble {
namespace {

constexpr float pan_px_per_frame = 12;
constexpr float zoom_step = 1.25F;
constexpr std::int64_t skip_ticks = 5 * ticks_per_second;

int axis(bool negative, bool positive) {
    return (positive ? 1 : 0) - (negative ? 1 : 0);
}

WeaponIndex chosen_weapon(const Gestures& gestures, WeaponIndex held, const CharacterView& self,
                          const std::vector<Weapon>& weapons) {
    std::vector<WeaponIndex> choices;
    for (std::size_t index = 0; index < weapons.size(); ++index) {
        if (self.may_select(weapons, index)) choices.push_back(static_cast<WeaponIndex>(index));
    }
    const int count = static_cast<int>(choices.size());
    if (count == 0) return held;
    // The rules have taken it away, and the server has put another in hand.
    if (!self.may_select(weapons, held))
        held = self.may_select(weapons, self.weapon) ? self.weapon : choices.front();
    for (int digit = 0; digit < std::min(count, 9); ++digit) {
        if (gestures.pressed({GLFW_KEY_1 + digit})) return choices[digit];
    }
    const int place = static_cast<int>(std::ranges::find(choices, held) - choices.begin());
    const int turn =
        axis(gestures.pressed({GLFW_KEY_Q}), gestures.pressed({GLFW_KEY_E})) - gestures.wheel_clicks;
    return choices[((place + turn) % count + count) % count];
}

}  // namespace

std::vector<TableRow> help_rows(Seat seat) {
    std::vector<TableRow> rows{{"Follow a player", "F"}, {"Move the camera", "W A S D"}};
    if (seat == Seat::player) {
        rows = {{"Walk", "A D, ← →"},     {"Jump", "Space, W, ↑"},   {"Climb, drop", "W S, ↑ ↓"},
                {"Shoot", "left button"}, {"Carve", "right button"}, {"Weapon", "1 to 9, Q E, wheel"},
                {"Chat", "Enter, T"}};
    }
    if (seat == Seat::viewer) {
        rows.insert(rows.end(), {{"Pause", "Space"},
                                 {"Step a tick", ", ."},
                                 {"Skip 5 s", "← →"},
                                 {"Start, end", "Home, End"},
                                 {"Speed", "↑ ↓"}});
    } else {
        rows.push_back({"Network", "F2"});
    }
    rows.insert(
        rows.end(),
        {{"Zoom", "+ −"}, {"Scores", "Tab"}, {"Colliders", "F3"}, {"This list", "F1"}, {"Quit", "Esc"}});
    return rows;
}

void control_view(const Gestures& gestures, Seat seat, Presenter& presenter) {
    Overlays& overlays = presenter.overlays;
    overlays.scoreboard = gestures.held({GLFW_KEY_TAB});
    if (gestures.pressed({GLFW_KEY_F1}))
        overlays.help = overlays.help.empty() ? help_rows(seat) : std::vector<TableRow>{};
    if (gestures.pressed({GLFW_KEY_F3})) overlays.colliders = !overlays.colliders;
    const int zoom = axis(gestures.pressed({GLFW_KEY_MINUS, GLFW_KEY_KP_SUBTRACT}),
                          gestures.pressed({GLFW_KEY_EQUAL, GLFW_KEY_KP_ADD})) +
                     (seat == Seat::player ? 0 : gestures.wheel_clicks);
    if (zoom != 0) presenter.magnify(zoom > 0 ? zoom_step : 1 / zoom_step);
    if (seat == Seat::player) return;
    if (gestures.pressed({GLFW_KEY_F})) presenter.focus_next();
    const Pixel way{axis(gestures.held({GLFW_KEY_A}), gestures.held({GLFW_KEY_D})),
                    axis(gestures.held({GLFW_KEY_W}), gestures.held({GLFW_KEY_S}))};
    if (way != Pixel{}) presenter.pan(to_vec(way) * pan_px_per_frame);
}

Input control_character(const Gestures& gestures, Input held, const Source& source, const Camera& camera) {
    held.move = static_cast<std::int8_t>(
        axis(gestures.held({GLFW_KEY_A, GLFW_KEY_LEFT}), gestures.held({GLFW_KEY_D, GLFW_KEY_RIGHT})));
    const std::vector<CharacterView>& characters = source.view().characters;
    const auto self = std::ranges::find(characters, source.slot(), &CharacterView::slot);
    const bool up = gestures.held({GLFW_KEY_W, GLFW_KEY_UP});
    const bool may_climb = self != characters.end() && can_climb(*self, source.setup().settings,
                                                                 *source.setup().level, source.view().zones);
    // Up jumps where there is nothing to climb, but not at the top of a ladder, where it is still held.
    const bool was_climbing = held.climb < 0 && !held.jump;
    held.climb = static_cast<std::int8_t>(axis(up, gestures.held({GLFW_KEY_S, GLFW_KEY_DOWN})));
    held.jump = gestures.held({GLFW_KEY_SPACE}) || (up && !may_climb && !was_climbing);
    held.fire = gestures.held({GLFW_MOUSE_BUTTON_LEFT});
    held.carve = gestures.held({GLFW_MOUSE_BUTTON_RIGHT});
    if (self != characters.end() && !self->is_bodiless)
        held.weapon = chosen_weapon(gestures, held.weapon, *self, source.setup().settings.weapons);

    const Vec2 pointer = camera.to_world(gestures.pointer);
    // Every change is sent and recorded, so the target moves only when it counts.
    if (held.carve) held.target = pixel_at(pointer);
    if (self != characters.end()) {
        const Vec2 way = pointer - position_of(*self);
        const double degrees = atan2_degrees(way.y, way.x);
        held.aim = aim_of_degrees(held.fire ? degrees : round_to_int(degrees));
    }
    return held;
}

void TransportControls::apply(const Gestures& gestures, Vec2 screen, ReplayPlayer& replay) {
    const std::int64_t tick = replay.playback().tick();
    const Tick first = replay.playback().first_tick();
    const Tick last = replay.playback().last_tick();
    if (gestures.pressed({GLFW_KEY_SPACE})) {
        const bool again = replay.at_end();
        if (again) replay.seek(0);
        replay.set_paused(!again && !replay.paused());
    }
    if (gestures.pressed({GLFW_KEY_COMMA, GLFW_KEY_PERIOD})) replay.set_paused(true);
    if (gestures.pressed({GLFW_KEY_PERIOD})) replay.play(1);
    if (gestures.pressed({GLFW_KEY_COMMA})) replay.seek(tick - 1);
    if (gestures.pressed({GLFW_KEY_LEFT})) replay.seek(tick - skip_ticks);
    if (gestures.pressed({GLFW_KEY_RIGHT})) replay.seek(tick + skip_ticks);
    if (gestures.pressed({GLFW_KEY_HOME})) replay.seek(0);
    if (gestures.pressed({GLFW_KEY_END})) replay.seek(last);
    if (gestures.pressed({GLFW_KEY_UP})) replay.set_speed(replay.speed() * 2);
    if (gestures.pressed({GLFW_KEY_DOWN})) replay.set_speed(replay.speed() / 2);

    const TimelineSpot spot = timeline_spot(gestures.pointer, screen);
    scrubbing_ = gestures.pressed({GLFW_MOUSE_BUTTON_LEFT})
                     ? spot.touches
                     : scrubbing_ && gestures.held({GLFW_MOUSE_BUTTON_LEFT});
    if (!scrubbing_) return;
    replay.set_paused(true);
    const auto wanted = first + static_cast<std::int64_t>(std::lround(spot.share * (last - first)));
    if (wanted != tick) replay.seek(wanted);
}

}  // namespace rubble
