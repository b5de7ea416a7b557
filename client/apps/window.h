#pragma once

#include <bitset>
#include <initializer_list>
#include <string>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "client/paint/surface.h"

namespace rubble {

/// What the player did during one frame. Keys and mouse buttons go by GLFW's numbers, which do not overlap.
struct Gestures {
    using Keys = std::bitset<GLFW_KEY_LAST + 1>;

    Keys down;
    /// Those that went down, or repeated, in this frame.
    Keys struck;
    /// In the picture's pixels.
    Vec2 pointer;
    int wheel_clicks = 0;
    /// What was typed, in the keyboard's own layout, with a backspace or a line feed for those keys.
    std::u32string typed;

    /// A tap that began and ended within the frame counts as held.
    bool held(std::initializer_list<int> keys) const {
        return std::ranges::any_of(keys, [&](int key) { return down[key] || struck[key]; });
    }
    bool pressed(std::initializer_list<int> keys) const {
        return std::ranges::any_of(keys, [&](int key) { return struck[key]; });
    }
};

/// Shows pictures, and uses OpenGL for nothing else. A process may have one.
class Window {
public:
    /// Throws InputError if there is no display.
    explicit Window(Pixel size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// What has happened since the last call.
    Gestures poll();
    bool closed() const;
    void close();

    /// The size to draw at. A very large window gets a smaller picture, enlarged.
    Pixel picture_size() const;
    void show(const Surface& picture);

private:
    static Window& owner(GLFWwindow* handle) {
        return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
    }
    void note_key(int key, int action);

    GLFWwindow* handle_ = nullptr;
    Gestures gestures_;
    double wheel_ = 0;
};

}  // namespace rubble
