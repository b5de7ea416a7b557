#pragma once

#include <map>
#include <span>

#include "client/paint/atlas.h"
#include "client/present/layout.h"
#include "client/render/font.h"

namespace rubble {

/// Draws the presenter's shapes, for one level.
class ShapePainter {
public:
    /// A unit of the screen is a pixel of `target`.
    void draw(Surface& target, std::span<const DisplayShape> shapes, const World& world, Font& font);

private:
    void draw_picture(const Pen& pen, const DisplayShape& shape, const World& world);

    Atlas atlas_;
    /// By picture and width. Each is made at the size that it is shown at, since sprites are not smoothed.
    std::map<std::pair<std::uint32_t, int>, Surface> icons_;
};

}  // namespace rubble
