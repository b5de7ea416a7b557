#include "server/content/level/level_draft.h"

#include <utility>

#include "common/core/polygon.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "server/content/level/bodies.h"
#include "server/content/level/ground_masks.h"
#include "server/content/level/object_layer.h"
#include "server/content/level/object_steps.h"
#include "server/content/level/zones.h"

namespace rubble {
namespace {

/// The pixels that the bodies and the spawns start in.
Rect inhabited_area(const Level& level) {
    Rect area;
    for (const PlacedBody& body : placed_bodies(level)) area = enclosing(area, body.bounds);
    for (const Spawn& spawn : level.spawns) area = enclosing(area, {spawn.centre.x, spawn.centre.y, 1, 1});
    return area;
}

void settle_lines(LevelDraft& draft) {
    attach_paths(draft);
    for (const LevelDraft::Line& line : draft.lines) {
        if (line.is_path) continue;
        if (line.ground) {
            draft.add_line_collider(line.points, *line.ground, line.object.origin);
        } else {
            draft.idle_objects.push_back(line.object);
        }
    }
}

}  // namespace

MaterialId declared_material(const Level& level, const Attributes& properties) {
    const std::string name = lower_case(trimmed(properties.text("material", "")));
    if (name.empty()) return 0;
    std::vector<std::string_view> names;
    for (const Material& material : level.materials) {
        names.emplace_back(material.name);
        if (material.name == name) return static_cast<MaterialId>(names.size());
    }
    const std::string near = suggestion(name, names);
    properties.origin_of("material")
        .fail("unknown material {}{}", in_quotes(properties.text("material")),
              near.empty() ? "; declare it under [materials.NAME] in the scenario" : near);
}

void count_towards(std::int64_t& total, std::int64_t amount, std::int64_t limit, std::string_view what,
                   const Origin& place) {
    total += amount;
    if (total > limit) place.fail("the level has more than {} {}, which is the limit", limit, what);
}

void require_room(std::size_t size, std::size_t limit, std::string_view what, const Origin& place) {
    auto total = static_cast<std::int64_t>(size);
    count_towards(total, 1, static_cast<std::int64_t>(limit), what, place);
}

std::int64_t polygon_steps(const Polygon& polygon, Rect rect) {
    return std::int64_t{rect.height} * (std::ssize(polygon) + rect.width / chunk_side_px);
}

LevelDraft::LevelDraft(Level start, Origin file)
    : level(std::move(start)), origin(std::move(file)), pictures(std::move(level.pictures)) {
    extend(level.terrain.area(), origin);
    for (const TileKind& tile : level.tile_kinds) frames += std::ssize(tile.frames);
}

std::size_t LevelDraft::add_layer(Layer layer, const Origin& place) {
    require_room(level.layers.size(), max_layers, "layers", place);
    count_towards(cells, std::ssize(layer.cells), max_level_cells, "cells", place);
    level.layers.push_back(std::move(layer));
    return level.layers.size() - 1;
}

Rect LevelDraft::checked_bounds(const Polygon& polygon, const Origin& place) {
    for (const Vec2 corner : polygon) {
        if (within_reach(corner)) continue;
        place.fail("it reaches more than {} px from the origin; move it nearer", max_coordinate_px);
    }
    return bounds_of(polygon);
}

void LevelDraft::extend(Rect rect, const Origin& place) {
    reach = enclosing(reach, rect);
    const Rect area = enclosing(level.bounds, reach);
    if (std::max(area.width, area.height) > max_level_side_px ||
        std::int64_t{area.width} * area.height > max_level_pixels) {
        place.fail(
            "the level would be {} x {} px, and the limits are {} a side and {} in all; make it smaller",
            area.width, area.height, max_level_side_px, max_level_pixels);
    }
}

void LevelDraft::add_collider(Role role, Figure figure, MaterialId material, const Origin& place) {
    const Frame frame{figure.origin, Rotation::of_degrees(figure.angle_deg)};
    figure.outline = to_world(
        frame, figure.sprite ? box_polygon(figure.box_corner, figure.box_size) : std::move(figure.outline));
    const Rect rect = checked_bounds(figure.outline, place);
    extend(rect, place);
    count_towards(points, std::ssize(figure.outline), max_level_points, "points in its shapes", place);
    const bool is_sampled = figure.sprite && !is_plain_copy(figure);
    spend_raster_steps(
        is_sampled ? std::int64_t{rect.width} * rect.height : polygon_steps(figure.outline, rect), place);
    colliders.push_back({role, std::move(figure), material});
}

void LevelDraft::add_line_collider(const Polygon& line, const LineGround& ground, const Origin& place) {
    for (const Polygon& strip : strips_along(line)) {
        const Figure figure{.outline = strip, .color = ground.color};
        add_collider(ground.role, figure, ground.material, place);
        if (!ground.layer) continue;
        count_towards(figures, 1, max_level_figures, "pictures and shapes placed", place);
        level.layers[*ground.layer].figures.push_back(figure);
    }
}

MaterialId LevelDraft::material_of(std::initializer_list<const Attributes*> strongest_first) {
    for (const Attributes* properties : strongest_first) {
        if (properties == nullptr || trimmed(properties->text("material", "")).empty()) continue;
        if (!level.materials.empty() && !level.materials[0].name.empty())
            return declared_material(level, *properties);
        if (!std::exchange(has_warned_of_materials, true)) {
            add_warning(
                warnings, properties->origin_of("material"),
                fmt::format(
                    "the unknown material {} is ignored; a scenario can declare it under [materials.NAME]",
                    in_quotes(properties->text("material"))));
        }
    }
    return 0;
}

MaterialId LevelDraft::ground_material_of(std::initializer_list<const Attributes*> strongest_first) {
    const MaterialId named = material_of(strongest_first);
    if (!collapses) return named;
    Material material = level.material(named);
    Origin place = origin;
    for (auto next = std::rbegin(strongest_first); next != std::rend(strongest_first); ++next) {
        const Attributes* properties = *next;
        if (properties == nullptr) continue;
        // Tiled shows 0 for a number that is not set.
        if (properties->has("strength") && parse_number(properties->text("strength")) != 0)
            material.strength = properties->real("strength", strength_range, 0);
        material.is_loose = properties->flag("loose", material.is_loose);
        if (properties->has("strength") || properties->has("loose")) place = properties->origin;
    }
    if (material == level.material(named)) return named;
    const auto index = std::ranges::find(level.materials, material) - level.materials.begin();
    if (index == std::ssize(level.materials)) {
        require_room(level.materials.size(), max_materials,
                     "materials, with one for each strength that its map gives", place);
        level.materials.push_back(std::move(material));
    }
    return static_cast<MaterialId>(index + 1);
}

void LevelDraft::spend_raster_steps(std::int64_t steps, const Origin& place) {
    raster_steps += steps;
    if (raster_steps > max_raster_steps) {
        place.fail(
            "the level's colliding shapes and tiles cover it too many times over; merge or remove some");
    }
}

Level LevelDraft::finish() {
    settle_lines(*this);
    if (level.spawns.empty()) level.spawns = std::move(starts);
    if (bounds_follow_content) {
        extend(inhabited_area(level), origin);
        level.bounds = enclosing(level.bounds, reach);
        if (level.bounds.empty()) level.bounds = {0, 0, level.tile_width, level.tile_height};
    }
    build_masks(*this);
    if (is_map) uncover_art(level);
    settle_layer_zones(*this);
    attach_joints(*this);
    refuse_heaps(*this);
    level.pictures = pictures.take();
    origin.blame([&] { check_level(level); });
    return std::move(level);
}

}  // namespace rubble
