#pragma once

#include "client/paint/surface.h"
#include "common/core/trig.h"

namespace rubble {

/// Draws smooth-edged shapes in a frame of its own, which is moved, turned and scaled on the surface.
class Pen {
public:
    explicit Pen(Surface& target, Vec2 origin = {}, float scale = 1)
        : target_(&target), frame_{origin}, scale_(scale) {}

    /// A pen for a frame within this one.
    Pen at(Vec2 origin, double degrees = 0, float scale = 1) const;

    Surface& target() const { return *target_; }
    float scale() const { return scale_; }
    Rotation rotation() const { return frame_.rotation; }
    Vec2 to_surface(Vec2 point) const { return frame_.to_world(point * scale_); }
    /// Whether anything within `reach` of a point could be seen.
    bool sees(Vec2 point, float reach) const { return !pixels_near(point, point, reach).empty(); }
    /// The surface's pixels within `reach` of the box that two points span.
    Rect pixels_near(Vec2 a, Vec2 b, float reach) const;

    void disc(Vec2 centre, float radius, Color color) const { line(centre, centre, 2 * radius, color); }
    /// Strongest in the middle, and nothing at the rim.
    void glow(Vec2 centre, float radius, Color color) const;
    void ring(Vec2 centre, float radius, float width, Color color) const;
    /// With round ends.
    void line(Vec2 from, Vec2 to, float width, Color color) const;
    void box(Vec2 corner, Vec2 size, float corner_radius, Color color) const;
    /// The inner edge of such a box.
    void border(Vec2 corner, Vec2 size, float corner_radius, float width, Color color) const;
    /// By the even-odd rule.
    void polygon(const Polygon& corners, Color color) const;
    void outline(const Polygon& corners, float width, Color color) const;

private:
    template <typename Coverage>
    void shade_box(Vec2 corner, Vec2 size, float corner_radius, Color color, Coverage coverage) const;

    Surface* target_;
    Frame frame_;
    float scale_;
};

}  // namespace rubble
