#include "server/content/level/object_layer.h"

#include <algorithm>

#include "common/core/png.h"
#include "common/core/text.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "server/content/level/bodies.h"
#include "server/content/level/brick.h"
#include "server/content/level/layer_roles.h"
#include "server/content/level/overrides.h"
#include "server/content/level/tile_layers.h"

namespace rubble {
namespace {

constexpr Color default_terrain_color{122, 92, 58, 255};
constexpr Color default_solid_color{92, 98, 112, 255};

std::shared_ptr<const SourceTile> brick_tile(LevelDraft& draft, Color color, const Origin& place) {
    auto& tile = draft.bricks[{color.red, color.green, color.blue, color.alpha}];
    if (!tile) {
        // Larger cells stretch it, since encoding their full size would take seconds.
        constexpr int largest_side_px = 256;
        const int width = std::min(draft.level.tile_width, largest_side_px);
        const int height = std::min(draft.level.tile_height, largest_side_px);
        constexpr int steps_per_encoded_pixel = 32;
        draft.spend_raster_steps(std::int64_t{width} * height * steps_per_encoded_pixel, place);
        tile = std::make_shared<SourceTile>(SourceTile{place.blame(
            [&] { return draft.pictures.add(encode_png(brick_picture(width, height, color))); })});
    }
    return tile;
}

/// Maps made for other games mark crates and enemies with points, and draw solids as bare lines.
bool ensure_area(LevelDraft& draft, ObjectClass kind, MapObject& object) {
    if (!object.outline().empty()) return true;
    if ((kind == ObjectClass::crate || kind == ObjectClass::enemy) && object.points.empty()) {
        object.shape = ObjectShape::rectangle;
        object.size = to_vec({draft.level.tile_width, draft.level.tile_height});
        object.position = object.frame().to_world(object.size * -0.5F);
        return true;
    }
    add_warning(
        draft.warnings, object.origin(),
        fmt::format("this {} is left out, as it has no area; draw it as a rectangle or a closed polygon",
                    object.class_name));
    return false;
}

}  // namespace

std::vector<std::string_view> properties_of(ObjectClass kind) {
    std::vector<std::string_view> keys;
    switch (kind) {
        case ObjectClass::terrain:
        case ObjectClass::solid: return {"color"};
        case ObjectClass::crate: return {"color", "weight", "friction"};
        case ObjectClass::enemy: return {"color", "weight", "friction", "health"};
        case ObjectClass::spawn: return {"team"};
        case ObjectClass::zone: return {};
        case ObjectClass::breakable: keys = overridable_keys("debris"); break;
        case ObjectClass::seesaw:
            keys = overridable_keys("seesaw");
            keys.insert(keys.end(), {"mode", "pivot_x", "pivot_y", "path", "speed", "weight"});
    }
    keys.emplace_back("color");
    return keys;
}

ObjectLayer::ObjectLayer(LevelDraft& draft, Layer style, Attributes properties)
    : draft_(draft), style_(std::move(style)), properties_(std::move(properties)) {
    if (style_.kind != LayerKind::generated)
        layers_[style_.role] = draft_.add_layer(style_, properties_.origin);
}

void ObjectLayer::add(MapObject object) {
    require_room(draft_.level.object_count++, max_objects, "objects", object.origin());
    count_towards(draft_.points, std::ssize(object.points), max_level_points, "points in its shapes",
                  object.origin());
    object.position = object.position + to_vec(style_.offset);
    const bool is_plain_area = object.class_name.empty() && !object.outline().empty();
    if (is_plain_area) object.class_name = role_names[static_cast<std::size_t>(style_.role)];
    const auto* const name = std::ranges::find(object_class_names, object.class_name);
    if (name == object_class_names.end()) {
        if (object.tile) {
            show(Role::decoration, object, white);
        } else if (!object.points.empty()) {
            draft_.lines.push_back({object.id, lower_case(trimmed(object.name)),
                                    to_world(object.frame(), object.points),
                                    object.shape == ObjectShape::polygon});
        }
        return;
    }
    const auto kind = static_cast<ObjectClass>(name - object_class_names.begin());
    if (kind != ObjectClass::spawn && !ensure_area(draft_, kind, object)) return;
    switch (kind) {
        case ObjectClass::terrain: return add_ground(Role::terrain, object);
        case ObjectClass::solid: return add_ground(Role::solid, object);
        case ObjectClass::breakable: return add_breakable(object);
        case ObjectClass::seesaw: return add_seesaw(draft_, body_of(object), object.properties);
        case ObjectClass::crate:
            return add_prop(draft_, PropClass::crate, body_of(object), object.properties);
        case ObjectClass::enemy:
            return add_prop(draft_, PropClass::enemy, body_of(object), object.properties);
        case ObjectClass::spawn:
        case ObjectClass::zone: return add_marker(kind, object);
    }
}

Layer& ObjectLayer::layer_for(Role role) {
    if (!layers_.contains(role)) {
        Layer layer = style_;
        layer.kind = LayerKind::generated;
        layer.role = role;
        if (role != Role::decoration) layer.parallax = {1, 1};
        layers_[role] = draft_.add_layer(std::move(layer), properties_.origin);
    }
    return draft_.level.layers[layers_[role]];
}

void ObjectLayer::show(Role role, const MapObject& object, Color fill) {
    if (!object.visible) return;
    count_towards(draft_.figures, 1, max_level_figures, "pictures and shapes placed", object.origin());
    LevelDraft::checked_bounds(to_world(object.frame(), object.outline()), object.origin());
    layer_for(role).figures.push_back(object.figure(fill));
}

void ObjectLayer::add_ground(Role role, const MapObject& object) {
    if (role == Role::terrain && object.tile) {
        draft_.add_collider(role, object.figure(white), object.origin());
    } else {
        for (Polygon& outline : object.collision()) {
            draft_.add_collider(
                role,
                {.origin = object.position, .angle_deg = object.rotation_deg, .outline = std::move(outline)},
                object.origin());
        }
    }
    show(role, object,
         object.properties.color("color").value_or(role == Role::terrain ? default_terrain_color
                                                                         : default_solid_color));
}

std::uint32_t ObjectLayer::breakable_kind(const MapObject& object) {
    const Color color = object.properties.color("color").value_or(default_brick_color);
    BreakableKind kind{
        object.tile ? object.tile : brick_tile(draft_, color, object.origin()), object.flips,
        combined(read_overrides(properties_, "debris"), read_overrides(object.properties, "debris"))};
    kind.overrides = combined(kind.tile->debris_overrides(), kind.overrides);
    draft_.spend_raster_steps(std::ssize(kinds_), object.origin());
    for (const BreakableKind& known : kinds_) {
        if (known.tile == kind.tile && known.flips == kind.flips && known.overrides == kind.overrides)
            return known.cell;
    }
    const Figure figure{.sprite = Sprite{kind.tile->sprite.picture, kind.tile->sprite.source, kind.flips},
                        .box_size = to_vec({draft_.level.tile_width, draft_.level.tile_height})};
    kind.cell = add_tile_kind(draft_, *kind.tile, figure, Role::breakable, kind.overrides, object.origin());
    return kinds_.emplace_back(std::move(kind)).cell;
}

void ObjectLayer::add_breakable(const MapObject& object) {
    const Polygon outline = to_world(object.frame(), object.outline());
    const Rect rect = LevelDraft::checked_bounds(outline, object.origin());
    draft_.extend(rect, object.origin());
    draft_.spend_raster_steps(2 * polygon_steps(outline, rect), object.origin());
    Mask covered(rect);
    covered.fill_polygon(outline);
    const std::uint32_t kind = breakable_kind(object);
    const int width = draft_.level.tile_width;
    const int height = draft_.level.tile_height;
    draft_.spend_raster_steps(4 * std::int64_t{rect.width / width} * (rect.height / height), object.origin());
    layer_for(Role::breakable).offset = {};
    for (int row = floor_div(rect.y, height); row * height < rect.bottom(); ++row) {
        for (int column = floor_div(rect.x, width); column * width < rect.right(); ++column) {
            if (!covered.any({column * width, row * height, width, height})) continue;
            require_room(breakable_cells_.size(), max_level_cells / 4, "cells under breakable objects",
                         object.origin());
            breakable_cells_.emplace_back(Pixel{column, row}, kind);
        }
    }
}

void ObjectLayer::add_marker(ObjectClass kind, const MapObject& object) {
    Level& level = draft_.level;
    if (kind == ObjectClass::zone) {
        require_room(level.zones.size(), max_zones, "zones", object.origin());
        level.zones.push_back({object.name, to_world(object.frame(), object.outline())});
        LevelDraft::checked_bounds(level.zones.back().outline, object.origin());
    } else {
        require_room(level.spawns.size(), max_spawns, "spawns", object.origin());
        const Vec2 centre = object.frame().to_world(extent_of(std::array{object.outline()}).centre());
        LevelDraft::checked_bounds({centre}, object.origin());
        level.spawns.push_back({rounded(centre), object.properties.whole("team", 0, max_teams, 0)});
    }
}

void ObjectLayer::finish(bool lower_in_front) {
    for (const auto& [role, index] : layers_) {
        std::vector<Figure>& figures = draft_.level.layers[index].figures;
        if (lower_in_front)
            std::ranges::stable_sort(figures, {}, [](const Figure& figure) { return figure.origin.y; });
    }
    if (breakable_cells_.empty()) return;
    Layer& layer = layer_for(Role::breakable);
    for (const auto& [cell, kind] : breakable_cells_)
        layer.grid = enclosing(layer.grid, {cell.x, cell.y, 1, 1});
    const std::int64_t cells = std::int64_t{layer.grid.width} * layer.grid.height;
    count_towards(draft_.cells, cells, max_level_cells, "cells", properties_.origin);
    layer.cells.resize(cells);
    for (const auto& [cell, kind] : breakable_cells_) layer.cells[layer.cell_index(cell)] = kind;
    add_cell_colliders(draft_, layers_[Role::breakable], properties_.origin);
}

}  // namespace rubble
