#include "client/scene/figures.h"

#include <cmath>

#include "common/core/error.h"
#include "common/core/hash.h"
#include "common/core/png.h"
#include "common/core/polygon.h"
#include "common/world/blocks.h"

namespace rubble {
namespace {

Rect figure_bounds(const Figure& figure) {
    const Frame frame{figure.origin, Rotation::of_degrees(figure.angle_deg)};
    Polygon corners = figure.sprite ? box_polygon(figure.box_corner, figure.box_size) : figure.outline;
    for (Vec2& corner : corners) corner = frame.to_world(corner);
    return bounds_of(corners);
}

/// The columns and rows of the grid points from which `reach` touches `area`.
Rect steps_reaching(Rect area, Rect reach, Pixel step) {
    const int left = floor_div(area.x - reach.right(), step.x) + 1;
    const int top = floor_div(area.y - reach.bottom(), step.y) + 1;
    return {left, top, floor_div(area.right() - 1 - reach.x, step.x) + 1 - left,
            floor_div(area.bottom() - 1 - reach.y, step.y) + 1 - top};
}

void add_standing_tiles(const World& world, std::uint16_t index, Rect area, double time_ticks,
                        std::vector<LayerFigure>& figures) {
    const Level& level = world.level();
    const Layer& layer = level.layers[index];
    if (layer.cells.empty()) return;
    Rect reach;
    for (const TileKind& kind : level.tile_kinds) reach = enclosing(reach, kind.box);
    const Rect cells = intersection(
        layer.grid, steps_reaching(area, reach.moved(layer.offset), {level.tile_width, level.tile_height}));
    for (int row = 0; row < cells.height; ++row) {
        for (int column = 0; column < cells.width && figures.size() < max_figures_in_area; ++column) {
            const Pixel cell{level.draws_leftwards ? cells.right() - 1 - column : cells.x + column,
                             level.draws_upwards ? cells.bottom() - 1 - row : cells.y + row};
            const TileKind* tile = world.tile_at({index, cell});
            if (tile == nullptr) continue;
            const Rect box = tile->box.moved(level.cell_corner(layer, cell));
            if (!overlap(box, area)) continue;
            figures.push_back(
                tile_figure(level, {index, cell}, *tile, world.tile_damage({index, cell}), time_ticks));
        }
    }
}

void add_repeats(const Layer& layer, const LayerFigure& figure, Rect area,
                 std::vector<LayerFigure>& figures) {
    const Rect bounds = figure_bounds(figure);
    if (bounds.empty()) return;
    const Pixel size = rounded(figure.box_size);
    const Pixel period = size.x > 0 && size.y > 0 ? size : Pixel{bounds.width, bounds.height};
    const Rect all = steps_reaching(area, bounds, period);
    const Rect steps = intersection(all, {layer.repeat_x ? all.x : 0, layer.repeat_y ? all.y : 0,
                                          layer.repeat_x ? all.width : 1, layer.repeat_y ? all.height : 1});
    for (int row = steps.y; row < steps.bottom(); ++row) {
        for (int column = steps.x; column < steps.right(); ++column) {
            if (figures.size() >= max_figures_in_area) return;
            Figure& copy = figures.emplace_back(figure);
            copy.origin = figure.origin + to_vec({column * period.x, row * period.y});
            copy.color = multiplied(figure.color, tint_of(layer));
        }
    }
}

}  // namespace

Color multiplied(Color color, Color tint) {
    const auto product = [](int a, int b) { return static_cast<std::uint8_t>((a * b + 127) / 255); };
    return {product(color.red, tint.red), product(color.green, tint.green), product(color.blue, tint.blue),
            product(color.alpha, tint.alpha)};
}

Color faded(Color color, float opacity) {
    color.alpha = static_cast<std::uint8_t>(round_to_int(color.alpha * std::clamp(opacity, 0.0F, 1.0F)));
    return color;
}

Color tint_of(const Layer& layer) {
    return faded(layer.tint, layer.opacity);
}

Vec2 parallax_of(const Layer& layer) {
    return layer.role == Role::decoration ? layer.parallax : Vec2{1, 1};
}

std::pair<Sprite, Period> frame_at(const std::vector<AnimationFrame>& frames, double time_ticks) {
    constexpr double ticks_per_ms = ticks_per_second / 1000.0;
    double loop_ms = 0;
    for (const AnimationFrame& frame : frames) loop_ms += frame.duration_ms;
    if (loop_ms > 0 && frames.size() > 1) {
        const double now_ms = time_ticks * 1000 / ticks_per_second;
        double start_ms = std::floor(now_ms / loop_ms) * loop_ms;
        for (const AnimationFrame& frame : frames) {
            const double end_ms = start_ms + frame.duration_ms;
            if (now_ms < end_ms) return {frame.sprite, {start_ms * ticks_per_ms, end_ms * ticks_per_ms}};
            start_ms = end_ms;
        }
    }
    return {frames.front().sprite, {}};
}

LayerFigure figure_at(const Level& level, const Figure& figure, double time_ticks) {
    LayerFigure shown{figure};
    if (!figure.sprite || figure.animation == 0 || figure.animation > level.tile_kinds.size()) return shown;
    const std::vector<AnimationFrame>& frames = level.tile_kinds[figure.animation - 1].frames;
    if (frames.empty()) return shown;
    const auto [sprite, period] = frame_at(frames, time_ticks);
    shown.sprite = {sprite.picture, sprite.source, figure.sprite->flips};
    shown.shown = period;
    return shown;
}

LayerFigure tile_figure(const Level& level, TileAddress address, const TileKind& tile, int damage,
                        double time_ticks) {
    const Layer& layer = level.layers[address.layer];
    const Rect box = tile.box.moved(level.cell_corner(layer, address.cell));
    const auto [sprite, shown] =
        tile.frames.empty() ? std::pair(tile.sprite, Period{}) : frame_at(tile.frames, time_ticks);
    return {{.origin = to_vec({box.x, box.y}),
             .sprite = sprite,
             .box_size = to_vec({box.width, box.height}),
             .color = tint_of(layer)},
            crack_share(level, tile, damage),
            shown};
}

std::vector<LayerFigure> figures_in(const World& world, std::size_t layer, Rect area, double time_ticks) {
    std::vector<LayerFigure> figures;
    add_standing_tiles(world, static_cast<std::uint16_t>(layer), area, time_ticks, figures);
    const Layer& source = world.level().layers[layer];
    for (const Figure& figure : source.figures)
        add_repeats(source, figure_at(world.level(), figure, time_ticks), area, figures);
    return figures;
}

Figure block_figure(const Level& level, const DebrisSettings& settings, const BurstView& burst,
                    const BlockView& block, float alpha, Color crumb_color) {
    const bool is_crumb = is_crumb_kind(level, burst.tile_kind);
    const Rect box = is_crumb
                         ? crumb_source(level, burst.tile_kind, block.part)
                         : part_box(level.tile_kinds[burst.tile_kind], settings.blocks_per_side, block.part);
    Figure figure;
    figure.origin = to_vec({block.x, block.y}) * (1.0F / block_steps_per_px);
    figure.angle_deg = static_cast<float>(block.angle) * (360.0F / block_angle_steps);
    figure.box_size = to_vec({box.width, box.height});
    figure.box_corner = figure.box_size * -0.5F;
    if (settings.debug) {
        const std::uint64_t bits = Hasher().add(burst.id, block.part).value();
        figure.outline = box_polygon(figure.box_corner, figure.box_size);
        figure.color = faded({static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8),
                              static_cast<std::uint8_t>(bits >> 16), 255},
                             0.9F);
    } else if (is_crumb) {
        figure.outline = box_polygon(figure.box_corner, figure.box_size);
        figure.color = crumb_color;
    } else {
        const TileKind& tile = level.tile_kinds[burst.tile_kind];
        figure.sprite = tile.sprite;
        figure.sprite->source = part_source(tile, settings.blocks_per_side, block.part);
        figure.color = tint_of(level.layers[burst.layer]);
    }
    figure.color = faded(figure.color, alpha);
    return figure;
}

Image decode_picture(const Picture& picture) {
    Image image;
    try {
        image = decode_png(picture.png);
    } catch (const InputError&) {
        return {picture.width, picture.height, {255, 0, 255, 255}};
    }
    if (const std::optional<Color> key = picture.color_key) {
        std::ranges::replace(image.pixels, Color{key->red, key->green, key->blue, 255}, Color{});
    }
    return image;
}

}  // namespace rubble
