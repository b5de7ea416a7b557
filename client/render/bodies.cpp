#include <cmath>

#include "client/paint/palette.h"
#include "client/render/passes.h"
#include "client/scene/figures.h"
#include "client/scene/sprites.h"
#include "common/core/polygon.h"
#include "common/world/entity_lookup.h"
#include "common/world/obstacle.h"

namespace rubble {
namespace {

constexpr Color wood_color = rgb(0xC98F4E);
constexpr Color iron_color = rgb(0x7C879C);
constexpr int tallest_trestle_px = 140;

Rect extent_of(const std::vector<Polygon>& parts) {
    Rect extent;
    for (const Polygon& part : parts) extent = enclosing(extent, bounds_of(part));
    return extent;
}

bool is_one_box(const std::vector<Polygon>& parts) {
    const Rect extent = extent_of(parts);
    return parts.size() == 1 && signed_area(parts[0]) > 0.85 * extent.width * extent.height;
}

void draw_parts(const Pen& pen, const std::vector<Polygon>& parts, Color color) {
    for (const Polygon& part : parts) pen.outline(part, 1.8F, darker(color, 0.8F));
    for (const Polygon& part : parts) pen.polygon(part, color);
}

void draw_plank(const Pen& pen, const std::vector<Polygon>& parts) {
    draw_parts(pen, parts, wood_color);
    if (!is_one_box(parts)) return;
    const Rect box = extent_of(parts);
    const Vec2 corner = to_vec({box.x, box.y});
    const Vec2 size = to_vec({box.width, box.height});
    pen.polygon(box_polygon(corner, {size.x, size.y * 0.22F}), lighter(wood_color, 0.3F));
    pen.polygon(box_polygon(corner + Vec2{0, size.y * 0.75F}, {size.x, size.y / 4}),
                darker(wood_color, 0.25F));
    const float cap = std::min(12.0F, size.x / 8);
    for (const float x : {0.0F, size.x - cap}) {
        pen.polygon(box_polygon(corner + Vec2{x, 0}, {cap, size.y}), rgb(0xD8483A));
        pen.disc(corner + Vec2{x + cap / 2, size.y / 2}, std::min(1.4F, size.y / 4), accent_color);
    }
}

void draw_rail(const Pen& world, const SeesawDefinition& seesaw) {
    Vec2 from = seesaw.pivot;
    for (std::size_t i = 0; i < seesaw.path.size() + (seesaw.path_loops ? 1 : 0); ++i) {
        const Vec2 to = i < seesaw.path.size() ? seesaw.path[i] : seesaw.pivot;
        world.line(from, to, 2, darker(iron_color));
        for (const Vec2 end : {from, to}) world.disc(end, 3, darker(iron_color));
        from = to;
    }
}

/// It reaches down to the ground, if that is near.
void draw_trestle(const Pen& world, Vec2 top, const Mask& blocked) {
    const Pixel pivot = rounded(top);
    int drop_px = 0;
    while (drop_px <= tallest_trestle_px && !blocked.at(pivot + Pixel{0, drop_px})) ++drop_px;
    const float height = drop_px > tallest_trestle_px ? 18 : static_cast<float>(drop_px);
    const float spread = 6 + height / 4;
    const Pen pen = world.at(top);
    for (const auto& [width, color] : {std::pair{5.0F, outline_color}, {3.2F, iron_color}}) {
        pen.outline({{0, 0}, {spread, height - 1}, {-spread, height - 1}}, width, color);
    }
}

void draw_crate(const Pen& pen, const std::vector<Polygon>& parts) {
    draw_parts(pen, parts, wood_color);
    if (!is_one_box(parts)) return;
    const Rect box = extent_of(parts);
    const float rim = static_cast<float>(std::min(box.width, box.height)) / 7;
    const Polygon panel = box_polygon(to_vec({box.x, box.y}) + Vec2{rim, rim},
                                      to_vec({box.width, box.height}) - Vec2{rim, rim} * 2);
    pen.polygon(panel, darker(wood_color, 0.28F));
    pen.outline(panel, 0.8F, darker(wood_color, 0.6F));
    pen.line(panel[0], panel[2], rim, wood_color);
    pen.line(panel[1], panel[3], rim, lighter(wood_color, 0.12F));
}

void draw_enemy(const Pen& pen, const std::vector<Polygon>& parts) {
    draw_parts(pen, parts, rgb(0xB8405E));
    const Rect box = extent_of(parts);
    const Pen face = pen.at({}, 0, static_cast<float>(std::min(box.width, box.height)) / 20);
    face.box({-5.5F, 3}, {11, 4}, 1.6F, outline_color);
    for (const float side : {-1.0F, 1.0F}) {
        face.disc({side * 4, -2}, 2.9F, white);
        face.disc({side * 3.5F, -1.6F}, 1.3F, outline_color);
        face.line({side * 7, -6}, {side * 1.4F, -3.8F}, 1.7F, outline_color);
        face.polygon({{side * 4.2F, 3}, {side * 1.4F, 3}, {side * 2.8F, 6}}, white);
    }
}

void draw_art(const Pen& pen, const BodyShape& shape, const Scene& scene, Atlas& atlas) {
    for (const Figure& figure : shape.figures)
        atlas.draw(pen, scene.world, figure_at(scene.world.level(), figure, scene.time));
}

}  // namespace

void draw_seesaws(const Pen& world, const Scene& scene, Atlas& atlas) {
    const std::vector<SeesawDefinition>& seesaws = scene.world.level().seesaws;
    for (std::size_t i = 0; i < std::min(seesaws.size(), scene.view.seesaws.size()); ++i) {
        const BodyShape& shape = seesaws[i].shape;
        const Pose pose = scene.view.seesaws[i].pose;
        const Pen pen = world.at(pose.position(), pose.degrees());
        draw_rail(world, seesaws[i]);
        if (shape.figures.empty()) {
            if (seesaws[i].path.empty()) draw_trestle(world, seesaws[i].pivot, scene.world.blocked());
            draw_plank(pen, shape.parts);
        }
        draw_art(pen, shape, scene, atlas);
        pen.disc({}, 4.4F, outline_color);
        pen.disc({}, 3.4F, lighter(iron_color));
        pen.line({-1.6F, 0}, {1.6F, 0}, 1, outline_color);
    }
}

void draw_props(const Pen& world, const Scene& scene, Atlas& atlas, bool in_front) {
    for (const PropView& prop : scene.view.props) {
        if (is_in_front(prop, scene.world.level()) != in_front) continue;
        const Pen pen = world.at(prop.pose.position(), prop.pose.degrees());
        if (const std::optional<Figure> frame = animated_figure(prop, scene.view, scene.world, scene.time)) {
            atlas.draw(pen, scene.world, *frame);
            continue;
        }
        const auto shape = shape_of(prop, scene.world);
        const auto draw_plain = prop.kind == PropClass::enemy ? draw_enemy : draw_crate;
        if (shape == nullptr) {
            draw_plain(pen, plain_box_parts(prop.size));
            continue;
        }
        if (shape->figures.empty() && prop.user_kind == 0) draw_plain(pen, shape->parts);
        draw_art(pen, *shape, scene, atlas);
    }
}

}  // namespace rubble
