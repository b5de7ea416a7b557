#include "client/present/controls.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "client/scene/characters.h"
#include "client/scene/positions.h"
#include "common/core/text.h"
#include "common/core/trig.h"

namespace rubble {
namespace {

constexpr float zoom_step = 1.25F;
constexpr float pan_units_per_s = 720;
constexpr float dead_zone = 0.35F;
constexpr float climb_tilt = 0.65F;
/// A thumb aims with less, and shoots with more.
constexpr float fire_tilt = 0.9F;
/// Of a touch stick, as a share of its width.
constexpr float stick_reach = 0.36F;
/// How far from the character a stick puts the pointer.
constexpr float stick_pointer_px = 100;
constexpr int mouse_grip = INT32_MIN;
/// Of keys and fingers held, of key labels, and of what waits for a frame.
constexpr std::size_t max_remembered = 256;

constexpr unsigned for_players = 1U << static_cast<int>(Seat::player);
constexpr unsigned for_viewers = 1U << static_cast<int>(Seat::viewer);
constexpr unsigned for_onlookers = for_viewers | 1U << static_cast<int>(Seat::spectator);
constexpr unsigned for_all = for_players | for_onlookers;

struct Binding {
    Intent action;
    /// That of its button on the screen.
    std::string_view name;
    unsigned seats = 0;
    /// Rows with the same help share a line of it.
    std::string_view help;
    std::array<std::string_view, 4> keys{};
    /// It happens again while its key is held.
    bool repeats = false;
};

// "Digits", "Wheel", "Drag" and the sticks are only for the help.
// clang-format off
constexpr auto bindings = std::to_array<Binding>({
    {Intent::left, "left", for_players, "Walk", {"KeyA", "ArrowLeft", "PadLeft"}},
    {Intent::right, "right", for_players, "Walk", {"KeyD", "ArrowRight", "PadRight"}},
    {Intent::move_stick, "move", for_players, "Walk", {"PadStickL"}},
    {Intent::jump, "jump", for_players, "Jump", {"Space", "PadA"}},
    {Intent::up, "up", for_players, "Climb, drop", {"KeyW", "ArrowUp", "PadUp"}},
    {Intent::down, "down", for_players, "Climb, drop", {"KeyS", "ArrowDown", "PadDown"}},
    {Intent::aim_stick, "aim", for_players, "Aim", {"PadStickR"}},
    {Intent::fire, "fire", for_players, "Shoot", {"Mouse0", "PadRT"}},
    {Intent::carve, "dig", for_players, "Dig", {"Mouse2", "PadLT"}},
    {Intent::weapon, "weapon", for_players, "Weapon", {"Digits"}},
    {Intent::previous_weapon, "previous_weapon", for_players, "Weapon", {"", "KeyQ", "PadLB"}},
    {Intent::next_weapon, "next_weapon", for_players, "Weapon", {"", "KeyE", "PadRB", "Wheel"}},
    {Intent::chat, "chat_button", for_players, "Chat", {"Enter", "KeyT"}},
    {Intent::team_chat, "team_chat", for_players, "Team chat", {"KeyY"}},
    {Intent::focus, "focus", for_players, "Choose a button", {"PadY"}},
    {Intent::follow, "follow_button", for_onlookers, "Follow a player", {"KeyF", "PadA"}},
    {Intent::pan_up, "pan_up", for_onlookers, "Move the camera", {"KeyW"}},
    {Intent::pan_left, "pan_left", for_onlookers, "Move the camera", {"KeyA"}},
    {Intent::pan_down, "pan_down", for_onlookers, "Move the camera", {"KeyS"}},
    {Intent::pan_right, "pan_right", for_onlookers, "Move the camera", {"KeyD", "Drag", "PadStickL"}},
    {Intent::pause, "pause", for_viewers, "Pause", {"Space", "PadX"}},
    {Intent::step_back, "step_back", for_viewers, "Step a tick", {"Comma"}, true},
    {Intent::step_on, "step_on", for_viewers, "Step a tick", {"Period"}, true},
    {Intent::skip_back, "skip_back", for_viewers, "Skip 5 s", {"ArrowLeft", "PadLeft"}, true},
    {Intent::skip_on, "skip_on", for_viewers, "Skip 5 s", {"ArrowRight", "PadRight"}, true},
    {Intent::start, "start", for_viewers, "Start, end", {"Home"}},
    {Intent::end, "end", for_viewers, "Start, end", {"End"}},
    {Intent::faster, "faster", for_viewers, "Speed", {"ArrowUp", "PadUp"}},
    {Intent::slower, "slower", for_viewers, "Speed", {"ArrowDown", "PadDown"}},
    {Intent::zoom_in, "zoom_in", for_all, "Zoom", {"Equal", "PadRB"}, true},
    {Intent::zoom_out, "zoom_out", for_all, "Zoom", {"Minus", "PadLB"}, true},
    {Intent::peek, "peek", for_all, "Scores", {"Tab", "PadBack"}},
    {Intent::mute, "sound", for_all, "Sound", {"KeyM"}},
    {Intent::help, "menu_button", for_all, "Menu", {"F1", "PadStart"}},
    {Intent::scores, "scores_button"}, {Intent::control, "control"}, {Intent::scrub, "timeline"},
    {Intent::next_speed, "speed"}, {Intent::send, "send"}, {Intent::choice, "choice"}, {Intent::more, "more"},
    {Intent::close_menu, "close_menu"}, {Intent::dismiss_help, "close_help"}, {Intent::front_end, "button"},
});

/// Keys that do what another does.
constexpr auto twin_keys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"NumpadEnter", "Enter"}, {"NumpadAdd", "Equal"}, {"NumpadSubtract", "Minus"},
    {"ShiftRight", "ShiftLeft"}, {"ControlRight", "ControlLeft"}, {"AltRight", "AltLeft"},
});

/// The others are called by the end of their names: "KeyA" is A.
constexpr auto usual_key_labels = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ArrowLeft", "←"}, {"ArrowRight", "→"}, {"ArrowUp", "↑"}, {"ArrowDown", "↓"}, {"Escape", "Esc"},
    {"PadLeft", "←"}, {"PadRight", "→"}, {"PadUp", "↑"}, {"PadDown", "↓"},
    {"PadStickL", "left stick"}, {"PadStickR", "right stick"},
    {"Mouse0", "left button"}, {"Mouse2", "right button"}, {"Wheel", "wheel"}, {"Drag", "drag"}, {"Digits", "1 to 9"},
    {"ShiftLeft", "Shift"}, {"ControlLeft", "Ctrl"}, {"AltLeft", "Alt"},
    {"Comma", ","}, {"Period", "."}, {"Slash", "/"}, {"Semicolon", ";"}, {"Quote", "'"}, {"Backquote", "`"},
    {"BracketLeft", "["}, {"BracketRight", "]"}, {"Backslash", "\\"}, {"Minus", "−"}, {"Equal", "+"},
});

constexpr auto pad_buttons = std::to_array<std::string_view>({
    "PadA", "PadB", "PadX", "PadY", "PadLB", "PadRB", "PadLT", "PadRT",
    "PadBack", "PadStart", "PadL3", "PadR3", "PadUp", "PadDown", "PadLeft", "PadRight",
});
// clang-format on

/// For a game's first controls, in turn.
constexpr auto spare_pad_buttons = std::to_array<std::string_view>({"PadX", "PadB", "PadR3", "PadL3"});

bool is_holdable(Intent action) {
    return action != Intent::none && action < Intent::weapon;
}

bool is_pad_key(std::string_view key) {
    return key.starts_with("Pad");
}

std::string first_twin(const std::string& key) {
    const auto twin = std::ranges::find_if(twin_keys, [&](const auto& pair) { return pair.first == key; });
    return twin == twin_keys.end() ? key : std::string(twin->second);
}

/// -1 for any other key.
int digit_of(std::string_view key) {
    return key.size() == 6 && key.starts_with("Digit") ? key.back() - '0' : -1;
}

Intent action_of(const DisplayRegion& control) {
    if (!control.command.starts_with('@')) return Intent::command;
    const auto found =
        std::ranges::find(bindings, std::string_view(control.command).substr(1), &Binding::name);
    return found == bindings.end() ? Intent::none : found->action;
}

int beyond(float tilt, float threshold) {
    return tilt > threshold ? 1 : tilt < -threshold ? -1 : 0;
}

bool has_use(Intent action, const Scene& scene) {
    const auto selectable = [&] {
        const CharacterView* self = scene.protagonist();
        const std::vector<Weapon>& weapons = scene.settings.weapons;
        int count = 0;
        for (std::size_t index = 0; index < weapons.size(); ++index)
            count += (self ? self->may_select(weapons, index) : weapons[index].selectable) ? 1 : 0;
        return count;
    };
    switch (action) {
        case Intent::fire: return selectable() > 0;
        case Intent::weapon:
        case Intent::previous_weapon:
        case Intent::next_weapon: return selectable() > 1;
        case Intent::carve: return scene.settings.terrain.click_radius > 0;
        case Intent::team_chat: return !scene.view.round.team_scores.empty();
        case Intent::peek: return scene.world.level().presentation.hud.scores;
        default: return true;
    }
}

void append_word(std::string& text, std::string_view separator, const std::string& word) {
    if (!word.empty()) text += std::string(text.empty() ? "" : separator) + word;
}

}  // namespace

std::string command_of(Intent action) {
    return std::string("@").append(std::ranges::find(bindings, action, &Binding::action)->name);
}

void Controls::begin_level(std::vector<CustomControl> controls) {
    custom_ = std::move(controls);
}

// Keys.

Controls::Meaning Controls::meaning_of(std::string_view key) const {
    for (std::size_t i = 0; i < custom_.size() && seat_ == Seat::player; ++i) {
        if (custom_[i].key == key || (i < spare_pad_buttons.size() && spare_pad_buttons[i] == key))
            return {Intent::control, custom_[i].name};
    }
    if (seat_ == Seat::player && digit_of(key) > 0) return {Intent::weapon, std::string(key.substr(5))};
    for (const Binding& binding : bindings) {
        if ((binding.seats >> static_cast<int>(seat_) & 1) != 0 && std::ranges::count(binding.keys, key) > 0)
            return {binding.action};
    }
    const auto own = std::ranges::find(front_end_keys_, key, &FrontEndKey::key);
    return own == front_end_keys_.end() ? Meaning{} : Meaning{Intent::front_end, own->label};
}

bool Controls::press_key(const std::string& key) {
    skips_typed_ = false;
    if (conversation_.draft) return press_while_typing(key);
    if (const auto held = held_.find(key); held != held_.end()) {
        const auto binding = std::ranges::find(bindings, held->second.action, &Binding::action);
        if (binding != bindings.end() && binding->repeats) begin(held->second);
        return true;
    }
    if (key.empty() || held_.size() >= max_remembered) return false;
    if (key == "Escape" && escape()) return true;
    if (press_in_panels(key)) {
        held_[key] = {};
        return true;
    }
    const Meaning meaning = meaning_of(key);
    if (meaning.action == Intent::none) return false;
    // Held only from now on, so that begin() can tell a first press from a second key for the same.
    begin(meaning);
    // A front end with a field of its own may not report the release of these.
    if (!conversation_.draft && key != "Escape") held_[key] = meaning;
    skips_typed_ = conversation_.draft && key.starts_with("Key");
    return true;
}

bool Controls::press_while_typing(const std::string& key) {
    if (key == "Enter") begin({Intent::send});
    if (key == "Escape" || key == "PadB") conversation_.draft.reset();
    if (key == "Backspace") conversation_.erase_letter();
    return key == "Enter" || key == "Escape" || key == "Tab" || key == "Backspace";
}

/// Closes the topmost thing that is open.
bool Controls::escape() {
    if (help == Help::open) {
        help = Help::closed;
    } else if (conversation_.menu) {
        conversation_.menu.reset();
    } else if (pins_scores_ || !focus_.empty()) {
        pins_scores_ = false;
    } else {
        return false;
    }
    focus_.clear();
    return true;
}

bool Controls::press_in_panels(const std::string& key) {
    if (is_pad_key(key)) return steer_focus(key);
    if (const int digit = digit_of(key); digit >= 0 && conversation_.menu && display_.region("menu")) {
        begin(digit == 0 ? Meaning{Intent::more} : Meaning{Intent::choice, key.substr(5)});
        return true;
    }
    const auto button = std::ranges::find(display_.regions, key, &DisplayRegion::key);
    if (button == display_.regions.end() || seat_ != Seat::player) return false;
    activate(*button);
    return true;
}

/// A gamepad steps through the buttons of an open menu, or after Y through those of the rules' panels.
bool Controls::steer_focus(const std::string& key) {
    const std::string_view open = help == Help::open ? "help" : conversation_.menu ? "menu" : "";
    std::vector<const DisplayRegion*> buttons;
    for (const DisplayRegion& region : display_.regions) {
        const bool counts = open.empty() ? region.panel.starts_with("panel:") : region.panel == open;
        if (counts && !region.command.empty() && !region.name.starts_with("close_"))
            buttons.push_back(&region);
    }
    const auto focused = std::ranges::find(buttons, focus_, &DisplayRegion::name);
    const bool has_focus = focused != buttons.end();
    if (!has_focus) focus_.clear();
    if (key == "PadB") return escape();
    if (buttons.empty() || (open.empty() && !has_focus && key != "PadY")) return false;
    const bool is_back = key == "PadUp" || key == "PadLeft";
    if (key == "PadA" && has_focus) {
        activate(**focused);
    } else if (is_back || key == "PadDown" || key == "PadRight" || key == "PadY" || key == "PadA") {
        const auto count = std::ssize(buttons);
        const auto place = has_focus ? focused - buttons.begin() + (is_back ? count - 1 : 1) : 0;
        focus_ = buttons[static_cast<std::size_t>(place % count)]->name;
    } else {
        return false;
    }
    return true;
}

bool Controls::release_key(const std::string& key) {
    const auto held = held_.find(key);
    if (held == held_.end()) return false;
    const Meaning meaning = held->second;
    held_.erase(held);
    end(meaning);
    return true;
}

void Controls::release_all() {
    while (!held_.empty()) release_key(std::string(held_.begin()->first));
    while (!grips_.empty()) end_grip(grips_.begin()->first, true);
}

// Actions.

void Controls::begin(const Meaning& meaning) {
    if (begun_.size() + deeds_.commands.size() + deeds_.playback.size() + pressed_.size() >= max_remembered)
        return;
    const Intent action = meaning.action;
    const auto send = [&](std::optional<TypedCommand> command) {
        if (command) deeds_.commands.push_back(std::move(*command));
    };
    if (help == Help::introducing && action != Intent::help && action != Intent::aim_stick)
        help = Help::closed;
    switch (action) {
        case Intent::control:
            if (!is_held(action, meaning.argument)) send(TypedCommand{meaning.argument, R"({"down":true})"});
            break;
        case Intent::chat:
        case Intent::team_chat:
            while (!held_.empty()) release_key(std::string(held_.begin()->first));
            conversation_.draft = action == Intent::chat ? "" : "/t ";
            break;
        case Intent::send: send(conversation_.send_draft()); break;
        case Intent::choice:
            send(conversation_.choose(static_cast<std::size_t>(std::atoi(meaning.argument.c_str()) - 1)));
            break;
        case Intent::more:
            if (conversation_.menu) conversation_.menu->turn_page();
            break;
        case Intent::close_menu: conversation_.menu.reset(); break;
        case Intent::zoom_in: director_.magnify(zoom_step); break;
        case Intent::zoom_out: director_.magnify(1 / zoom_step); break;
        case Intent::scores: pins_scores_ = !pins_scores_; break;
        case Intent::help: help = help == Help::open ? Help::closed : Help::open; break;
        case Intent::dismiss_help: help = Help::closed; break;
        case Intent::mute: is_muted = !is_muted; break;
        case Intent::front_end: pressed_.push_back(meaning.argument); break;
        default:
            if (action >= Intent::pause && action <= Intent::next_speed) deeds_.playback.push_back({action});
            begun_.push_back(meaning);
    }
}

void Controls::end(const Meaning& meaning) {
    if (meaning.action == Intent::control && !is_held(meaning.action, meaning.argument))
        deeds_.commands.push_back({meaning.argument, R"({"down":false})"});
}

void Controls::activate(const DisplayRegion& button) {
    const Intent action = action_of(button);
    if (action != Intent::command) return begin({action, button.args});
    if (help == Help::introducing) help = Help::closed;
    if (seat_ == Seat::player && deeds_.commands.size() < max_remembered)
        deeds_.commands.push_back({button.command, button.args});
}

bool Controls::is_held(Intent action, std::string_view argument) const {
    const auto matches = [&](const Meaning& meaning) {
        return meaning.action == action && meaning.argument == argument;
    };
    return std::ranges::any_of(held_, [&](const auto& entry) { return matches(entry.second); }) ||
           std::ranges::any_of(grips_, [&](const auto& entry) { return matches(entry.second.meaning); });
}

// Pointers.

void Controls::grip(int id, Vec2 at) {
    end_grip(id, true);
    if (grips_.size() >= max_remembered) return;
    Grip made{.from = at, .at = at};
    const DisplayRegion* control = display_.control_at(at);
    const bool was_typing = conversation_.draft.has_value();
    const DisplayRegion* line = display_.region("chat");
    if (line == nullptr || !line->box.contains(at)) conversation_.draft.reset();
    const bool is_among_buttons = std::ranges::any_of(display_.regions, [&](const DisplayRegion& region) {
        return region.is_inner && display_.region(region.panel)->box.contains(at);
    });
    if (control != nullptr) {
        const Intent action = action_of(*control);
        // The button that opens the chat line closes it too.
        if (is_holdable(action) || action == Intent::weapon) {
            made.meaning = {action, control->args};
        } else if (action != Intent::chat || !was_typing) {
            made.button = *control;
        }
    } else if (was_typing || is_among_buttons) {
        // It neither shoots nor steers.
    } else if (help == Help::open) {
        help = Help::closed;
    } else if (seat_ != Seat::player) {
        made.meaning = {Intent::drag};
    } else if (id == mouse_grip) {
        made.meaning = meaning_of("Mouse0");
    } else {
        tapped_ = at;
        // A stick's middle is wherever a thumb comes down in the lower part of its side.
        const DisplayRegion* move = display_.region("move");
        const DisplayRegion* aim = display_.region("aim");
        if (move != nullptr && aim != nullptr && at.y > move->box.far_corner().y / 3) {
            const bool is_left = 2 * at.x < move->box.centre().x + aim->box.centre().x;
            made.meaning = {is_left ? Intent::move_stick : Intent::aim_stick};
        }
    }
    if (made.meaning.action != Intent::none) begin(made.meaning);
    grips_[id] = std::move(made);
    move_grip(id, at);
}

void Controls::move_grip(int id, Vec2 at) {
    const auto found = grips_.find(id);
    if (found == grips_.end()) return;
    Grip& moved = found->second;
    const Vec2 before = std::exchange(moved.at, at);
    if (const DisplayRegion* track = display_.region("timeline");
        track && moved.meaning.action == Intent::scrub) {
        // A frame seeks once, however often the pointer has moved.
        std::erase_if(deeds_.playback, [](PlaybackDeed deed) { return deed.action == Intent::scrub; });
        const float share = (at.x - track->box.corner.x) / std::max(track->box.size.x, 1.0F);
        deeds_.playback.push_back({Intent::scrub, std::clamp(share, 0.0F, 1.0F)});
    }
    if (moved.meaning.action != Intent::drag || before == at) return;
    const auto other = std::ranges::find_if(grips_, [&](const auto& entry) {
        return entry.first != id && entry.second.meaning.action == Intent::drag;
    });
    if (other == grips_.end()) return director_.pan(before - at);
    const Vec2 still = other->second.at;
    director_.magnify((length(at - still) + 1) / (length(before - still) + 1), (before + still) * 0.5F);
    director_.pan((before - at) * 0.5F);
}

void Controls::end_grip(int id, bool is_cancelled) {
    const auto found = grips_.find(id);
    if (found == grips_.end()) return;
    const Grip ended = std::move(found->second);
    grips_.erase(found);
    end(ended.meaning);
    if (!is_cancelled && ended.button && ended.button->box.grown(8).contains(ended.at))
        activate(*ended.button);
}

void Controls::turn_wheel(float clicks, Vec2 at) {
    clicks = std::clamp(clicks, -1.0F, 1.0F);
    if (seat_ != Seat::player) {
        const bool is_dragging = is_held(Intent::drag);
        return director_.magnify(std::pow(zoom_step, clicks), is_dragging ? std::optional(at) : std::nullopt);
    }
    wheel_ += clicks;
    if (std::abs(wheel_) >= 1)
        begin({std::exchange(wheel_, 0.0F) > 0 ? Intent::previous_weapon : Intent::next_weapon});
}

bool Controls::put(const DeviceEvent& event) {
    using Kind = DeviceEvent::Kind;
    const std::string button = fmt::format("Mouse{}", event.id);
    switch (event.kind) {
        case Kind::key_down: {
            // A phone's own keyboard sends keys too.
            const bool was_typing = conversation_.draft.has_value();
            const bool is_used = press_key(first_twin(event.key));
            if (is_used && !was_typing) device = Device::keyboard;
            return is_used;
        }
        case Kind::key_up: return release_key(first_twin(event.key));
        case Kind::key_label:
            if (key_labels_.size() < max_remembered)
                key_labels_[event.key] = printable(cut_to(event.text, 16));
            return true;
        case Kind::typed:
            if (!std::exchange(skips_typed_, false)) conversation_.type(event.text);
            return conversation_.draft.has_value();
        case Kind::draft: conversation_.set_draft(event.text); return conversation_.draft.has_value();
        case Kind::mouse_move:
            mouse_ = event.at;
            move_grip(mouse_grip, event.at);
            break;
        case Kind::mouse_down:
            mouse_ = event.at;
            device = Device::keyboard;
            if (event.id != 0) return press_key(button);
            grip(mouse_grip, event.at);
            break;
        case Kind::mouse_up:
            if (event.id != 0) return release_key(button);
            move_grip(mouse_grip, event.at);
            end_grip(mouse_grip, false);
            break;
        case Kind::wheel: turn_wheel(event.amount, event.at); break;
        case Kind::touch_down:
            mouse_.reset();
            device = Device::touch;
            grip(event.id, event.at);
            break;
        case Kind::touch_move: move_grip(event.id, event.at); break;
        case Kind::touch_up:
            move_grip(event.id, event.at);
            end_grip(event.id, false);
            break;
        case Kind::touch_cancel: end_grip(event.id, true); break;
        case Kind::focus_lost: release_all(); break;
    }
    return true;
}

// Gamepads.

void Controls::set_gamepad(std::size_t id, Gamepad pad) {
    PadState& state = pads_.at(id);
    const std::array axes{&pad.left.x, &pad.left.y, &pad.right.x, &pad.right.y};
    const bool is_blank = pad.left == Vec2{} && pad.right == Vec2{} && pad.buttons == 0;
    // Where the layout is unknown, an axis that rests at one end is a trigger or a pedal, and no stick.
    if (!state.is_stick && !is_blank) {
        state.is_stick.emplace();
        for (std::size_t i = 0; i < axes.size(); ++i) (*state.is_stick)[i] = std::abs(*axes[i]) < fire_tilt;
    }
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const bool is_believed = pad.is_standard || (state.is_stick && (*state.is_stick)[i]);
        *axes[i] = is_believed ? std::clamp(*axes[i], -1.0F, 1.0F) : 0;
    }
    const std::uint32_t changed = std::exchange(state.pad, pad).buttons ^ pad.buttons;
    if ((changed & pad.buttons) != 0 || std::max(length(pad.left), length(pad.right)) > climb_tilt)
        device = Device::gamepad;
    for (std::size_t bit = 0; bit < pad_buttons.size(); ++bit) {
        if ((changed >> bit & 1) == 0) continue;
        const std::string key(pad_buttons[bit]);
        (pad.buttons >> bit & 1) != 0 ? press_key(key) : release_key(key);
    }
}

Vec2 Controls::pad_stick(Vec2 Gamepad::*stick) const {
    Vec2 sum;
    for (const PadState& state : pads_) {
        if (length(state.pad.*stick) > dead_zone) sum = sum + state.pad.*stick;
    }
    return sum;
}

Vec2 Controls::tilt(Intent stick) const {
    const DisplayRegion* base = display_.region(stick == Intent::move_stick ? "move" : "aim");
    for (const auto& [id, held] : grips_) {
        if (held.meaning.action != stick || base == nullptr) continue;
        const Vec2 way = held.at - held.from;
        return way * (1 / std::max(length(way), base->box.size.x * stick_reach));
    }
    return {};
}

// Each frame.

bool Controls::was_held(Intent action) const {
    return is_held(action) || std::ranges::count(begun_, action, &Meaning::action) > 0;
}

int Controls::axis(Intent negative, Intent positive) const {
    return (was_held(positive) ? 1 : 0) - (was_held(negative) ? 1 : 0);
}

void Controls::choose_weapon(const CharacterView& self, const std::vector<Weapon>& weapons) {
    std::vector<WeaponIndex> choices;
    for (std::size_t index = 0; index < weapons.size(); ++index) {
        if (self.may_select(weapons, index)) choices.push_back(static_cast<WeaponIndex>(index));
    }
    if (choices.empty()) return;
    // The rules have taken it away, and the server has put another in hand.
    if (!self.may_select(weapons, input_.weapon))
        input_.weapon = self.may_select(weapons, self.weapon) ? self.weapon : choices.front();
    auto place = static_cast<std::size_t>(std::ranges::find(choices, input_.weapon) - choices.begin());
    for (const auto& [action, argument] : begun_) {
        if (action == Intent::next_weapon) place = (place + 1) % choices.size();
        if (action == Intent::previous_weapon) place = (place + choices.size() - 1) % choices.size();
        const auto number = static_cast<std::size_t>(std::atoi(argument.c_str()));
        if (action == Intent::weapon && number >= 1 && number <= choices.size()) place = number - 1;
    }
    input_.weapon = choices[place];
}

void Controls::aim(const Scene& scene, const CharacterView* self) {
    const Vec2 stick = tilt(Intent::aim_stick) + pad_stick(&Gamepad::right);
    const bool is_tilted = length(stick) > dead_zone;
    if (is_tilted) mouse_.reset();
    const bool has_body = self != nullptr && !self->is_bodiless;
    const Vec2 centre = has_body ? position_of(*self) : director_.middle();
    const Camera& camera = director_.camera();
    if (mouse_ || is_tilted) {
        const Vec2 way = mouse_ ? camera.to_world(*mouse_) - centre : stick;
        const double degrees = atan2_degrees(way.y, way.x);
        // Every change is sent and recorded, so the aim is exact only when it counts.
        input_.aim = aim_of_degrees(input_.fire ? degrees : round_to_int(degrees));
    }
    const std::optional<Vec2> tapped = std::exchange(tapped_, std::nullopt);
    if (mouse_) {
        input_.target = pixel_at(camera.to_world(*mouse_));
    } else if (is_tilted || input_.carve) {
        const bool digs = input_.carve && has_body;
        const float reach =
            digs ? static_cast<float>(settings_of(*self, scene.settings).height) : stick_pointer_px;
        input_.target = pixel_at(centre + Rotation::of_degrees(degrees_of(input_.aim)).apply({reach, 0}));
    } else if (tapped) {
        input_.target = pixel_at(camera.to_world(*tapped));
    }
}

Input Controls::take_input(const Scene& scene, const CharacterView* self) {
    const Vec2 thumb = tilt(Intent::move_stick);
    const Vec2 pad = pad_stick(&Gamepad::left);
    const auto either = [](int keyed, int tilted) {
        return static_cast<std::int8_t>(keyed != 0 ? keyed : tilted);
    };
    const bool may_climb =
        self != nullptr && can_climb(*self, scene.settings, scene.world.level(), scene.view.zones);
    // Up jumps where there is nothing to climb, but not at the top of a ladder, where it is still held.
    const bool was_climbing = input_.climb < 0 && !input_.jump;
    const bool is_up = was_held(Intent::up) || thumb.y < -climb_tilt;
    input_.move = either(axis(Intent::left, Intent::right), beyond(thumb.x + pad.x, dead_zone));
    input_.climb = either(axis(Intent::up, Intent::down), beyond(thumb.y + pad.y, climb_tilt));
    input_.jump = was_held(Intent::jump) || (is_up && !may_climb && !was_climbing);
    input_.fire = was_held(Intent::fire) || length(tilt(Intent::aim_stick)) > fire_tilt;
    input_.carve = was_held(Intent::carve);
    if (self != nullptr && !self->is_bodiless) choose_weapon(*self, scene.settings.weapons);
    aim(scene, self);
    if (help == Help::introducing && (input_.move != 0 || input_.fire)) help = Help::closed;
    return input_;
}

Deeds Controls::take_deeds(const View& view, float elapsed_s) {
    if (seat_ != Seat::player) {
        const Vec2 way =
            to_vec({axis(Intent::pan_left, Intent::pan_right), axis(Intent::pan_up, Intent::pan_down)}) +
            pad_stick(&Gamepad::left);
        if (way != Vec2{}) director_.pan(way * (pan_units_per_s * elapsed_s));
    }
    for (const Meaning& meaning : std::exchange(begun_, {})) {
        if (meaning.action == Intent::follow) director_.follow_next(view);
    }
    return std::exchange(deeds_, {});
}

std::string Controls::take_pressed() {
    if (pressed_.empty()) return "";
    std::string first = std::move(pressed_.front());
    pressed_.erase(pressed_.begin());
    return first;
}

// What is shown of them.

std::string Controls::label_of(std::string_view key) const {
    // The digits are known by their numbers on every keyboard, and zoom by its signs.
    const auto own = key_labels_.find(key);
    if (own != key_labels_.end() && !own->second.empty() && digit_of(key) < 0 && own->second != "=") {
        std::string label = own->second;
        if (label.size() == 1 && label[0] >= 'a' && label[0] <= 'z')
            label[0] = static_cast<char>(label[0] - 'a' + 'A');
        return label;
    }
    const auto usual =
        std::ranges::find_if(usual_key_labels, [&](const auto& pair) { return pair.first == key; });
    if (usual != usual_key_labels.end()) return std::string(usual->second);
    if (key.starts_with("Key") || is_pad_key(key)) key.remove_prefix(3);
    return std::string(digit_of(key) < 0 ? key : key.substr(5));
}

std::vector<HelpRow> Controls::help_rows(const Scene& scene) const {
    std::vector<HelpRow> rows;
    if (device == Device::touch) return rows;
    const bool has_pad = device == Device::gamepad;
    const auto shown = [&](std::string_view key, Intent action) {
        const bool is_for_help =
            key == "Digits" || key == "Wheel" || key == "Drag" || key.starts_with("PadStick");
        const bool counts =
            !key.empty() && is_pad_key(key) == has_pad && (is_for_help || meaning_of(key).action == action);
        return counts ? label_of(key) : "";
    };
    const auto add = [&](std::string_view action, std::string keys) {
        if (!keys.empty()) rows.push_back({std::string(action), std::move(keys)});
    };
    for (const auto* first = bindings.data(); !first->help.empty();) {
        const auto* const last = std::find_if(first, bindings.data() + bindings.size(),
                                              [&](const Binding& next) { return next.help != first->help; });
        const bool applies =
            (first->seats >> static_cast<int>(seat_) & 1) != 0 && has_use(first->action, scene);
        // The first keys of each come first, and then the second: "A D, ← →".
        std::string keys;
        for (std::size_t choice = 0; choice < first->keys.size() && applies; ++choice) {
            std::string set;
            for (const Binding& binding : std::span(first, last))
                append_word(set, " ", shown(binding.keys[choice], binding.action));
            append_word(keys, ", ", set);
        }
        // A game's own follow those that play.
        for (std::size_t i = 0; i < custom_.size() && first->action == Intent::chat && applies; ++i) {
            const std::string_view pad_key = i < spare_pad_buttons.size() ? spare_pad_buttons[i] : "";
            add(custom_[i].label,
                shown(has_pad ? pad_key : std::string_view(custom_[i].key), Intent::control));
        }
        add(first->help, keys);
        first = last;
    }
    for (const FrontEndKey& own : front_end_keys_) add(own.label, shown(own.key, Intent::front_end));
    return rows;
}

Highlights Controls::highlights() const {
    Highlights shown{.mouse = mouse_, .focus = device == Device::gamepad ? focus_ : ""};
    for (const auto& [id, held] : grips_) {
        if (held.button) shown.presses.push_back(held.from);
    }
    if (device == Device::keyboard && seat_ == Seat::player)
        shown.label_of = [this](std::string_view key) { return label_of(key); };
    return shown;
}

}  // namespace rubble
