#pragma once

#include "client/paint/pen.h"
#include "common/world/world.h"

namespace rubble {

/// Draws the part of `picture` that a figure's sprite names over its box, in the pen's own frame. It takes
/// the nearest pixel, so sprites keep their hard edges.
void draw_sprite(const Pen& pen, const Surface& picture, const Figure& figure);

/// The pictures of one match, each decoded when it is first drawn.
class Atlas {
public:
    /// A figure whose picture the world lacks is not drawn.
    void draw(const Pen& pen, const World& world, const Figure& figure);

    /// Null if the world lacks that part of a picture. It lasts until the next call.
    const Surface* picture_of(const World& world, const Sprite& sprite);

private:
    std::vector<Surface> decoded_;
};

}  // namespace rubble
