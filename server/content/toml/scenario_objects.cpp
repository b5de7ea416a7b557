#include <algorithm>

#include "server/content/level/object_layer.h"
#include "server/content/level/overrides.h"
#include "server/content/toml/scenario_parts.h"

namespace rubble {
namespace {

constexpr auto placement_keys =
    std::to_array<std::string_view>({"class", "type", "name", "x", "y", "width", "height", "rotation",
                                     "visible", "ellipse", "polygon", "polyline", "image", "properties"});
constexpr std::array<std::string_view, 1> properties_key{"properties"};

/// One of Rubble's classes or of the level's kinds, or "".
std::string read_class_name(const Attributes& entry, const Level& level) {
    const std::string_view key = entry.has("type") && !entry.has("class") ? "type" : "class";
    if (!entry.has(key)) return "";
    const std::vector<std::string_view> names = class_names_in(level);
    return std::string(names[entry.choice(key, names)]);
}

/// An entity of the scenario's own kind may have any keys, for the rules to read.
void check_object_keys(const Attributes& entry, const std::string& class_name, LevelDraft& draft) {
    std::vector<std::string_view> keys(placement_keys.begin(), placement_keys.end());
    const bool is_zone = (class_name == "ladder" || class_name == "water") &&
                         std::ranges::count(draft.level.kinds, class_name, &EntityKind::name) == 0;
    const std::optional<ObjectClass> kind = is_zone ? ObjectClass::zone : object_class(class_name);
    for (const std::string_view key : kind ? properties_of(*kind) : std::vector<std::string_view>{})
        keys.insert(keys.end(), {key, short_key(key)});
    if (kind || class_name.empty()) entry.allow_only(keys);
    for (const Attributes::Entry& given : entry.entries()) {
        if (std::ranges::find(keys, given.key) != keys.end()) continue;
        if (const std::string near = suggestion(given.key, keys); !near.empty())
            add_warning(draft.warnings, entry.origin_of(given.key),
                        fmt::format("only the rules read {}{}", in_quotes(given.key), near));
    }
    if (entry.has("polygon") + entry.has("polyline") + entry.has("image") + entry.flag("ellipse", false) >
        1) {
        entry.origin.fail("an object has one shape: keep one of polygon, polyline, ellipse and image");
    }
}

void add_toml_property(const std::string& name, const toml::node& value, const Origin& file,
                       std::vector<Property>& properties) {
    const Origin place = origin_of(value, file, file.subject);
    if (name.size() > max_keys) place.fail("a property's name may have {} bytes", max_keys);
    if (value.is_table()) {
        for (const auto& [key, member] : members_of(value, place))
            add_toml_property(name.empty() ? std::string(key) : fmt::format("{}.{}", name, key), *member,
                              file, properties);
    } else if (const toml::array* items = value.as_array()) {
        for (std::size_t i = 0; i < items->size(); ++i)
            add_toml_property(fmt::format("{}.{}", name, i + 1), (*items)[i], file, properties);
    } else if (value.is_boolean()) {
        properties.push_back({name, value.as_boolean()->get()});
    } else if (value.is_integer()) {
        properties.push_back({name, published_integer(value.as_integer()->get())});
    } else if (value.is_number()) {
        const std::optional<double> number = parse_number(value_text(name, value, place));
        if (!number) place.fail("{} must be a finite number", printable(name));
        properties.push_back({name, *number});
    } else {
        properties.push_back({name, value_text(name, value, place)});
    }
}

/// Every key but those that place the object, and what its `properties` holds.
SharedProperties all_properties_of(const toml::node& table, const Origin& place) {
    std::vector<Property> properties;
    for (const auto& [key, node] : members_of(table, place)) {
        const std::string name = lower_case(trimmed(key));
        if (name == "properties") {
            if (!node->is_table())
                origin_of(*node, place, place.subject)
                    .fail("properties must be a table, as in properties = {{gold = 3}}");
            add_toml_property("", *node, place, properties);
        } else if (std::ranges::find(placement_keys, name) == placement_keys.end()) {
            add_toml_property(std::string(key), *node, place, properties);
        }
    }
    return std::make_shared<const WrittenProperties>(WrittenProperties{{"", std::move(properties)}});
}

MapObject read_scenario_object(const Attributes& entry, const std::filesystem::path& path, SourceFiles& files,
                               LevelDraft& draft) {
    MapObject object{.class_name = read_class_name(entry, draft.level)};
    check_object_keys(entry, object.class_name, draft);
    // Without a class, a line can be a seesaw's path and a picture is decoration.
    const bool needs_class =
        !entry.has("polyline") && !entry.has("image") && !(entry.has("polygon") && entry.has("name"));
    if (object.class_name.empty() && needs_class) entry.origin.fail("\"class\" is missing");
    // Unlike a map's, this `material` cannot be meant for another program.
    declared_material(draft.level, entry);

    object.properties = entry;
    object.read_placement(entry);
    object.visible = entry.flag("visible", true);
    if (entry.flag("ellipse", false)) object.shape = ObjectShape::ellipse;
    if (entry.has("polygon")) object.read_points(ObjectShape::polygon, entry.text("polygon"));
    if (entry.has("polyline")) object.read_points(ObjectShape::polyline, entry.text("polyline"));
    if (entry.has("image")) {
        const std::filesystem::path file = files.resolve(path, entry, "image");
        const Sprite sprite =
            entry.origin_of("image").blame([&] { return draft.pictures.add_file(files, file); });
        object.tile = std::make_shared<SourceTile>(SourceTile{.sprite = sprite, .anchor = {0, 0}});
    }
    if (const auto kind = object_class(object.class_name); kind && !has_shape_for(*kind, object)) {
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
        const Origin place = origin_of(table, none.origin, "[[object]]");
        MapObject object =
            read_scenario_object(attributes_of(table, place, 0, properties_key), path, files, draft);
        object.all_properties = {all_properties_of(table, place)};
        layer.add(std::move(object));
    }
    layer.finish(false);
}

}  // namespace rubble
