#pragma once

#include <map>
#include <tuple>

#include "client/render/atlas.h"
#include "common/world/world.h"

namespace rubble {

/// The level's layers. They are painted in square patches, which are kept until the world changes under them.
class Scenery {
public:
    enum class Finish : std::uint8_t { bare, weathered };

    explicit Scenery(const Level& level);

    void repaint(Rect changed);

    /// Draws over `target`, whose top left corner is at `corner` in the world. Parallax layers scroll by the
    /// point at its middle.
    void draw(Surface& target, Pixel corner, const World& world, Atlas& atlas);

    /// The layers exactly as the editor shows them, less what has been destroyed.
    void draw_bare(Surface& target, Pixel corner, const World& world, Atlas& atlas) const;

private:
    /// Neighbouring layers that scroll together, and so share patches.
    struct Plane {
        Vec2 parallax;
        std::vector<std::size_t> layers;
    };

    void paint_plane(Surface& target, Pixel corner, std::size_t plane, const World& world, Atlas& atlas,
                     Finish finish) const;
    const Surface& patch(std::size_t plane, Pixel cell, const World& world, Atlas& atlas);

    std::vector<Plane> planes_;
    /// The front one of the planes that do not scroll, which shows the terrain that players add.
    std::size_t ground_plane_ = 0;
    /// By plane, column and row. A patch with nothing on it has no pixels.
    std::map<std::tuple<std::size_t, int, int>, Surface> patches_;
};

}  // namespace rubble
