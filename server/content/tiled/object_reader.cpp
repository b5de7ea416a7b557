#include "server/content/tiled/object_reader.h"

namespace rubble {
namespace {

/// Lays what the element says over `object`, which is new or a template's.
MapObject with_element(MapObject object, const Element& element, const TilesetList& tilesets) {
    const Attributes& attributes = element.attributes;
    object.properties.origin = attributes.origin;
    object.properties.overlay(element.properties);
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
    const Bytes bytes = instance.origin.blame([&] { return files_.read(path, max_document_bytes); });
    const Element root = read_tiled_document(bytes, path, "template");
    const Element* element = root.child("object");
    if (element == nullptr)
        root.attributes.origin.fail("the template holds no object; save it again from Tiled");
    if (element->attributes.has("template")) {
        element->attributes.origin.fail(
            "a template cannot include itself or another template; detach it in Tiled");
    }
    return templates_[key] = with_element({}, *element, TilesetList(root, path, files_, draft_, cache_));
}

MapObject ObjectReader::read(const Element& element, const TilesetList& tilesets) {
    MapObject object =
        with_element(element.attributes.has("template") ? template_of(element.attributes) : MapObject{},
                     element, tilesets);
    if (!object.tile) return object;
    if (object.class_name.empty()) object.class_name = object.tile->class_name;
    const Attributes own = std::exchange(object.properties, object.tile->properties);
    object.properties.origin = own.origin;
    object.properties.overlay(own);
    return object;
}

}  // namespace rubble
