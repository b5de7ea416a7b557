#pragma once

#include <map>
#include <tuple>

#include "client/paint/painter.h"

namespace rubble {

/// The level's layers. They are painted in square patches, which are kept until the world changes under them
/// or an animated tile moves on.
class Scenery {
public:
    explicit Scenery(const Level& level);

    void repaint(Rect changed);

    /// Whether layers are drawn behind what moves, or over it.
    enum class Depth : std::uint8_t { behind, in_front };

    bool has_foreground() const { return planes_.back().depth == Depth::in_front; }

    /// Draws over `target`, whose top left corner is at `corner` in the world. Parallax layers scroll by the
    /// point at its middle.
    void draw(Surface& target, Pixel corner, const Painter& painter, Depth depth = Depth::behind);

    /// Those without parallax are only of the ones behind.
    enum class Layers : std::uint8_t { behind, in_front, without_parallax };
    /// Paints afresh, with each layer where the editor has it. Returns for how long that stays right.
    Period paint(Surface& target, Pixel corner, const Painter& painter, Layers layers) const;

private:
    /// Neighbouring layers that scroll together, and so share patches.
    struct Plane {
        Vec2 parallax;
        Depth depth = Depth::behind;
        std::vector<std::size_t> layers;
    };
    struct Patch {
        /// With nothing on it, it has no pixels.
        Surface surface;
        Period shown;
    };

    Period paint_plane(Surface& target, Pixel corner, std::size_t plane, const Painter& painter) const;
    const Surface& patch(std::size_t plane, Pixel cell, const Painter& painter);

    std::vector<Plane> planes_;
    /// The front one of the planes that do not scroll, which shows the terrain that players add.
    std::size_t ground_plane_ = 0;
    /// By plane, column and row.
    std::map<std::tuple<std::size_t, int, int>, Patch> patches_;
};

}  // namespace rubble
