#include "server/content/level/map_object.h"

#include <cmath>

#include "common/core/polygon.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "server/content/level/overrides.h"

namespace rubble {
namespace {

Vec2 scaled_by(Vec2 v, Vec2 factors) {
    return {v.x * factors.x, v.y * factors.y};
}

/// A box whose corners are quarters of an ellipse. No side strays more than about 0.3 px from the curve.
Polygon rounded_box(Vec2 size, Vec2 radius) {
    const int steps = std::clamp(round_to_int(std::sqrt(std::max(radius.x, radius.y))) + 1, 2, 32);
    Polygon outline;
    for (int quarter = 0; quarter < 4; ++quarter) {
        const Vec2 centre{quarter == 0 || quarter == 3 ? size.x - radius.x : radius.x,
                          quarter < 2 ? size.y - radius.y : radius.y};
        for (int step = 0; step <= steps; ++step) {
            const Rotation turn = Rotation::of_degrees(90.0 * quarter + 90.0 * step / steps);
            outline.push_back(centre + scaled_by({turn.cos, turn.sin}, radius));
        }
    }
    return outline;
}

}  // namespace

Figure SourceTile::figure(Vec2 corner, Vec2 size, Flips flips) const {
    const Vec2 natural = to_vec({sprite.source.width, sprite.source.height});
    Vec2 scale{size.x / natural.x, size.y / natural.y};
    if (keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
    Vec2 drawn = keeps_aspect ? scaled_by(natural, scale) : size;
    if (flips.diagonal) {
        corner.y += size.y - size.x;
        std::swap(size.x, size.y);
        std::swap(drawn.x, drawn.y);
    }
    return {.sprite = Sprite{sprite.picture, sprite.source, flips},
            .box_corner = corner + (size - drawn) * 0.5F + scaled_by(offset, scale),
            .box_size = drawn};
}

std::vector<Override> SourceTile::debris_overrides() const {
    return combined(read_overrides(*tileset_properties, "debris"), read_overrides(properties, "debris"));
}

std::vector<Polygon> SourceTile::outlines(const Figure& figure) const {
    if (collision.empty()) return {box_polygon(figure.box_corner, figure.box_size)};
    const Flips flips = figure.sprite->flips;
    std::vector<Polygon> placed = collision;
    for (Polygon& polygon : placed) {
        for (Vec2& corner : polygon) {
            Vec2 natural = to_vec({sprite.source.width, sprite.source.height});
            if (flips.diagonal) {
                std::swap(corner.x, corner.y);
                std::swap(natural.x, natural.y);
            }
            if (flips.horizontal) corner.x = natural.x - corner.x;
            if (flips.vertical) corner.y = natural.y - corner.y;
            corner = figure.box_corner +
                     scaled_by(corner, {figure.box_size.x / natural.x, figure.box_size.y / natural.y});
        }
    }
    return placed;
}

void MapObject::read_placement(const Attributes& attributes) {
    name = std::string(cut_to(attributes.text("name", name), max_label_bytes));
    position = {attributes.coordinate("x", position.x), attributes.coordinate("y", position.y)};
    size.x = static_cast<float>(attributes.number("width", 0, max_coordinate_px, size.x));
    size.y = static_cast<float>(attributes.number("height", 0, max_coordinate_px, size.y));
    rotation_deg = static_cast<float>(wrap_degrees(attributes.number("rotation", -1e6, 1e6, rotation_deg)));
}

void MapObject::read_points(ObjectShape line_shape, std::string_view text) {
    shape = line_shape;
    points.clear();
    while (!(text = trimmed(text)).empty()) {
        const std::size_t comma = std::min(text.find(','), text.size() - 1);
        const std::string_view rest = trimmed(text.substr(comma + 1));
        const std::size_t end = std::min(rest.find_first_of(" \t\r\n"), rest.size());
        const std::optional<double> x = parse_number(text.substr(0, comma));
        const std::optional<double> y = parse_number(rest.substr(0, end));
        if (!x || !y || std::max(std::abs(*x), std::abs(*y)) > max_coordinate_px) {
            origin().fail("point {} must be two numbers within {} of 0", points.size() + 1,
                          max_coordinate_px);
        }
        if (points.size() == max_polygon_points)
            origin().fail("it has more than {} points", max_polygon_points);
        points.push_back({static_cast<float>(*x), static_cast<float>(*y)});
        text = rest.substr(end);
    }
}

Polygon MapObject::outline() const {
    if (tile) {
        const Figure picture = figure(white);
        return box_polygon(picture.box_corner, picture.box_size);
    }
    if (shape == ObjectShape::polygon) return points.size() < 3 ? Polygon{} : points;
    if (size.x <= 0 || size.y <= 0) return {};
    const float shorter = std::min(size.x, size.y);
    if (shape == ObjectShape::ellipse) return rounded_box(size, size * 0.5F);
    if (shape == ObjectShape::capsule) return rounded_box(size, {shorter / 2, shorter / 2});
    return shape == ObjectShape::rectangle ? box_polygon({}, size) : Polygon{};
}

std::vector<Polygon> MapObject::collision() const {
    if (tile) return tile->outlines(figure(white));
    return {outline()};
}

Figure MapObject::figure(Color fill) const {
    Figure shown;
    if (tile) {
        const Rect source = tile->sprite.source;
        const Vec2 box = size.x > 0 && size.y > 0 ? size : to_vec({source.width, source.height});
        shown = tile->figure(Vec2{} - scaled_by(box, tile->anchor), box, flips);
    } else {
        shown = {.outline = outline(), .color = fill};
    }
    shown.origin = position;
    shown.angle_deg = rotation_deg;
    shown.color.alpha = static_cast<std::uint8_t>(round_to_int(shown.color.alpha * opacity));
    return shown;
}

Polygon to_world(const Frame& frame, Polygon local) {
    for (Vec2& corner : local) corner = frame.to_world(corner);
    return local;
}

ShapeExtent extent_of(std::span<const Polygon> polygons) {
    std::optional<ShapeExtent> extent;
    for (const Polygon& polygon : polygons) {
        for (const Vec2 corner : polygon) {
            const ShapeExtent old = extent.value_or(ShapeExtent{corner, corner});
            extent = {{std::min(old.low.x, corner.x), std::min(old.low.y, corner.y)},
                      {std::max(old.high.x, corner.x), std::max(old.high.y, corner.y)}};
        }
    }
    return extent.value_or(ShapeExtent{});
}

}  // namespace rubble
