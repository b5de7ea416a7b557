#pragma once

#include "client/render/pen.h"
#include "common/world/level.h"

namespace rubble {

/// A level's pictures, each decoded when it is first drawn.
class Atlas {
public:
    explicit Atlas(const Level& level) : level_(&level), decoded_(level.pictures.size()) {}

    /// Sprites take the nearest pixel, so they keep their hard edges.
    void draw(const Pen& pen, const Figure& figure);

private:
    const Level* level_;
    std::vector<Surface> decoded_;
};

}  // namespace rubble
