#include "client/render/shapes.h"

#include "client/present/icons.h"

namespace rubble {
namespace {

constexpr std::size_t max_kept_icons = 64;

}  // namespace

void ShapePainter::draw_picture(const Pen& pen, const DisplayShape& shape, const World& world) {
    Figure figure{.sprite = shape.sprite,
                  .box_corner = shape.box.corner,
                  .box_size = shape.box.size,
                  .color = shape.color};
    if (shape.sprite.picture < first_icon) return atlas_.draw(pen, world, figure);
    if (icons_.size() > max_kept_icons) icons_.clear();
    const int width_px = std::max(round_to_int(shape.box.size.x), 1);
    Surface& icon = icons_[{shape.sprite.picture, width_px}];
    if (icon.pixels.empty()) {
        const float share = static_cast<float>(width_px) / static_cast<float>(shape.sprite.source.width);
        icon = paint_icon(shape.sprite.picture, share).value_or(Surface(1, 1));
    }
    figure.sprite->source = icon.rect();
    figure.box_corner = to_vec(rounded(shape.box.corner));
    figure.box_size = icon.size();
    draw_sprite(pen, icon, figure);
}

void ShapePainter::draw(Surface& target, std::span<const DisplayShape> shapes, const World& world,
                        Font& font) {
    const Pen pen(target);
    for (const DisplayShape& shape : shapes) {
        const Box& box = shape.box;
        switch (shape.kind) {
            case DisplayShape::Kind::box:
                if (shape.color.alpha > 0) pen.box(box.corner, box.size, shape.radius, shape.color);
                if (shape.rim.alpha > 0)
                    pen.border(box.corner, box.size, shape.radius, shape.rim_width, shape.rim);
                break;
            case DisplayShape::Kind::text:
                font.draw(pen, box.centre(), shape.text,
                          {shape.text_size, shape.color, Align::centre, box.size.x + 2 * shape.text_size,
                           shape.rim, shape.rim_width});
                break;
            case DisplayShape::Kind::picture: draw_picture(pen, shape, world); break;
        }
    }
}

}  // namespace rubble
