#pragma once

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

/// A layer's standing tiles, then its figures and their repeats, that touch `area`: in drawing order, tinted
/// by the layer, and at most `max_figures_in_area`.
std::vector<Figure> figures_in(const World& world, std::size_t layer, Rect area);
inline constexpr std::size_t max_figures_in_area = 1 << 20;

/// A block where it is now, with its fading or its debug colour.
Figure block_figure(const Level& level, const DebrisSettings& settings, const BurstView& burst,
                    const BlockView& block, double age_ticks);

/// With its colour key applied. A damaged picture is drawn as a plain magenta one.
Image decode_picture(const Picture& picture);

}  // namespace rubble
