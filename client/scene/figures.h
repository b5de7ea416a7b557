#pragma once

#include <limits>

#include "common/world/view.h"
#include "common/world/world.h"

// Tiles, objects and debris all reduce to figures, so that a renderer needs only one way to draw.
namespace rubble {

Color multiplied(Color color, Color tint);
Color faded(Color color, float opacity);

/// A layer's tint with its opacity.
Color tint_of(const Layer& layer);

/// How a layer scrolls. What collides never does, whatever the editor says.
Vec2 parallax_of(const Layer& layer);

/// The time from `from` until just before `until`, in ticks.
struct Period {
    double from = -std::numeric_limits<double>::infinity();
    double until = std::numeric_limits<double>::infinity();

    bool operator==(const Period&) const = default;
    bool contains(double time) const { return time >= from && time < until; }
    Period within(Period other) const { return {std::max(from, other.from), std::min(until, other.until)}; }
};

/// The frame that a looping animation shows at a time, and for how long. There must be one.
std::pair<Sprite, Period> frame_at(const std::vector<AnimationFrame>& frames, double time_ticks);

struct LayerFigure : Figure {
    /// The share of its health that a tile has lost.
    float damage = 0;
    /// For how long it looks so: always, unless it is animated.
    Period shown;
};

/// An object's or a body's figure, in its frame at that time.
LayerFigure figure_at(const Level& level, const Figure& figure, double time_ticks);

/// A tile of a kind in a cell, in its frame at that time.
LayerFigure tile_figure(const Level& level, TileAddress address, const TileKind& tile, int damage,
                        double time_ticks);

/// A layer's standing tiles, then its figures and their repeats, that touch `area`: in drawing order, tinted
/// by the layer, and at most `max_figures_in_area`.
std::vector<LayerFigure> figures_in(const World& world, std::size_t layer, Rect area, double time_ticks = 0);
inline constexpr std::size_t max_figures_in_area = 1 << 20;

/// A block where it is now, with its fading or its debug colour. A crumb of terrain is `crumb_color`.
Figure block_figure(const Level& level, const DebrisSettings& settings, const BurstView& burst,
                    const BlockView& block, float alpha, Color crumb_color = white);

/// With its colour key applied. A damaged picture is drawn as a plain magenta one.
Image decode_picture(const Picture& picture);

}  // namespace rubble
