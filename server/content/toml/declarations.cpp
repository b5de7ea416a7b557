#include "server/content/toml/declarations.h"

#include <algorithm>
#include <set>

#include "server/content/level/bodies.h"
#include "server/content/level/object_classes.h"

namespace rubble {
namespace {

std::vector<TomlMember> headings_in(const ScenarioFile& file, const std::string& section,
                                    std::string_view group) {
    if (group.empty()) return file.members(section);
    for (const auto& [key, node] : file.members(section)) {
        if (lower_case(trimmed(key)) == group) return members_of(*node, origin_of(*node, file.values.origin));
    }
    return {};
}

Material read_material(const Declaration& declared, SourceFiles& source, Pictures& pictures) {
    const Attributes& keys = declared.keys;
    keys.allow_only(
        std::to_array<std::string_view>({"health", "hardness", "friction", "bounce", "density", "texture",
                                         "color", "edge", "edge_size", "strength", "loose"}));
    Material material{.name = declared.name,
                      .health = keys.whole("health", 0, static_cast<int>(health_range.high), 0),
                      .hardness = keys.real("hardness", hardness_range, 1),
                      .density = keys.real("density", density_range, 1)};
    if (keys.has("friction")) material.friction = keys.real("friction", friction_range, 0);
    if (keys.has("bounce")) material.bounce = keys.real("bounce", bounce_range, 0);
    if (keys.has("texture")) material.texture = declared.read_image(source, pictures, "texture");
    material.color = keys.color("color");
    material.edge = keys.color("edge");
    material.edge_px = keys.whole("edge_size", 0, max_edge_px, material.edge ? 5 : 0);
    if (keys.has("strength")) material.strength = keys.real("strength", strength_range, 0);
    material.is_loose = keys.flag("loose", false);
    return material;
}

/// A kind looks and collides as an object that has its keys would.
BodyShape shape_of_kind(const Declaration& declared, EntityKind& kind, SourceFiles& source,
                        LevelDraft& draft) {
    const Attributes& keys = declared.keys;
    MapObject object{.size = to_vec({draft.level.tile_width, draft.level.tile_height}), .properties = keys};
    std::optional<Sprite> sprite;
    if (keys.has("image")) {
        sprite = declared.read_image(source, draft.pictures);
        object.size = to_vec({sprite->source.width, sprite->source.height});
    }
    constexpr NumberRange side_range{1, max_tile_side_px};
    kind.size = object.size = {keys.real("width", side_range, object.size.x),
                               keys.real("height", side_range, object.size.y)};
    if (keys.flag("ellipse", false)) object.shape = ObjectShape::ellipse;
    BodySource body = body_of(draft, object, kind.material);
    if (sprite) {
        body.figures = {{.sprite = sprite, .box_size = object.size}};
    } else if (body.figures.empty() && kind.body != KindBody::none) {
        constexpr Color plain_grey{150, 150, 160, 255};
        body.figures = {object.figure(plain_grey)};
    }
    return centred_shape(draft, std::move(body), keys.origin);
}

EntityKind read_kind(const Declaration& declared, SourceFiles& source, LevelDraft& draft) {
    const Attributes& keys = declared.keys;
    keys.allow_only(
        std::to_array<std::string_view>({"body", "image", "color", "width", "height", "ellipse", "weight",
                                         "friction", "material", "front", "health", "upright"}));
    if (object_class(declared.name))
        keys.origin.fail("{} is one of Rubble's own classes; choose another name", in_quotes(declared.name));
    constexpr std::array<std::string_view, 4> bodies{"none", "static", "kinematic", "dynamic"};
    EntityKind kind{.name = declared.name,
                    .body = static_cast<KindBody>(keys.choice("body", bodies, 0)),
                    .weight = read_weight(keys),
                    .material = declared_material(draft.level, keys)};
    kind.friction = keys.real("friction", friction_range,
                              draft.level.material(kind.material).friction.value_or(kind.friction));
    kind.health = keys.whole("health", 0, 1'000'000, 0);
    kind.is_upright = keys.flag("upright", false);
    kind.is_in_front = keys.flag("front", false);
    kind.shape = shape_of_kind(declared, kind, source, draft);
    return kind;
}

}  // namespace

Sprite Declaration::read_image(SourceFiles& source, Pictures& pictures, std::string_view key) const {
    const std::filesystem::path file = source.resolve(image_document, keys, key);
    return keys.origin_of(key).blame([&] { return pictures.add_file(source, file); });
}

FrameGrid Declaration::read_frame_grid(SourceFiles& source, Pictures& pictures) const {
    const Sprite picture = read_image(source, pictures);
    const Rect whole = picture.source;
    const int width = keys.whole("width", 1, whole.width, whole.width);
    const int height = keys.whole("height", 1, whole.height, whole.height);
    return {{picture.picture, {0, 0, width, height}},
            whole.width / width,
            whole.width / width * (whole.height / height)};
}

std::vector<Declaration> declarations(const ScenarioFiles& files, const std::string& section,
                                      std::string_view group, std::span<const std::string_view> list_keys) {
    const std::string heading = group.empty() ? section : fmt::format("{}.{}", section, group);
    std::vector<Declaration> merged;
    for (const auto& file : files.all()) {
        Attributes names_in_file;
        names_in_file.origin = file->values.origin;
        for (const auto& [written, node] : headings_in(*file, section, group)) {
            const std::string name = lower_case(trimmed(written));
            const Origin place =
                origin_of(*node, file->values.origin,
                          fmt::format("[{}.{}]", heading, printable(cut_to(written, max_name_bytes))));
            if (name.empty() || name.size() > max_name_bytes)
                place.fail("its name must have 1 to {} bytes", max_name_bytes);
            names_in_file.add(name, "", place.line);
            const Attributes keys = attributes_of(*node, place, 0, list_keys);
            const auto known = std::ranges::find(merged, name, &Declaration::name);
            Declaration& declared = known != merged.end() ? *known : merged.emplace_back(Declaration{name});
            declared.written_name = trimmed(written);
            declared.keys.origin = place;
            declared.keys.overlay(keys);
            if (keys.has("image") || keys.has("texture") || keys.has("file"))
                declared.image_document = file->path;
            for (const std::string_view key : list_keys) {
                if (keys.has(key)) declared.lists[key] = member_of(*node, key, place);
            }
        }
    }
    return merged;
}

std::vector<std::string> keys_with_lists(const ScenarioFiles& files, const std::string& section,
                                         std::string_view group) {
    std::set<std::string> keys;
    for (const auto& file : files.all()) {
        for (const auto& [heading, node] : headings_in(*file, section, group)) {
            if (!node->is_table()) continue;
            for (const auto& [key, value] : *node->as_table()) {
                if (value.is_array()) keys.insert(lower_case(trimmed(key.str())));
            }
        }
    }
    return {keys.begin(), keys.end()};
}

void declare_classes(const ScenarioFiles& files, LevelDraft& draft) {
    draft.classes = files.table("classes");
    std::vector<std::string_view> names = class_names_in(draft.level);
    names.emplace_back("decoration");
    for (const Attributes::Entry& entry : draft.classes.entries()) draft.classes.choice(entry.key, names);
}

void declare_materials_and_kinds(const ScenarioFiles& files, SourceFiles& source, LevelDraft& draft) {
    for (const Declaration& declared : declarations(files, "materials"))
        put_by_name(draft.level.materials, read_material(declared, source, draft.pictures), max_materials,
                    "materials", declared.keys.origin);
    for (const Declaration& declared : declarations(files, "kinds"))
        put_by_name(draft.level.kinds, read_kind(declared, source, draft), max_entity_kinds, "kinds",
                    declared.keys.origin);
}

}  // namespace rubble
