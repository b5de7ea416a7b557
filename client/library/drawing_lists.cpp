#include <map>

#include "client/library/handle.h"
#include "client/present/icons.h"
#include "client/scene/figures.h"
#include "common/core/polygon.h"
#include "common/world/entity_lookup.h"
#include "common/world/limits.h"
#include "common/world/obstacle.h"

namespace rubble {
namespace {

static_assert(sizeof(RubblePoint) == sizeof(Vec2) && sizeof(RubbleColor) == sizeof(Color));
static_assert(RUBBLE_TERRAIN == static_cast<int>(Role::terrain) &&
              RUBBLE_SOLID == static_cast<int>(Role::solid) &&
              RUBBLE_BREAKABLE == static_cast<int>(Role::breakable) &&
              RUBBLE_PLATFORM == static_cast<int>(Role::platform));

RubbleFigure c_figure(const LayerFigure& figure) {
    const Sprite sprite = figure.sprite.value_or(Sprite{});
    return {.outline = figure.sprite ? nullptr : reinterpret_cast<const RubblePoint*>(figure.outline.data()),
            .outline_count = figure.sprite ? 0 : static_cast<int32_t>(figure.outline.size()),
            .picture = figure.sprite ? static_cast<int32_t>(sprite.picture) : -1,
            .source = c_rect(sprite.source),
            .flips = (sprite.flips.horizontal ? RUBBLE_FLIP_HORIZONTAL : 0) |
                     (sprite.flips.vertical ? RUBBLE_FLIP_VERTICAL : 0) |
                     (sprite.flips.diagonal ? RUBBLE_FLIP_DIAGONAL : 0),
            .origin = c_point(figure.origin),
            .angle_degrees = figure.angle_deg,
            .box_corner = c_point(figure.box_corner),
            .box_size = c_point(figure.box_size),
            .color = c_color(figure.color),
            .damage = figure.damage,
            .animated = figure.shown != Period{}};
}

RubbleLayer c_layer(const Layer& layer) {
    return {layer.name.c_str(), static_cast<int32_t>(layer.role), layer.visible, c_point(parallax_of(layer)),
            layer.decor == Decor::foreground};
}

/// The client keeps the figures, since the caller's outlines point into them.
template <typename Make>
int32_t copy_figures(RubbleClient* client, ListOut out, Make make) {
    return copy_list(
        client, out, [&](RubbleClient& self) { return std::span(self.figures = make(self)); }, c_figure);
}

Rect checked_area(const RubbleRect* area) {
    const auto [x, y, width, height] = required(area, "the area");
    constexpr int most = 10 * max_coordinate_px;
    if (std::min(x, y) < -most || std::min(width, height) < 0 || std::max({x, y, width, height}) > most) {
        throw InputError("an area's size may not be negative, and no part of it may pass {}", most);
    }
    return {x, y, width, height};
}

std::size_t checked_index(int32_t index, std::size_t count, std::string_view name) {
    if (static_cast<std::size_t>(index) >= count) throw InputError("there is no {} {}", name, index);
    return index;
}

std::size_t checked_pixel_count(Rect area, std::size_t capacity) {
    const std::uint64_t pixels = std::uint64_t{1} * area.width * area.height;
    if (capacity < pixels)
        throw InputError("the area has {} pixels, but the output holds {}", pixels, capacity);
    return static_cast<std::size_t>(pixels);
}

Painter painter_for(const RubbleClient& client) {
    const Source& source = match_of(client);
    return {source.setup().settings, source.world(), client.art->atlas, source.time()};
}

/// Its rows of pixels, with equal ones that follow each other joined.
std::vector<Polygon> outlines_of(const Piece& piece) {
    std::vector<Rect> boxes;
    std::map<std::pair<int, int>, std::size_t> latest;
    piece.shape.for_each_run([&](Rect run) {
        const auto [entry, is_new] = latest.try_emplace({run.x, run.width});
        if (!is_new && boxes[entry->second].bottom() == run.y) {
            ++boxes[entry->second].height;
        } else {
            entry->second = boxes.size();
            boxes.push_back(run);
        }
    });
    std::vector<Polygon> outlines;
    outlines.reserve(boxes.size());
    for (const Rect box : boxes)
        outlines.push_back(
            box_polygon(to_vec(Pixel{box.x, box.y} - piece.origin), to_vec({box.width, box.height})));
    return outlines;
}

/// With no parts where they are not to be drawn.
BodyShape drawn_shape(EntityId id, const Source& source) {
    const World& world = source.world();
    if (id >= 1 && id <= world.level().seesaws.size()) return world.level().seesaws[id - 1].shape;
    if (const auto piece = world.piece(id)) return {.parts = outlines_of(*piece)};
    const auto prop = std::ranges::lower_bound(source.view().props, id, {}, &PropView::id);
    if (prop == source.view().props.end() || prop->id != id) throw InputError("there is no body {}", id);
    if (const auto frame = animated_figure(*prop, source.view(), world, source.time()))
        return {.figures = {*frame}};
    const auto shape = shape_of(*prop, world);
    if (shape == nullptr) return {.parts = plain_box_parts(prop->size)};
    return prop->user_kind == 0 ? *shape : BodyShape{.figures = shape->figures};
}

}  // namespace
}  // namespace rubble

using namespace rubble;

int32_t rubble_get_picture(RubbleClient* client, int32_t index, RubblePicture* out, size_t size) {
    return with_client(client, [&](RubbleClient& self) {
        const World& world = match_of(self).world();
        const std::optional<Surface> icon = paint_icon(static_cast<std::uint32_t>(index));
        self.picture =
            icon ? image_of(*icon)
                 : decode_picture(*world.picture(checked_index(index, world.picture_count(), "picture")));
        const auto* pixels = reinterpret_cast<const RubbleColor*>(self.picture.pixels.data());
        copy_out(RubblePicture{pixels, self.picture.width, self.picture.height}, out, size);
        return 0;
    });
}

int32_t rubble_get_layers(RubbleClient* client, RubbleLayer* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size},
        [](const RubbleClient& self) { return std::span(self.source->world().level().layers); }, c_layer);
}

int32_t rubble_get_layer_figures(RubbleClient* client, int32_t layer, const RubbleRect* area,
                                 RubbleFigure* out, size_t capacity, size_t size) {
    return copy_figures(client, {out, capacity, size}, [&](const RubbleClient& self) {
        const World& world = self.source->world();
        return figures_in(world, checked_index(layer, world.level().layers.size(), "layer"),
                          checked_area(area), self.source->time());
    });
}

int32_t rubble_get_body_figures(RubbleClient* client, uint32_t id, RubbleFigure* out, size_t capacity,
                                size_t size) {
    return copy_figures(client, {out, capacity, size}, [&](const RubbleClient& self) {
        const BodyShape shape = drawn_shape(id, *self.source);
        std::vector<LayerFigure> figures;
        figures.reserve(shape.figures.size());
        for (const Figure& figure : shape.figures)
            figures.push_back(figure_at(self.source->world().level(), figure, self.source->time()));
        if (!figures.empty()) return figures;
        for (const Polygon& part : shape.parts) figures.push_back({{.outline = part}});
        return figures;
    });
}

int32_t rubble_get_debris(RubbleClient* client, RubbleFigure* out, size_t capacity, size_t size) {
    return copy_figures(client, {out, capacity, size}, [](const RubbleClient& self) {
        std::vector<LayerFigure> figures;
        self.art->debris.for_each_figure(self.source->view(), painter_for(self),
                                         [&](Figure figure) { figures.push_back({std::move(figure)}); });
        return figures;
    });
}

int32_t rubble_get_sprites(RubbleClient* client, RubbleFigure* out, size_t capacity, size_t size) {
    return copy_figures(client, {out, capacity, size}, [](const RubbleClient& self) {
        const Sprites& sprites = self.art->sprites;
        const View& view = self.source->view();
        const double time = self.source->time();
        std::vector<LayerFigure> figures;
        const auto add = [&](const std::optional<Figure>& figure) {
            if (figure) figures.push_back({*figure});
        };
        for_each_character(view, [&](const CharacterView& character) {
            add(sprites.character(character, view, time));
            add(sprites.held_weapon(character, time));
        });
        for (const ProjectileView& projectile : view.projectiles) add(sprites.shot(projectile, time));
        return figures;
    });
}

int32_t rubble_paint(RubbleClient* client, uint32_t id, const RubbleRect* area, RubbleColor* out,
                     size_t capacity) {
    return with_client(client, [&](const RubbleClient& self) {
        const Painter painter = painter_for(self);
        const Rect rect = checked_area(area);
        RubbleColor* const first = &required(out, "the output");
        const auto piece = painter.world.piece(id);
        if (id != 0 && !piece) throw InputError("there is no piece {}", id);
        if (checked_pixel_count(rect, capacity) == 0) return 0;
        Surface surface(rect.width, rect.height);
        const Pixel corner{rect.x, rect.y};
        const Period shown =
            piece ? painter.paint_piece(surface, corner + piece->origin, *piece)
                  : self.art->scenery.paint(surface, corner, painter, Scenery::Layers::without_parallax);
        std::ranges::transform(image_of(surface).pixels, first, c_color);
        return shown == Period{} ? 0 : 1;
    });
}

int32_t rubble_get_changes(RubbleClient* client, RubbleRect* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, std::mem_fn(&RubbleClient::changes), c_rect);
}

int32_t rubble_read_ground(RubbleClient* client, const RubbleRect* area, uint8_t* out, size_t capacity) {
    return with_client(client, [&](const RubbleClient& self) {
        const World& world = match_of(self).world();
        const Rect rect = checked_area(area);
        checked_pixel_count(rect, capacity);
        uint8_t* next = &required(out, "the output");
        for (int y = rect.y; y < rect.bottom(); ++y) {
            for (int x = rect.x; x < rect.right(); ++x) {
                *next++ = (world.terrain().at({x, y}) ? RUBBLE_GROUND_TERRAIN : 0) |
                          (world.level().terrain.at({x, y}) ? RUBBLE_GROUND_ORIGINAL : 0) |
                          (world.blocked().at({x, y}) ? RUBBLE_GROUND_BLOCKED : 0) |
                          (world.level().platforms.at({x, y}) ? RUBBLE_GROUND_PLATFORM : 0);
            }
        }
        return 0;
    });
}
