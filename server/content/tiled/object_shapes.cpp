#include "server/content/tiled/object_shapes.h"

namespace rubble {

void read_object_shape(const Element& element, MapObject& object) {
    object.id = element.attributes.whole("id", 0, INT32_MAX, 0);
    object.read_placement(element.attributes);
    for (const Element& shape : element.children) {
        if (shape.tag == "ellipse") object.shape = ObjectShape::ellipse;
        if (shape.tag == "capsule") object.shape = ObjectShape::capsule;
        if (shape.tag == "point") object.shape = ObjectShape::point;
        if (shape.tag == "text") object.shape = ObjectShape::text;
        if (shape.tag != "polygon" && shape.tag != "polyline") continue;
        object.read_points(shape.tag == "polygon" ? ObjectShape::polygon : ObjectShape::polyline,
                           shape.attributes.text("points", shape.text));
    }
}

Element read_template(const std::filesystem::path& path, const Attributes& instance, SourceFiles& files) {
    const Bytes bytes = instance.origin.blame([&] { return files.read(path, max_document_bytes); });
    Element root = read_tiled_document(bytes, path, "template");
    const Element* element = root.child("object");
    if (element == nullptr)
        root.attributes.origin.fail("the template holds no object; save it again from Tiled");
    if (element->attributes.has("template")) {
        element->attributes.origin.fail(
            "a template cannot include itself or another template; detach it in Tiled");
    }
    return root;
}

CollisionReader::Shape CollisionReader::shape_of(const Element& element) {
    const Attributes& attributes = element.attributes;
    Shape shape;
    if (attributes.has("template")) {
        const std::string key(attributes.text("template"));
        if (!templates_.contains(key)) {
            require_room(templates_.size(), max_templates, "templates", attributes.origin);
            const Element root =
                read_template(files_.resolve(document_, attributes, "template"), attributes, files_);
            templates_[key] = shape_of(*root.child("object"));
        }
        shape = templates_[key];
    }
    shape.object.properties.origin = attributes.origin;
    read_object_shape(element, shape.object);
    shape.stands = shape.stands || attributes.has("gid");
    return shape;
}

void CollisionReader::read(const Element& described, SourceTile& tile) {
    const Element* group = described.child("objectgroup");
    if (group == nullptr) return;
    for (const Element& element : group->children) {
        if (element.tag != "object") continue;
        const auto [object, stands] = shape_of(element);
        Frame frame = object.frame();
        if (stands) frame.origin = frame.to_world({0, -object.size.y});
        const Polygon line = to_world(frame, object.line());
        const bool is_closed = line.size() > 3 && line.front() == line.back();
        const Polygon points = line.empty() ? to_world(frame, object.outline()) : line;
        count_towards(draft_.points, std::ssize(points), max_level_points, "points in its shapes",
                      object.origin());
        if (!points.empty()) {
            (line.empty() || is_closed ? tile.collision : tile.collision_lines).push_back(points);
        } else {
            add_warning(draft_.warnings, described.attributes.origin,
                        "a point or a text among its collision shapes is left out, as it has no area");
        }
    }
}

}  // namespace rubble
