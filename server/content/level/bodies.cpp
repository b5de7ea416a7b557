#include "server/content/level/bodies.h"

#include <algorithm>

#include "common/core/polygon.h"
#include "common/core/text.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "server/content/level/convex_parts.h"
#include "server/content/level/overrides.h"
#include "server/content/level/tile_layers.h"

namespace rubble {
namespace {

BodyShape shape_about(LevelDraft& draft, BodySource& body, Vec2 centre, const Origin& place) {
    BodyShape shape{.figures = std::move(body.figures)};
    count_towards(draft.figures, std::ssize(shape.figures), max_level_figures, "pictures and shapes placed",
                  place);
    for (Figure& figure : shape.figures) figure.origin = figure.origin - centre;
    for (Polygon& outline : body.outlines) {
        LevelDraft::checked_bounds(outline, place);
        if (outline.size() > max_body_corners) {
            place.fail("a moving body's polygon may have {} corners, and this has {}; simplify it",
                       max_body_corners, outline.size());
        }
        draft.spend_raster_steps(std::ssize(outline) * std::ssize(outline) * 16, place);
        auto parts = convex_parts(to_world({Vec2{} - centre}, std::move(outline)));
        if (!parts) place.fail("its polygon crosses itself; untangle it");
        count_towards(draft.parts, std::ssize(*parts), max_level_parts, "convex parts in its bodies", place);
        shape.parts.insert(shape.parts.end(), parts->begin(), parts->end());
    }
    if (shape.parts.empty()) {
        place.fail(
            "it is too thin, or too small for its distance from its pivot; make it at least 1 px thick");
    }
    if (shape.parts.size() > max_body_parts) {
        place.fail("its shape takes more than {} convex parts; simplify it", max_body_parts);
    }
    return shape;
}

Vec2 in_world(const BodySource& body, Vec2 local) {
    return body.position + Rotation::of_degrees(body.rotation_deg).apply(local);
}

PropDefinition& place_prop(LevelDraft& draft, BodySource body, const Origin& place) {
    require_room(draft.level.props.size(), max_props, "crates, enemies and other entities", place);
    draft.prop_origins[draft.level.props.size()] = place;
    PropDefinition prop{.name = body.name,
                        .centre = in_world(body, extent_of(body.outlines).centre()),
                        .angle_deg = body.rotation_deg,
                        .material = body.material};
    prop.shape = centred_shape(draft, std::move(body), place);
    return draft.level.props.emplace_back(std::move(prop));
}

LevelDraft::Line& find_line(LevelDraft& draft, const LevelDraft::PathRequest& request) {
    LevelDraft::Line* found = nullptr;
    const std::string name = lower_case(request.line);
    const std::optional<double> id = parse_number(name);
    for (LevelDraft::Line& line : draft.lines) {
        if (line.id != id && line.name != name) continue;
        if (found != nullptr)
            request.origin.fail("several lines are named {}; rename one", in_quotes(request.line));
        found = &line;
    }
    if (found == nullptr) {
        request.origin.fail("its path {} is not the name or id of a polyline or polygon without a class",
                            in_quotes(request.line));
    }
    return *found;
}

}  // namespace

float read_weight(const Attributes& properties) {
    return properties.real("weight", {0.01, 1'000}, 1);
}

BodySource body_of(LevelDraft& draft, const MapObject& object, MaterialId material) {
    BodySource body{object.name, object.position, object.rotation_deg, object.collision(), {}, material};
    const std::optional<Color> color = object.properties.color("color");
    if (object.tile || color) {
        Figure& figure = body.figures.emplace_back(object.figure(color.value_or(white)));
        figure.origin = {};
        figure.angle_deg = 0;
        figure.animation = animation_of(draft, object.tile, object.origin());
    }
    return body;
}

BodyShape centred_shape(LevelDraft& draft, BodySource body, const Origin& place) {
    return shape_about(draft, body, extent_of(body.outlines).centre(), place);
}

void add_seesaw(LevelDraft& draft, BodySource body, const Attributes& properties) {
    const Origin& place = properties.origin;
    require_room(draft.level.seesaws.size(), max_seesaws, "seesaws", place);
    const Vec2 pivot = extent_of(body.outlines).centre() +
                       Vec2{properties.coordinate("pivot_x", 0), properties.coordinate("pivot_y", 0)};
    SeesawDefinition seesaw{
        .name = body.name, .pivot = in_world(body, pivot), .angle_deg = body.rotation_deg};
    seesaw.mode = static_cast<SeesawMode>(
        properties.choice("mode", std::array<std::string_view, 2>{"kinematic", "rigid"}, 0));
    seesaw.shape = shape_about(draft, body, pivot, place);
    seesaw.travel_px_per_s = static_cast<float>(properties.number("speed", 0, 1'000, seesaw.travel_px_per_s));
    seesaw.weight = read_weight(properties);
    seesaw.overrides = read_overrides(properties, "seesaw");
    seesaw.hits_ground = properties.flag("hits_ground", false);
    seesaw.material = body.material;
    // Tiled writes an object property that points at nothing as 0.
    if (const std::string_view path = trimmed(properties.text("path", "")); !path.empty() && path != "0") {
        if (seesaw.mode == SeesawMode::rigid)
            place.fail("a rigid seesaw cannot travel; remove its path or its mode");
        draft.path_requests.push_back(
            {draft.level.seesaws.size(), std::string(path), properties.origin_of("path")});
    }
    draft.level.seesaws.push_back(std::move(seesaw));
}

void add_prop(LevelDraft& draft, PropClass kind, BodySource body, const Attributes& properties) {
    PropDefinition& prop = place_prop(draft, std::move(body), properties.origin);
    const Material& material = draft.level.material(prop.material);
    prop.kind = kind;
    prop.weight = read_weight(properties);
    prop.friction = properties.real("friction", friction_range, material.friction.value_or(prop.friction));
    if (kind == PropClass::enemy)
        prop.health =
            properties.whole("health", 1, 1'000'000, material.health > 0 ? material.health : prop.health);
}

void add_entity(LevelDraft& draft, std::uint32_t kind_index, MapObject object, MaterialId material) {
    const EntityKind& kind = draft.level.kinds[kind_index];
    // The others are the game's own: a flag's `color` may well be "red".
    object.properties = object.properties.only("material");
    BodySource body = body_of(draft, object, material != 0 ? material : kind.material);
    if (object.outline().empty()) {
        body.outlines = kind.shape.parts;
        body.figures = kind.shape.figures;
    } else if (body.figures.empty() && !kind.shape.figures.empty()) {
        const Figure& look = kind.shape.figures.front();
        const auto [low, high] = extent_of(body.outlines);
        body.figures.push_back(look.sprite
                                   ? Figure{.sprite = look.sprite, .box_corner = low, .box_size = high - low}
                                   : Figure{.outline = object.outline(), .color = look.color});
    }
    PropDefinition& prop = place_prop(draft, std::move(body), object.origin());
    prop.user_kind = kind_index;
    prop.weight = kind.weight;
    prop.friction = draft.level.material(material).friction.value_or(kind.friction);
}

std::vector<PlacedBody> placed_bodies(const Level& level) {
    std::vector<PlacedBody> bodies;
    const auto add = [&](PlacedBody body, Vec2 centre, float angle_deg, const BodyShape& shape) {
        for (const Polygon& part : shape.parts) {
            body.parts.push_back(to_world({centre, Rotation::of_degrees(angle_deg)}, part));
            body.bounds = enclosing(body.bounds, bounds_of(body.parts.back()));
        }
        bodies.push_back(std::move(body));
    };
    for (std::uint32_t index = 0; const SeesawDefinition& seesaw : level.seesaws)
        add({JointHolder::seesaw, index++}, seesaw.pivot, seesaw.angle_deg, seesaw.shape);
    for (std::uint32_t index = 0; const PropDefinition& prop : level.props)
        add({JointHolder::prop, index++}, prop.centre, prop.angle_deg, prop.shape);
    return bodies;
}

void attach_paths(LevelDraft& draft) {
    for (const LevelDraft::PathRequest& request : draft.path_requests) {
        LevelDraft::Line& line = find_line(draft, request);
        line.is_path = true;
        SeesawDefinition& seesaw = draft.level.seesaws[request.seesaw];
        seesaw.path_loops = line.closed;
        for (std::size_t i = 1; i < line.points.size(); ++i) {
            if (line.points[i] != line.points[i - 1])
                seesaw.path.push_back(seesaw.pivot + (line.points[i] - line.points[0]));
        }
        LevelDraft::checked_bounds(seesaw.path, request.origin);
    }
}

}  // namespace rubble
