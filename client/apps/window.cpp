#include "client/apps/window.h"

#include <algorithm>
#include <array>
#include <utility>

#include <GL/gl.h>
#include <utf8.h>

#include "common/core/error.h"

namespace rubble {
namespace {

constexpr int tallest_picture_px = 1440;

using EventOf = DeviceEvent::Kind;

// clang-format off
constexpr auto key_codes = std::to_array<std::pair<int, const char*>>({
    {GLFW_KEY_SPACE, "Space"}, {GLFW_KEY_ESCAPE, "Escape"}, {GLFW_KEY_ENTER, "Enter"}, {GLFW_KEY_TAB, "Tab"},
    {GLFW_KEY_BACKSPACE, "Backspace"}, {GLFW_KEY_HOME, "Home"}, {GLFW_KEY_END, "End"},
    {GLFW_KEY_LEFT, "ArrowLeft"}, {GLFW_KEY_RIGHT, "ArrowRight"}, {GLFW_KEY_UP, "ArrowUp"}, {GLFW_KEY_DOWN, "ArrowDown"},
    {GLFW_KEY_COMMA, "Comma"}, {GLFW_KEY_PERIOD, "Period"}, {GLFW_KEY_SLASH, "Slash"}, {GLFW_KEY_SEMICOLON, "Semicolon"},
    {GLFW_KEY_APOSTROPHE, "Quote"}, {GLFW_KEY_GRAVE_ACCENT, "Backquote"}, {GLFW_KEY_BACKSLASH, "Backslash"},
    {GLFW_KEY_LEFT_BRACKET, "BracketLeft"}, {GLFW_KEY_RIGHT_BRACKET, "BracketRight"},
    {GLFW_KEY_MINUS, "Minus"}, {GLFW_KEY_EQUAL, "Equal"},
    {GLFW_KEY_KP_ENTER, "NumpadEnter"}, {GLFW_KEY_KP_ADD, "NumpadAdd"}, {GLFW_KEY_KP_SUBTRACT, "NumpadSubtract"},
    {GLFW_KEY_LEFT_SHIFT, "ShiftLeft"}, {GLFW_KEY_LEFT_CONTROL, "ControlLeft"}, {GLFW_KEY_LEFT_ALT, "AltLeft"},
    {GLFW_KEY_RIGHT_SHIFT, "ShiftRight"}, {GLFW_KEY_RIGHT_CONTROL, "ControlRight"}, {GLFW_KEY_RIGHT_ALT, "AltRight"},
});

/// In the order of Gamepad::buttons. The triggers are axes here.
constexpr std::array pad_button_order{
    GLFW_GAMEPAD_BUTTON_A, GLFW_GAMEPAD_BUTTON_B, GLFW_GAMEPAD_BUTTON_X, GLFW_GAMEPAD_BUTTON_Y,
    GLFW_GAMEPAD_BUTTON_LEFT_BUMPER, GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER, -GLFW_GAMEPAD_AXIS_LEFT_TRIGGER, -GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER,
    GLFW_GAMEPAD_BUTTON_BACK, GLFW_GAMEPAD_BUTTON_START, GLFW_GAMEPAD_BUTTON_LEFT_THUMB, GLFW_GAMEPAD_BUTTON_RIGHT_THUMB,
    GLFW_GAMEPAD_BUTTON_DPAD_UP, GLFW_GAMEPAD_BUTTON_DPAD_DOWN, GLFW_GAMEPAD_BUTTON_DPAD_LEFT, GLFW_GAMEPAD_BUTTON_DPAD_RIGHT};
// clang-format on

/// Empty for a key that nothing can be bound to.
std::string code_of(int key) {
    if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) return std::string("Key") + static_cast<char>(key);
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return std::string("Digit") + static_cast<char>(key);
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12)
        return std::string("F").append(std::to_string(key - GLFW_KEY_F1 + 1));
    const auto found = std::ranges::find_if(key_codes, [&](const auto& pair) { return pair.first == key; });
    return found == key_codes.end() ? "" : found->second;
}

}  // namespace

Window::Window(Pixel size, bool mouse_is_finger) : mouse_is_finger_(mouse_is_finger) {
    if (glfwInit() == GLFW_TRUE) {
        glfwWindowHint(GLFW_DEPTH_BITS, 0);
        glfwWindowHint(GLFW_STENCIL_BITS, 0);
        handle_ = glfwCreateWindow(size.x, size.y, "Rubble", nullptr, nullptr);
    }
    if (handle_ == nullptr) {
        const char* description = nullptr;
        glfwGetError(&description);
        const std::string cause = description != nullptr ? description : "no display";
        glfwTerminate();
        throw InputError("cannot open a window ({}); --headless needs none", cause);
    }
    glfwMakeContextCurrent(handle_);
    // Waiting for the screen would stall the connection whenever the window is hidden.
    glfwSwapInterval(0);
    crosshair_ = glfwCreateStandardCursor(GLFW_CROSSHAIR_CURSOR);
    hand_ = glfwCreateStandardCursor(GLFW_HAND_CURSOR);
    glfwSetCursor(handle_, crosshair_);
    glfwSetWindowUserPointer(handle_, this);
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int, int action, int) {
        owner(handle).note_key(key, action);
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int) {
        const int id = button == GLFW_MOUSE_BUTTON_RIGHT    ? 2
                       : button == GLFW_MOUSE_BUTTON_MIDDLE ? 1
                                                            : button;
        if (action == GLFW_PRESS)
            return owner(handle).note_pointer(EventOf::mouse_down, EventOf::touch_down, id);
        owner(handle).note_pointer(EventOf::mouse_up, EventOf::touch_up, id);
    });
    glfwSetCursorPosCallback(handle_,
                             [](GLFWwindow* handle, double x, double y) { owner(handle).note_move(x, y); });
    glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned letter) {
        owner(handle).events_.push_back(
            {.kind = EventOf::typed,
             .text = utf8::utf32to8(std::u32string(1, static_cast<char32_t>(letter)))});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double, double clicks) {
        owner(handle).events_.push_back(
            {.kind = EventOf::wheel, .at = owner(handle).pointer_, .amount = static_cast<float>(clicks)});
    });
    for (int key = GLFW_KEY_APOSTROPHE; key <= GLFW_KEY_GRAVE_ACCENT; ++key) {
        const char* label = code_of(key).empty() ? nullptr : glfwGetKeyName(key, 0);
        if (label != nullptr) events_.push_back({EventOf::key_label, code_of(key), label});
    }
    double x = 0;
    double y = 0;
    glfwGetCursorPos(handle_, &x, &y);
    note_move(x, y);
}

Window::~Window() {
    glfwTerminate();
}

void Window::note_key(int key, int action) {
    // An Esc that has closed a menu must not go on to close the window.
    const bool is_enter = key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER;
    if (action == GLFW_REPEAT && (key == GLFW_KEY_ESCAPE || is_enter)) return;
    events_.push_back({action == GLFW_RELEASE ? EventOf::key_up : EventOf::key_down, code_of(key)});
}

void Window::note_pointer(EventOf as_mouse, EventOf as_finger, int button) {
    events_.push_back({.kind = mouse_is_finger_ ? as_finger : as_mouse, .id = button, .at = pointer_});
}

void Window::note_move(double x, double y) {
    Pixel size;
    glfwGetWindowSize(handle_, &size.x, &size.y);
    const double scale = static_cast<double>(picture_size().y) / std::max(size.y, 1);
    pointer_ = {static_cast<float>(x * scale), static_cast<float>(y * scale)};
    note_pointer(EventOf::mouse_move, EventOf::touch_move);
}

void Window::close() {
    glfwSetWindowShouldClose(handle_, GLFW_TRUE);
}

std::vector<DeviceEvent> Window::poll() {
    glfwPollEvents();
    return std::exchange(events_, {});
}

Gamepad Window::gamepad(std::size_t id) {
    GLFWgamepadstate state{};
    if (glfwGetGamepadState(static_cast<int>(id), &state) != GLFW_TRUE) return {};
    Gamepad pad{{state.axes[GLFW_GAMEPAD_AXIS_LEFT_X], state.axes[GLFW_GAMEPAD_AXIS_LEFT_Y]},
                {state.axes[GLFW_GAMEPAD_AXIS_RIGHT_X], state.axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]}};
    std::uint32_t bit = 1;
    for (const int button : pad_button_order) {
        if (button < 0 ? state.axes[-button] > 0 : state.buttons[button] == GLFW_PRESS) pad.buttons |= bit;
        bit <<= 1;
    }
    return pad;
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(handle_, title.c_str());
}

void Window::set_icon(Image icon) {
    const GLFWimage image{icon.width, icon.height, reinterpret_cast<unsigned char*>(icon.pixels.data())};
    glfwSetWindowIcon(handle_, 1, &image);
}

void Window::point_at_button(bool is_on_one) {
    if (std::exchange(is_on_button_, is_on_one) != is_on_one)
        glfwSetCursor(handle_, is_on_one ? hand_ : crosshair_);
}

bool Window::closed() const {
    return glfwWindowShouldClose(handle_) == GLFW_TRUE;
}

Pixel Window::picture_size() const {
    Pixel size;
    glfwGetFramebufferSize(handle_, &size.x, &size.y);
    const int divisor = std::max(size.y - 1, 0) / tallest_picture_px + 1;
    return {std::max(size.x / divisor, 1), std::max(size.y / divisor, 1)};
}

void Window::show(const Surface& picture) {
    Pixel size;
    glfwGetFramebufferSize(handle_, &size.x, &size.y);
    glViewport(0, 0, size.x, size.y);
    glRasterPos2i(-1, 1);
    glPixelZoom(to_vec(size).x / picture.size().x, -to_vec(size).y / picture.size().y);
    glDrawPixels(picture.width, picture.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
    glfwSwapBuffers(handle_);
}

}  // namespace rubble
