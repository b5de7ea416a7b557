#include "server/content/tiled/object_reader.h"

#include "server/content/tiled/object_shapes.h"

namespace rubble {
namespace {

void drop_overridden(Attributes& inherited, const WrittenProperties& overrides) {
    inherited.erase_if([&](const Attributes::Entry& entry) { return overrides.contains(entry.property); });
}

/// Lays what the element says over `object`, which is new or a template's.
MapObject with_element(MapObject object, const Element& element, const TilesetList& tilesets) {
    const Attributes& attributes = element.attributes;
    object.properties.origin = attributes.origin;
    drop_overridden(object.properties, element.all_properties);
    object.properties.overlay(element.properties);
    if (!element.all_properties.empty())
        object.all_properties.push_back(std::make_shared<const WrittenProperties>(element.all_properties));
    read_object_shape(element, object);
    if (std::string name = element.class_name(); !name.empty()) object.class_name = std::move(name);
    object.visible = attributes.flag("visible", object.visible);
    object.opacity = static_cast<float>(attributes.number("opacity", 0, 1, object.opacity));
    if (attributes.has("gid")) {
        const auto gid = static_cast<std::uint32_t>(attributes.wide("gid", 0, UINT32_MAX));
        const PlacedTile placed = attributes.origin.blame([&] { return tilesets.find(gid); });
        object.tile = placed.tile;
        object.flips = placed.flips;
    }
    return object;
}

}  // namespace

const MapObject& ObjectReader::template_of(const Attributes& instance) {
    const std::string key(instance.text("template"));
    if (const auto known = templates_.find(key); known != templates_.end()) return known->second;
    require_room(templates_.size(), max_templates, "templates", instance.origin);
    const std::filesystem::path path = files_.resolve(map_path_, instance, "template");
    const Element root = read_template(path, instance, files_);
    return templates_[key] =
               with_element({}, *root.child("object"), TilesetList(root, path, files_, draft_, cache_));
}

MapObject ObjectReader::read(const Element& element, const TilesetList& tilesets) {
    MapObject object =
        with_element(element.attributes.has("template") ? template_of(element.attributes) : MapObject{},
                     element, tilesets);
    if (!object.tile) return object;
    if (object.class_name.empty()) object.class_name = object.tile->class_name;
    const Attributes own = std::exchange(object.properties, object.tile->properties);
    object.properties.origin = own.origin;
    for (const SharedProperties& overrides : object.all_properties)
        drop_overridden(object.properties, *overrides);
    object.properties.overlay(own);
    if (object.tile->all_properties)
        object.all_properties.insert(object.all_properties.begin(), object.tile->all_properties);
    return object;
}

}  // namespace rubble
