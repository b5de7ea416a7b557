#include "client/paint/painter.h"

namespace rubble {
namespace {

/// A larger tile shows no cracks.
constexpr float largest_cracked_tile_px = 1024;

void paint_cracked_tile(const Painter& painter, Surface& target, Pixel corner, const LayerFigure& figure) {
    const Pixel place = rounded(figure.origin);
    const Pixel size = rounded(figure.box_size);
    Surface tile(size.x, size.y);
    painter.atlas.draw(Pen(tile, to_vec(Pixel{} - place)), painter.world, figure);
    draw_cracks(tile, place, figure.damage);
    overlay(target, tile, place - corner);
}

Period paint_figures(const Painter& painter, Surface& target, Pixel corner,
                     const std::vector<LayerFigure>& figures, bool textured) {
    const Pen pen(target, to_vec(Pixel{} - corner));
    Period shown;
    for (const LayerFigure& figure : figures) {
        shown = shown.within(figure.shown);
        if (figure.damage > 0 && std::max(figure.box_size.x, figure.box_size.y) <= largest_cracked_tile_px) {
            paint_cracked_tile(painter, target, corner, figure);
        } else if (figure.sprite) {
            painter.atlas.draw(pen, painter.world, figure);
        } else {
            // A mask gives the very pixels that collide, where a pen's soft edge would not.
            const Frame frame{figure.origin, Rotation::of_degrees(figure.angle_deg)};
            Polygon outline = figure.outline;
            for (Vec2& point : outline) point = frame.to_world(point);
            Mask shape(target.rect().moved(corner).grown(terrain_look_reach_px));
            shape.fill_polygon(outline);
            draw_plain_ground(target, corner, shape, figure.color, textured);
        }
    }
    return shown;
}

Period paint_terrain_layer(const Painter& painter, Surface& target, Pixel corner, std::size_t layer,
                           const TerrainState& terrain, BackWall back_wall) {
    const auto figures = figures_in(painter.world, layer, target.rect().moved(corner), painter.time_ticks);
    if (figures.empty()) return {};
    Surface whole(target.width, target.height);
    const Period shown =
        paint_figures(painter, whole, corner, figures, painter.style == PaintStyle::weathered);
    if (painter.style == PaintStyle::bare) {
        cut_to_terrain(whole, corner, terrain);
    } else {
        weather_terrain(whole, corner, terrain, back_wall);
    }
    overlay(target, whole, {});
    return shown;
}

/// Those of one layer that touch an area, in drawing order.
std::vector<LayerFigure> tile_figures_of(const Piece& piece, std::size_t layer, Rect area,
                                         const Painter& painter) {
    const Level& level = painter.world.level();
    std::vector<LayerFigure> figures;
    for (const PieceTile& tile : piece.tiles) {
        const TileKind& kind = level.tile_kinds[tile.kind];
        if (tile.address.layer != layer || !overlap(kind.box.moved(tile.corner(level)), area)) continue;
        figures.push_back(tile_figure(level, tile.address, kind, tile.damage, painter.time_ticks));
    }
    return figures;
}

}  // namespace

Period Painter::paint_layer(Surface& target, Pixel corner, std::size_t layer) const {
    const Role role = world.level().layers[layer].role;
    if (role == Role::terrain) {
        const Mask first =
            first_terrain_near(target.rect().moved(corner), world.level().terrain, world.paint());
        return paint_terrain_layer(*this, target, corner, layer, {first, world.terrain(), world.paint()},
                                   settings.terrain.collapse ? BackWall::hills : BackWall::everywhere);
    }
    return paint_figures(*this, target, corner,
                         figures_in(world, layer, target.rect().moved(corner), time_ticks),
                         style == PaintStyle::weathered && role != Role::decoration);
}

Period Painter::paint_piece(Surface& target, Pixel corner, const Piece& piece) const {
    const Level& level = world.level();
    const Rect area = target.rect().moved(corner);
    const Mask first = first_terrain_near(area, level.terrain, piece.paint);
    const TerrainState terrain{first, piece.terrain, piece.paint};
    const bool has_terrain = piece.terrain.any(area);
    Period shown;
    for (std::size_t layer = 0; layer < level.layers.size(); ++layer) {
        if (!level.layers[layer].visible) continue;
        if (level.layers[layer].role == Role::terrain && has_terrain) {
            shown = shown.within(paint_terrain_layer(*this, target, corner, layer, terrain, BackWall::none));
        } else if (level.layers[layer].role == Role::breakable) {
            shown = shown.within(
                paint_figures(*this, target, corner, tile_figures_of(piece, layer, area, *this), false));
        }
    }
    draw_added_terrain(target, corner, terrain, world, atlas);
    return shown;
}

void Painter::paint_added_terrain(Surface& target, Pixel corner) const {
    const Mask first = first_terrain_near(target.rect().moved(corner), world.level().terrain, world.paint());
    draw_added_terrain(target, corner, {first, world.terrain(), world.paint()}, world, atlas);
}

void Painter::paint_whole_terrain(Surface& target, Pixel corner) const {
    const Level& level = world.level();
    const Rect area = target.rect().moved(corner);
    for (std::size_t layer = 0; layer < level.layers.size(); ++layer) {
        if (level.layers[layer].visible && level.layers[layer].role == Role::terrain)
            paint_figures(*this, target, corner, figures_in(world, layer, area), false);
    }
    Mask everything(area.grown(terrain_look_reach_px));
    everything.fill(everything.area(), true);
    draw_added_terrain(target, corner, {level.terrain, everything, world.paint()}, world, atlas);
}

Rect picture_area(const Piece& piece, const Level& level) {
    Rect area = piece.shape.area();
    for (const PieceTile& tile : piece.tiles)
        area = enclosing(area, level.tile_kinds[tile.kind].box.moved(tile.corner(level)));
    return area;
}

}  // namespace rubble
