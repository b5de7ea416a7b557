#pragma once

#include <string>
#include <vector>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "client/paint/surface.h"
#include "client/present/devices.h"

namespace rubble {

/// Shows pictures, and uses OpenGL for nothing else. A process may have one.
class Window {
public:
    /// With `mouse_is_finger`, the left button is reported as a touch. Throws InputError if there is no
    /// display.
    Window(Pixel size, bool mouse_is_finger);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// What has happened since the last call, at places in the picture's pixels.
    std::vector<DeviceEvent> poll();
    /// At rest if there is none of that number.
    static Gamepad gamepad(std::size_t id);
    bool closed() const;
    void close();

    void set_title(const std::string& title);
    void set_icon(Image icon);
    void point_at_button(bool is_on_one);
    /// The size to draw at. A very large window gets a smaller picture, enlarged.
    Pixel picture_size() const;
    void show(const Surface& picture);

private:
    static Window& owner(GLFWwindow* handle) {
        return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
    }
    void note_key(int key, int action);
    void note_pointer(DeviceEvent::Kind as_mouse, DeviceEvent::Kind as_finger, int button = 0);
    void note_move(double x, double y);

    GLFWwindow* handle_ = nullptr;
    GLFWcursor* crosshair_ = nullptr;
    GLFWcursor* hand_ = nullptr;
    bool mouse_is_finger_;
    bool is_on_button_ = false;
    Vec2 pointer_;
    std::vector<DeviceEvent> events_;
};

}  // namespace rubble
