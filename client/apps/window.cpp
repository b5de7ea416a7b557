#include "client/apps/window.h"

#include <GL/gl.h>

#include "common/core/error.h"

namespace rubble {
namespace {

constexpr int tallest_picture_px = 1440;

}  // namespace

Window::Window(Pixel size) {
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
    glfwSetCursor(handle_, glfwCreateStandardCursor(GLFW_CROSSHAIR_CURSOR));
    glfwSetWindowUserPointer(handle_, this);
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int, int action, int) {
        owner(handle).note_key(key, action);
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int) {
        owner(handle).note_key(button, action);
    });
    glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned letter) {
        owner(handle).gestures_.typed += static_cast<char32_t>(letter);
    });
    glfwSetScrollCallback(handle_,
                          [](GLFWwindow* handle, double, double clicks) { owner(handle).wheel_ += clicks; });
}

Window::~Window() {
    glfwTerminate();
}

void Window::note_key(int key, int action) {
    // An Esc that has closed a menu must not go on to close the window.
    const bool is_enter = key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER;
    if (key == GLFW_KEY_UNKNOWN || (action == GLFW_REPEAT && (key == GLFW_KEY_ESCAPE || is_enter))) return;
    gestures_.down[key] = action != GLFW_RELEASE;
    if (action == GLFW_RELEASE) return;
    gestures_.struck[key] = true;
    if (key == GLFW_KEY_BACKSPACE) gestures_.typed += U'\b';
    if (is_enter) gestures_.typed += U'\n';
}

void Window::close() {
    glfwSetWindowShouldClose(handle_, GLFW_TRUE);
}

Gestures Window::poll() {
    gestures_.struck.reset();
    gestures_.typed.clear();
    glfwPollEvents();
    gestures_.wheel_clicks = static_cast<int>(wheel_);
    wheel_ -= gestures_.wheel_clicks;

    double x = 0;
    double y = 0;
    Pixel size;
    glfwGetCursorPos(handle_, &x, &y);
    glfwGetWindowSize(handle_, &size.x, &size.y);
    const double scale = static_cast<double>(picture_size().y) / std::max(size.y, 1);
    gestures_.pointer = {static_cast<float>(x * scale), static_cast<float>(y * scale)};
    return gestures_;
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
