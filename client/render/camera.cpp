#include "client/render/camera.h"

namespace rubble {
namespace {

constexpr float close_view_side_px = 480;

}  // namespace

float overview_zoom(Rect bounds, Vec2 screen) {
    const Vec2 size = to_vec({bounds.width, bounds.height});
    return std::clamp(std::min(screen.x / size.x, screen.y / size.y), least_zoom, greatest_zoom / 2);
}

float close_zoom(Rect bounds, Vec2 screen) {
    return std::clamp(std::min(screen.x, screen.y) / close_view_side_px, overview_zoom(bounds, screen),
                      greatest_zoom);
}

Camera camera_on(Vec2 focus, float zoom, Rect bounds, Vec2 screen) {
    const Vec2 seen = screen * (1 / zoom);
    const Vec2 low = to_vec({bounds.x, bounds.y});
    const Vec2 high = to_vec({bounds.right(), bounds.bottom()}) - seen;
    Vec2 corner = focus - seen * 0.5F;
    corner.x = high.x < low.x ? (low.x + high.x) / 2 : std::clamp(corner.x, low.x, high.x);
    corner.y = std::min(std::max(corner.y, std::min(low.y, focus.y - follow_margin_px)), high.y);
    return {to_vec(rounded(corner * zoom)) * (1 / zoom), zoom};
}

}  // namespace rubble
