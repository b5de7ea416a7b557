#pragma once

#include <map>
#include <utility>

#include "client/paint/painter.h"
#include "common/world/view.h"

namespace rubble {

/// Draws pieces from pictures of them, which are painted a patch at a time as they come into view.
class PiecePictures {
public:
    void draw(const Pen& world, const View& view, const Painter& painter);

private:
    struct Patch {
        Surface surface;
        Period shown;
    };
    struct Pictured {
        std::shared_ptr<const Piece> piece;
        Rect area;
        /// By their corners.
        std::map<std::pair<int, int>, Patch> patches;
    };

    void draw_patch(const Pen& home, Pictured& pictured, Rect area, const Painter& painter);

    std::map<EntityId, Pictured> pieces_;
    std::size_t pixels_painted_ = 0;
};

}  // namespace rubble
