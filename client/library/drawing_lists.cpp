#include "client/library/handle.h"
#include "client/scene/figures.h"
#include "common/core/polygon.h"
#include "common/world/blocks.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

static_assert(sizeof(RubblePoint) == sizeof(Vec2) && sizeof(RubbleColor) == sizeof(Color));
static_assert(RUBBLE_TERRAIN == static_cast<int>(Role::terrain) &&
              RUBBLE_SOLID == static_cast<int>(Role::solid) &&
              RUBBLE_BREAKABLE == static_cast<int>(Role::breakable));

RubbleFigure c_figure(const Figure& figure) {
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
            .color = c_color(figure.color)};
}

RubbleLayer c_layer(const Layer& layer) {
    return {layer.name.c_str(), static_cast<int32_t>(layer.role), layer.visible, c_point(parallax_of(layer))};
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

BodyShape shape_of(BodyId id, const Source& source) {
    const Level& level = source.world().level();
    if (id >= 1 && id <= level.seesaws.size()) return level.seesaws[id - 1].shape;
    const auto prop = std::ranges::find(source.view().props, id, &PropView::id);
    if (prop == source.view().props.end()) throw InputError("there is no body {}", id);
    if (prop->definition >= 0) return level.props[prop->definition].shape;
    return {.parts = {box_polygon(to_vec(prop->size) * -0.5F, to_vec(prop->size))}};
}

}  // namespace
}  // namespace rubble

using namespace rubble;

int32_t rubble_get_picture(RubbleClient* client, int32_t index, RubblePicture* out, size_t size) {
    return with_client(client, [&](RubbleClient& self) {
        const std::vector<Picture>& pictures = match_of(self).world().level().pictures;
        self.picture = decode_picture(pictures[checked_index(index, pictures.size(), "picture")]);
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
                          checked_area(area));
    });
}

int32_t rubble_get_body_figures(RubbleClient* client, uint32_t id, RubbleFigure* out, size_t capacity,
                                size_t size) {
    return copy_figures(client, {out, capacity, size}, [&](const RubbleClient& self) {
        BodyShape shape = shape_of(id, *self.source);
        if (!shape.figures.empty()) return shape.figures;
        for (const Polygon& part : shape.parts) shape.figures.push_back({.outline = part});
        return shape.figures;
    });
}

int32_t rubble_get_debris(RubbleClient* client, RubbleFigure* out, size_t capacity, size_t size) {
    return copy_figures(client, {out, capacity, size}, [](const RubbleClient& self) {
        const Source& source = *self.source;
        std::vector<Figure> figures;
        for (const BurstView& burst : source.view().bursts) {
            for (const BlockView& block : burst.blocks) {
                figures.push_back(block_figure(source.world().level(),
                                               debris_of(self.debris_by_kind, burst.tile_kind), burst, block,
                                               source.time() - burst.born));
            }
        }
        return figures;
    });
}

int32_t rubble_get_changes(RubbleClient* client, RubbleRect* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, std::mem_fn(&RubbleClient::changes), c_rect);
}

int32_t rubble_read_ground(RubbleClient* client, const RubbleRect* area, uint8_t* out, size_t capacity) {
    return with_client(client, [&](const RubbleClient& self) {
        const World& world = match_of(self).world();
        const Rect rect = checked_area(area);
        const std::size_t pixels = static_cast<std::size_t>(rect.width) * rect.height;
        if (capacity < pixels)
            throw InputError("the area has {} pixels, but the output holds {}", pixels, capacity);
        uint8_t* next = &required(out, "the output");
        for (int y = rect.y; y < rect.bottom(); ++y) {
            for (int x = rect.x; x < rect.right(); ++x) {
                *next++ = (world.terrain().at({x, y}) ? RUBBLE_GROUND_TERRAIN : 0) |
                          (world.level().terrain.at({x, y}) ? RUBBLE_GROUND_ORIGINAL : 0) |
                          (world.blocked().at({x, y}) ? RUBBLE_GROUND_BLOCKED : 0);
            }
        }
        return 0;
    });
}
