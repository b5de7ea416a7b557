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

/// Points of a figure's picture, flipped and stretched with it.
Polygon as_shown(Polygon points, const Figure& figure) {
    const auto& [picture, source, flips] = *figure.sprite;
    const Vec2 natural =
        to_vec(flips.diagonal ? Pixel{source.height, source.width} : Pixel{source.width, source.height});
    for (Vec2& point : points) {
        if (flips.diagonal) std::swap(point.x, point.y);
        if (flips.horizontal) point.x = natural.x - point.x;
        if (flips.vertical) point.y = natural.y - point.y;
        point = figure.box_corner +
                scaled_by(point, {figure.box_size.x / natural.x, figure.box_size.y / natural.y});
    }
    return points;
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

std::optional<bool> SourceTile::collision_flag() const {
    const std::optional<bool> own = properties.collision_flag();
    return own ? own : tileset_properties->collision_flag();
}

std::vector<Polygon> SourceTile::outlines(const Figure& figure) const {
    if (collision.empty() && collision_lines.empty())
        return {box_polygon(figure.box_corner, figure.box_size)};
    std::vector<Polygon> shapes;
    shapes.reserve(collision.size());
    for (const Polygon& outline : collision) shapes.push_back(as_shown(outline, figure));
    for (const Polygon& line : collision_lines) {
        for (Polygon& strip : strips_along(as_shown(line, figure))) shapes.push_back(std::move(strip));
    }
    return shapes;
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
    if (!line().empty()) return {};
    if (shape == ObjectShape::polygon) return points.size() < 3 ? Polygon{} : points;
    if (size.x <= 0 || size.y <= 0) return {};
    const float shorter = std::min(size.x, size.y);
    if (shape == ObjectShape::ellipse) return rounded_box(size, size * 0.5F);
    if (shape == ObjectShape::capsule) return rounded_box(size, {shorter / 2, shorter / 2});
    return shape == ObjectShape::rectangle ? box_polygon({}, size) : Polygon{};
}

Polygon MapObject::line() const {
    if (tile || shape == ObjectShape::point || shape == ObjectShape::text) return {};
    if (shape == ObjectShape::polyline) return points.size() < 2 ? Polygon{} : points;
    if (shape == ObjectShape::polygon) {
        const auto [low, high] = extent_of({&points, 1});
        const bool is_flat = points.size() == 2 || low.x == high.x || low.y == high.y;
        return is_flat && low != high ? points : Polygon{};
    }
    const bool is_flat = std::min(size.x, size.y) < 0.5F && std::max(size.x, size.y) >= 1;
    return is_flat ? Polygon{{}, size} : Polygon{};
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

std::vector<Polygon> strips_along(const Polygon& line) {
    constexpr float thickness_px = 2;
    std::vector<Polygon> strips;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Vec2 from = line[i - 1];
        const Vec2 to = line[i];
        if (from == to) continue;
        const bool is_steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
        const Vec2 near = is_steep ? Vec2{-thickness_px / 2, 0} : Vec2{};
        const Vec2 far = is_steep ? Vec2{thickness_px / 2, 0} : Vec2{0, thickness_px};
        strips.push_back({from + near, to + near, to + far, from + far});
    }
    return strips;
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
