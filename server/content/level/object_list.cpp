#include "server/content/level/object_steps.h"

namespace rubble {
namespace {

std::int64_t cost_of(const Property& property) {
    constexpr std::int64_t overhead_bytes = 64;
    const auto* text = std::get_if<std::string>(&property.value);
    return overhead_bytes + std::ssize(property.name) + (text != nullptr ? std::ssize(*text) : 0);
}

std::vector<Property> merged_properties(LevelDraft& draft, const MapObject& object) {
    if (draft.property_bytes > max_property_bytes) return {};
    std::map<std::string_view, const Property*> by_name;
    std::map<std::string_view, const std::vector<Property>*> strongest;
    for (const SharedProperties& list : object.all_properties) {
        for (const auto& [name, values] : *list) {
            if (values.empty()) draft.property_bytes += cost_of({name});
            for (const Property& property : values) draft.property_bytes += cost_of(property);
            strongest[name] = &values;
        }
    }
    for (const auto& [name, values] : strongest) {
        for (const Property& property : *values) by_name[property.name] = &property;
    }
    std::vector<Property> merged;
    if (draft.property_bytes > max_property_bytes) {
        add_warning(
            draft.warnings, object.origin(),
            fmt::format("from here on the rules get no properties of objects, as those take more than {} MiB",
                        max_property_bytes >> 20));
        return merged;
    }
    merged.reserve(by_name.size());
    for (const auto& [name, property] : by_name) merged.push_back(*property);
    return merged;
}

}  // namespace

LevelObject listed_object(LevelDraft& draft, const MapObject& object, const std::string& layer) {
    LevelObject listed{.id = object.id,
                       .name = object.name,
                       .class_name = object.class_name,
                       .layer = layer,
                       .shape = object.shape,
                       .position = object.position,
                       .size = object.size,
                       .rotation_deg = object.rotation_deg,
                       .points = to_world(object.frame(), object.points),
                       .properties = merged_properties(draft, object)};
    if (object.tile) {
        const Figure picture = object.figure(white);
        listed.position = object.frame().to_world(picture.box_corner);
        listed.size = picture.box_size;
    } else if (object.shape == ObjectShape::rectangle && object.size == Vec2{}) {
        listed.shape = ObjectShape::point;
    }
    return listed;
}

}  // namespace rubble
