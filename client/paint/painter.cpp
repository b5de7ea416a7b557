#include "client/paint/painter.h"

#include <map>
#include <tuple>
#include <utility>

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

void paint_uncarved_layers(const Painter& painter, Surface& target, Pixel corner, bool textured) {
    const Level& level = painter.world.level();
    for (std::size_t layer = 0; layer < level.layers.size(); ++layer) {
        if (level.layers[layer].visible && level.layers[layer].role == Role::terrain)
            paint_figures(painter, target, corner,
                          figures_in(painter.world, layer, target.rect().moved(corner)), textured);
    }
}

/// Paints the pictures of settled ground as they are asked for, a small square at a time.
class SourceCache {
public:
    SourceCache(const Painter& painter, bool textured) : painter_(painter), textured_(textured) {}

    SourcePictures pictures() {
        return {[this](Pixel at, bool is_crumb) {
                    return ink_at({-1, textured_ && !is_crumb ? 1 : 0}, at);
                },
                [this](std::uint16_t layer, std::uint32_t kind, Pixel at) {
                    const Rect box = painter_.world.level().tile_kinds[kind].box;
                    return ink_at({layer, kind}, {std::max(box.x, std::min(at.x, box.right() - 1)),
                                                  std::max(box.y, std::min(at.y, box.bottom() - 1))});
                }};
    }

private:
    static constexpr int side_px = 32;
    /// A layer and a tile kind, or -1 for the terrain layers and whether they are textured.
    using Subject = std::pair<int, std::uint32_t>;
    using Key = std::tuple<Subject, int, int>;

    Ink ink_at(Subject subject, Pixel at) {
        const Pixel corner{floor_div(at.x, side_px) * side_px, floor_div(at.y, side_px) * side_px};
        const Key key{subject, corner.x, corner.y};
        if (last_ == squares_.end() || last_->first != key) last_ = squares_.find(key);
        if (last_ == squares_.end()) last_ = squares_.emplace(key, painted(subject, corner)).first;
        return last_->second.row(at.y - corner.y)[at.x - corner.x];
    }

    Surface painted(Subject subject, Pixel corner) const {
        Surface square(side_px, side_px);
        if (subject.first < 0) {
            paint_uncarved_layers(painter_, square, corner, subject.second != 0);
            return square;
        }
        const Level& level = painter_.world.level();
        const TileAddress address{static_cast<std::uint16_t>(subject.first), {}};
        paint_figures(painter_, square, corner + level.layers[address.layer].offset,
                      {tile_figure(level, address, level.tile_kinds[subject.second], 0, 0)}, false);
        return square;
    }

    const Painter& painter_;
    bool textured_;
    std::map<Key, Surface> squares_;
    std::map<Key, Surface>::iterator last_ = squares_.end();
};

void paint_additions(const Painter& painter, Surface& target, Pixel corner, const TerrainState& terrain) {
    const bool is_weathered = painter.style == PaintStyle::weathered;
    SourceCache sources(painter, is_weathered);
    draw_added_terrain(target, corner, terrain, painter.world, painter.atlas, sources.pictures(),
                       is_weathered);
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
        return paint_terrain_layer(
            *this, target, corner, layer,
            terrain_under(target, corner, world.level(), world.terrain(), world.paint()),
            settings.terrain.collapse ? BackWall::hills : BackWall::everywhere);
    }
    return paint_figures(*this, target, corner,
                         figures_in(world, layer, target.rect().moved(corner), time_ticks),
                         style == PaintStyle::weathered && role != Role::decoration);
}

Period Painter::paint_piece(Surface& target, Pixel corner, const Piece& piece) const {
    const Level& level = world.level();
    const Rect area = target.rect().moved(corner);
    const TerrainState terrain = terrain_under(target, corner, level, piece.terrain, piece.paint);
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
    paint_additions(*this, target, corner, terrain);
    return shown;
}

void Painter::paint_added_terrain(Surface& target, Pixel corner) const {
    paint_additions(*this, target, corner,
                    terrain_under(target, corner, world.level(), world.terrain(), world.paint()));
}

void Painter::paint_whole_terrain(Surface& target, Pixel corner) const {
    paint_uncarved_layers(*this, target, corner, false);
    Mask everything(target.rect().moved(corner).grown(terrain_look_reach_px));
    everything.fill(everything.area(), true);
    SourceCache sources(*this, false);
    draw_added_terrain(target, corner,
                       terrain_under(target, corner, world.level(), everything, world.paint()), world, atlas,
                       sources.pictures(), false);
}

Rect picture_area(const Piece& piece, const Level& level) {
    Rect area = piece.shape.area();
    for (const PieceTile& tile : piece.tiles)
        area = enclosing(area, level.tile_kinds[tile.kind].box.moved(tile.corner(level)));
    return area;
}

}  // namespace rubble
