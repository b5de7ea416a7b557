#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/core/geometry.h"

// What a front end reports. Places are in the screen's own units, such as CSS pixels.
namespace rubble {

struct Box {
    Vec2 corner;
    Vec2 size;

    Vec2 far_corner() const { return corner + size; }
    Vec2 centre() const { return corner + size * 0.5F; }
    Box grown(float by) const { return {corner - Vec2{by, by}, size + Vec2{2 * by, 2 * by}}; }
    bool meets(Box other) const {
        return corner.x < other.far_corner().x && other.corner.x < far_corner().x &&
               corner.y < other.far_corner().y && other.corner.y < far_corner().y;
    }
    bool contains(Vec2 p) const {
        return p.x >= corner.x && p.y >= corner.y && p.x < corner.x + size.x && p.y < corner.y + size.y;
    }
};

struct Viewport {
    Vec2 size{1280, 720};
    /// Device pixels to a unit.
    float density = 1;
    /// What a notch or a keyboard covers, at the top and left, and at the bottom and right.
    Vec2 inset_before;
    Vec2 inset_after;
    /// Begin with touch controls. Later they go by the device that was last used.
    bool touch = false;
    /// The front end puts a field of its own on the chat line.
    bool has_text_field = false;
    /// Begin without sound.
    bool muted = false;
    /// The front end's own, for the menu.
    std::vector<std::string> buttons;
};

/// As RubbleDeviceEvent in rubble_client.h, which says what each kind means.
struct DeviceEvent {
    enum class Kind : std::uint8_t {
        key_down,
        key_up,
        key_label,
        typed,
        draft,
        mouse_move,
        mouse_down,
        mouse_up,
        wheel,
        touch_down,
        touch_move,
        touch_up,
        touch_cancel,
        focus_lost,
    };
    Kind kind = Kind::focus_lost;
    /// By its place, as the web names it: "KeyA".
    std::string key;
    std::string text;
    /// A mouse's button, or a finger.
    int id = 0;
    Vec2 at;
    float amount = 0;
};

inline constexpr int max_gamepads = 16;

struct Gamepad {
    Vec2 left;
    Vec2 right;
    /// In the order of the web's standard mapping.
    std::uint32_t buttons = 0;
    /// The system knows its layout.
    bool is_standard = true;
};

}  // namespace rubble
