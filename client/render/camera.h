#pragma once

#include "common/core/geometry.h"

namespace rubble {

inline constexpr float least_zoom = 0.5F;
inline constexpr float greatest_zoom = 8;
/// The focus may come this near the level's top before the camera rises above it.
inline constexpr float follow_margin_px = 40;

struct Camera {
    /// The point of the world at the screen's top left corner.
    Vec2 corner;
    /// Screen pixels to one of the world's.
    float zoom = 1;

    Vec2 to_world(Vec2 screen) const { return corner + screen * (1 / zoom); }
    Vec2 to_screen(Vec2 world) const { return (world - corner) * zoom; }
    /// Holds every pixel of the world that is on a screen of that size.
    Rect area_in_view(Vec2 screen) const {
        const Pixel first = pixel_at(corner);
        const Pixel size = pixel_at(screen * (1 / zoom)) + Pixel{2, 2};
        return {first.x, first.y, size.x, size.y};
    }
};

/// The zoom that shows as much of the level as can be made out.
float overview_zoom(Rect bounds, Vec2 screen);

/// The zoom for following one character.
float close_zoom(Rect bounds, Vec2 screen);

/// Centred on `focus` as far as the level's sides and bottom allow. The sky above it is open.
Camera camera_on(Vec2 focus, float zoom, Rect bounds, Vec2 screen);

}  // namespace rubble
