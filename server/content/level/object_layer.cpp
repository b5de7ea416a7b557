#include "server/content/level/object_layer.h"

#include <algorithm>

#include "common/core/png.h"
#include "common/core/text.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "server/content/level/bodies.h"
#include "server/content/level/ground_masks.h"
#include "server/content/level/layer_roles.h"
#include "server/content/level/object_steps.h"
#include "server/content/level/overrides.h"
#include "server/content/level/zones.h"

namespace rubble {
namespace {

constexpr Color default_terrain_color{122, 92, 58, 255};
constexpr Color default_solid_color{92, 98, 112, 255};
constexpr Color default_platform_color{170, 122, 65, 255};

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

/// Maps made for other games mark crates and enemies with points.
bool ensure_shape(LevelDraft& draft, ObjectClass kind, MapObject& object) {
    if (has_shape_for(kind, object)) return true;
    const bool may_be_a_cell =
        kind == ObjectClass::crate || kind == ObjectClass::enemy || kind == ObjectClass::anchor;
    if (may_be_a_cell && object.points.empty()) {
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

Color ground_color(Role role, const MapObject& object) {
    const Color fixed = role == Role::platform ? default_platform_color : default_solid_color;
    return object.properties.color("color").value_or(role == Role::terrain ? default_terrain_color : fixed);
}

Polygon world_outline(const MapObject& object) {
    Polygon outline = to_world(object.frame(), object.outline());
    LevelDraft::checked_bounds(outline, object.origin());
    return outline;
}

Pixel centre_of(const MapObject& object) {
    return rounded(object.frame().to_world(extent_of(std::array{object.outline()}).centre()));
}

void add_spawn(Level& level, const MapObject& object) {
    require_room(level.spawns.size(), max_spawns, "spawns", object.origin());
    LevelDraft::checked_bounds({to_vec(centre_of(object))}, object.origin());
    level.spawns.push_back({centre_of(object), object.properties.whole("team", 0, max_teams, 0)});
}

void add_zone(Level& level, Decor decor, const MapObject& object, const Attributes& properties) {
    require_room(level.zones.size(), max_zones, "zones", object.origin());
    level.zones.push_back(zone_of(decor, object.name, world_outline(object), properties));
}

/// What the scenario's [classes] makes of the object's name, or else of its class.
std::optional<std::string> declared_class(LevelDraft& draft, const MapObject& object) {
    for (const std::string& key : {lower_case(trimmed(object.name)), object.class_name}) {
        if (key.empty() || !draft.classes.has(key)) continue;
        draft.classes_used.insert(key);
        return lower_case(trimmed(draft.classes.text(key)));
    }
    return std::nullopt;
}

bool has_stock_color(const Figure& figure) {
    const Color color{figure.color.red, figure.color.green, figure.color.blue, 255};
    return !figure.sprite && (color == default_solid_color || color == default_platform_color);
}

/// The cells of the map's grid that hold the art of its ground.
Mask cells_of_ground_art(const Level& level) {
    const Pixel size{level.tile_width, level.tile_height};
    const auto cell_at = [&](Pixel p) { return Pixel{floor_div(p.x, size.x), floor_div(p.y, size.y)}; };
    const Rect area = level.solid.area();
    const Pixel first = cell_at({area.x, area.y});
    Mask art({first.x, first.y, area.width / size.x + 2, area.height / size.y + 2});
    for (const Layer& layer : level.layers) {
        if (!layer.visible || layer.role != Role::decoration || layer.parallax != Vec2{1, 1}) continue;
        std::vector<Pixel> colliding;
        std::size_t tiles = 0;
        for_each_tile(level, layer, [&](std::uint32_t /*cell*/, Pixel corner) {
            const Rect box{corner.x, corner.y, size.x, size.y};
            ++tiles;
            if (level.solid.any(box) || level.platforms.any(box))
                colliding.push_back(cell_at(corner + Pixel{size.x / 2, size.y / 2}));
        });
        if (2 * colliding.size() <= tiles) continue;
        for (const Pixel cell : colliding) art.set(cell, true);
    }
    return art;
}

}  // namespace

void uncover_art(Level& level) {
    const auto is_fixed = [](const Layer& layer) {
        return layer.role == Role::solid || layer.role == Role::platform;
    };
    const auto has_plain_shapes = [&](const Layer& layer) {
        return is_fixed(layer) && std::ranges::any_of(layer.figures, has_stock_color);
    };
    if (std::ranges::none_of(level.layers, has_plain_shapes)) return;
    const Mask art = cells_of_ground_art(level);
    const auto is_traced = [&](const Figure& figure) {
        if (!has_stock_color(figure)) return false;
        const Polygon outline =
            to_world({figure.origin, Rotation::of_degrees(figure.angle_deg)}, figure.outline);
        Vec2 middle;
        for (const Vec2 corner : outline)
            middle = middle + corner * (1.0F / static_cast<float>(outline.size()));
        // Corners are drawn by hand and may overshoot, so each is tried a quarter of the way in.
        return std::ranges::all_of(outline, [&](Vec2 corner) {
            const Pixel inside = pixel_at(corner + (middle - corner) * 0.25F);
            return art.at({floor_div(inside.x, level.tile_width), floor_div(inside.y, level.tile_height)});
        });
    };
    for (Layer& layer : level.layers) {
        if (is_fixed(layer)) std::erase_if(layer.figures, is_traced);
    }
}

ObjectLayer::ObjectLayer(LevelDraft& draft, Layer style, Attributes properties, ObjectLayerOptions options)
    : draft_(draft), style_(std::move(style)), properties_(std::move(properties)), options_(options) {
    if (style_.kind != LayerKind::generated)
        layers_[style_.role] = draft_.add_layer(style_, properties_.origin);
}

void ObjectLayer::add(MapObject object) {
    Level& level = draft_.level;
    require_room(level.object_count++, max_objects, "objects", object.origin());
    count_towards(draft_.points, std::ssize(object.points), max_level_points, "points in its shapes",
                  object.origin());
    object.position = object.position + to_vec(style_.offset);
    level.objects.push_back(listed_object(draft_, object, style_.name));
    // A scenario's own objects are in a generated layer, and have Rubble's classes already.
    if (const auto declared =
            style_.kind == LayerKind::generated ? std::nullopt : declared_class(draft_, object)) {
        object.class_name = *declared;
        if (level.objects.back().class_name.empty()) level.objects.back().class_name = *declared;
    }
    const auto next_prop = static_cast<std::uint32_t>(level.props.size());
    place(std::move(object));
    if (level.props.size() > next_prop) level.objects.back().prop = next_prop;
}

void ObjectLayer::place(MapObject object) {
    if (const std::optional<ObjectClass> kind = object_class(object.class_name))
        return add_classed(*kind, std::move(object));
    const std::vector<EntityKind>& kinds = draft_.level.kinds;
    const auto kind = std::ranges::find(kinds, object.class_name, &EntityKind::name);
    if (kind == kinds.end()) {
        const std::optional<LayerUse> named = role_named(object.class_name);
        const Decor decor = named ? decor_of(*named) : style_.decor;
        const bool is_medium =
            makes_zones(decor) && !object.outline().empty() && !names_a_start(object.class_name);
        return is_medium ? add_medium(decor, object) : add_foreign(std::move(object));
    }
    const MaterialId material = material_of(object);
    add_entity(draft_, static_cast<std::uint32_t>(kind - kinds.begin()), std::move(object), material);
}

void ObjectLayer::add_classed(ObjectClass kind, MapObject object) {
    if (!ensure_shape(draft_, kind, object)) return;
    const auto body = [&] { return body_of(draft_, object, material_of(object)); };
    switch (kind) {
        case ObjectClass::terrain: return add_ground(Role::terrain, object);
        case ObjectClass::solid: return add_ground(Role::solid, object);
        case ObjectClass::platform: return add_ground(Role::platform, object);
        case ObjectClass::breakable: return add_breakable(object);
        case ObjectClass::seesaw: return add_seesaw(draft_, body(), object.properties);
        case ObjectClass::crate: return add_prop(draft_, PropClass::crate, body(), object.properties);
        case ObjectClass::enemy: return add_prop(draft_, PropClass::enemy, body(), object.properties);
        case ObjectClass::spawn: return add_spawn(draft_.level, object);
        case ObjectClass::zone: return add_zone(draft_.level, style_.decor, object, object.properties);
        case ObjectClass::joint: return request_joint(draft_, object);
        case ObjectClass::anchor:
            require_room(draft_.level.anchors.size(), max_anchors, "anchors", object.origin());
            return draft_.level.anchors.push_back(world_outline(object));
    }
}

void ObjectLayer::add_medium(Decor decor, const MapObject& object) {
    Attributes properties = properties_;
    properties.overlay(object.properties);
    add_zone(draft_.level, decor, object, properties);
    const bool needs_drawing = style_.visible && object.visible && !object.tile && !options_.is_over_art;
    draft_.level.zones.back().drawn = properties.flag("draw", needs_drawing);
    if (object.tile) show(Role::decoration, object, white);
}

bool ObjectLayer::is_drawn(Role role, const MapObject& object) const {
    const bool is_plain = !object.tile && !object.properties.color("color") && role != Role::terrain;
    return object.visible && !(is_plain && options_.is_over_art);
}

Role ObjectLayer::adopted_role(const MapObject& object) const {
    std::optional<bool> collides = object.properties.collision_flag();
    if (!collides && object.tile) collides = object.tile->collision_flag();
    if (options_.stays_decoration || collides == false || object.class_name == "decoration" ||
        names_a_start(object.class_name))
        return Role::decoration;
    return style_.role == Role::decoration && collides == true ? Role::solid : style_.role;
}

void ObjectLayer::add_foreign(MapObject object) {
    const Role role = adopted_role(object);
    // Another program's class gives its own meaning to names such as `color`.
    if (!object.class_name.empty()) object.properties = object.properties.only("material");
    if (role == Role::decoration || object.outline().empty()) return add_inert(object, role);
    if (role == Role::breakable) return add_breakable(object);
    add_ground(role, object);
}

/// What does not collide, or not yet: a line may turn out to be a seesaw's path.
void ObjectLayer::add_inert(const MapObject& object, Role role) {
    const Polygon line = object.points.empty() ? object.line() : object.points;
    const bool is_start = line.empty() && (names_a_start(object.class_name) || names_a_start(object.name));
    if (is_start && draft_.starts.size() < max_spawns && within_reach(centre_of(object)))
        draft_.starts.push_back({centre_of(object)});
    LevelDraft::IdleObject idle{object.origin(), object.class_name, style_.name};
    if (object.tile) {
        show(Role::decoration, object, white);
    } else if (!line.empty()) {
        const bool is_ground = role != Role::decoration && role != Role::breakable && line.size() > 1;
        draft_.lines.push_back({object.id, lower_case(trimmed(object.name)), to_world(object.frame(), line),
                                object.shape == ObjectShape::polygon, std::move(idle),
                                is_ground ? std::optional(line_ground(role, object)) : std::nullopt});
    } else if (!is_start) {
        draft_.idle_objects.push_back(std::move(idle));
    }
}

MaterialId ObjectLayer::material_of(const MapObject& object) {
    return draft_.material_of(
        {&object.properties, &properties_, object.tile ? object.tile->tileset_properties.get() : nullptr});
}

MaterialId ObjectLayer::ground_material_of(const MapObject& object) {
    return draft_.ground_material_of(
        {&object.properties, &properties_, object.tile ? object.tile->tileset_properties.get() : nullptr});
}

std::size_t ObjectLayer::index_for(Role role) {
    if (!layers_.contains(role)) {
        Layer layer = style_;
        layer.kind = LayerKind::generated;
        layer.role = role;
        if (role != Role::decoration) {
            layer.parallax = {1, 1};
            layer.decor = Decor::plain;
        }
        layers_[role] = draft_.add_layer(std::move(layer), properties_.origin);
    }
    return layers_[role];
}

void ObjectLayer::show(Role role, const MapObject& object, Color fill) {
    if (!is_drawn(role, object)) return;
    count_towards(draft_.figures, 1, max_level_figures, "pictures and shapes placed", object.origin());
    LevelDraft::checked_bounds(to_world(object.frame(), object.outline()), object.origin());
    Figure figure = object.figure(fill);
    figure.animation = animation_of(draft_, object.tile, object.origin());
    layer_for(role).figures.push_back(std::move(figure));
}

LevelDraft::LineGround ObjectLayer::line_ground(Role role, const MapObject& object) {
    return {role, ground_material_of(object), object.figure(ground_color(role, object)).color,
            is_drawn(role, object) ? std::optional(index_for(role)) : std::nullopt};
}

void ObjectLayer::add_ground(Role role, const MapObject& object) {
    if (const Polygon line = object.line(); !line.empty())
        return draft_.add_line_collider(to_world(object.frame(), line), line_ground(role, object),
                                        object.origin());
    const MaterialId material = ground_material_of(object);
    if (role == Role::terrain && object.tile) {
        draft_.add_collider(role, object.figure(white), material, object.origin());
    } else {
        for (Polygon& outline : object.collision()) {
            draft_.add_collider(
                role,
                {.origin = object.position, .angle_deg = object.rotation_deg, .outline = std::move(outline)},
                material, object.origin());
        }
    }
    show(role, object, ground_color(role, object));
}

std::uint32_t ObjectLayer::breakable_kind(const MapObject& object) {
    const Color color = object.properties.color("color").value_or(default_brick_color);
    BreakableKind kind{object.tile ? object.tile : brick_tile(draft_, color, object.origin()), object.flips};
    const std::vector<Override> own =
        combined(read_overrides(properties_, "debris"), read_overrides(object.properties, "debris"));
    kind.use = {Role::breakable, combined(kind.tile->debris_overrides(), own), ground_material_of(object)};
    draft_.spend_raster_steps(std::ssize(kinds_), object.origin());
    for (const BreakableKind& known : kinds_) {
        if (known.tile == kind.tile && known.flips == kind.flips && known.use == kind.use) return known.cell;
    }
    const Figure figure{.sprite = Sprite{kind.tile->sprite.picture, kind.tile->sprite.source, kind.flips},
                        .box_size = to_vec({draft_.level.tile_width, draft_.level.tile_height})};
    kind.cell = add_tile_kind(draft_, *kind.tile, figure, kind.use, object.origin());
    return kinds_.emplace_back(std::move(kind)).cell;
}

void ObjectLayer::add_breakable(const MapObject& object) {
    const std::uint32_t kind = breakable_kind(object);
    layer_for(Role::breakable).offset = {};
    const Polygon line = to_world(object.frame(), object.line());
    if (line.empty()) add_breakable_cells(world_outline(object), kind, object.origin());
    for (const Polygon& strip : strips_along(line)) add_breakable_cells(strip, kind, object.origin());
}

void ObjectLayer::add_breakable_cells(const Polygon& outline, std::uint32_t kind, const Origin& place) {
    const Rect rect = LevelDraft::checked_bounds(outline, place);
    draft_.extend(rect, place);
    draft_.spend_raster_steps(2 * polygon_steps(outline, rect), place);
    Mask covered(rect);
    covered.fill_polygon(outline);
    const int width = draft_.level.tile_width;
    const int height = draft_.level.tile_height;
    draft_.spend_raster_steps(4 * std::int64_t{rect.width / width} * (rect.height / height), place);
    for (int row = floor_div(rect.y, height); row * height < rect.bottom(); ++row) {
        for (int column = floor_div(rect.x, width); column * width < rect.right(); ++column) {
            if (!covered.any({column * width, row * height, width, height})) continue;
            require_room(breakable_cells_.size(), max_level_cells / 4, "cells under breakable objects",
                         place);
            breakable_cells_.emplace_back(Pixel{column, row}, kind);
        }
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
