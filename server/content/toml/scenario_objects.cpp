#include "server/content/toml/scenario_objects.h"

#include "server/content/level/object_layer.h"
#include "server/content/level/overrides.h"

namespace rubble {
namespace {

void check_object_keys(const Attributes& entry, std::optional<ObjectClass> kind) {
    std::vector<std::string_view> keys{"class",   "type",     "name",     "x",       "y",
                                       "width",   "height",   "rotation", "visible", "ellipse",
                                       "polygon", "polyline", "image"};
    if (kind) {
        for (const std::string_view key : properties_of(*kind))
            keys.insert(keys.end(), {key, short_key(key)});
    }
    entry.allow_only(keys);
    if (entry.has("polygon") + entry.has("polyline") + entry.has("image") + entry.flag("ellipse", false) >
        1) {
        entry.origin.fail("an object has one shape: keep one of polygon, polyline, ellipse and image");
    }
}

MapObject read_scenario_object(const Attributes& entry, const std::filesystem::path& path, SourceFiles& files,
                               Pictures& pictures) {
    MapObject object;
    const std::string_view class_key = entry.has("type") && !entry.has("class") ? "type" : "class";
    // Without a class, a line can be a seesaw's path and a picture is decoration.
    const bool needs_class =
        !entry.has("polyline") && !entry.has("image") && !(entry.has("polygon") && entry.has("name"));
    std::optional<ObjectClass> kind;
    if (entry.has(class_key)) kind = static_cast<ObjectClass>(entry.choice(class_key, object_class_names));
    check_object_keys(entry, kind);
    if (!kind && needs_class) entry.origin.fail("\"class\" is missing");
    if (kind) object.class_name = object_class_names[static_cast<std::size_t>(*kind)];

    object.properties = entry;
    object.read_placement(entry);
    object.visible = entry.flag("visible", true);
    if (entry.flag("ellipse", false)) object.shape = ObjectShape::ellipse;
    if (entry.has("polygon")) object.read_points(ObjectShape::polygon, entry.text("polygon"));
    if (entry.has("polyline")) object.read_points(ObjectShape::polyline, entry.text("polyline"));
    if (entry.has("image")) {
        const std::filesystem::path file = files.resolve(path, entry, "image");
        const Sprite sprite = entry.origin_of("image").blame([&] { return pictures.add_file(files, file); });
        object.tile = std::make_shared<SourceTile>(SourceTile{.sprite = sprite, .anchor = {0, 0}});
    }
    if (kind && kind != ObjectClass::spawn && object.outline().empty()) {
        entry.origin.fail("this {} needs an area: give it a width and a height, or a polygon",
                          object.class_name);
    }
    return object;
}

}  // namespace

void add_scenario_objects(const toml::array& entries, const std::filesystem::path& path, SourceFiles& files,
                          LevelDraft& draft) {
    Attributes none;
    none.origin = Origin::of(path.string());
    ObjectLayer layer(draft, {.name = "objects", .kind = LayerKind::generated}, none);
    for (const toml::node& table : entries) {
        layer.add(read_scenario_object(attributes_of(table, origin_of(table, none.origin, "[[object]]")),
                                       path, files, draft.pictures));
    }
    layer.finish(false);
}

}  // namespace rubble
