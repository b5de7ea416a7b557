#include "common/world/entity_lookup.h"

#include <array>

namespace rubble {
namespace {

const std::string& no_name() {
    static const std::string none;
    return none;
}

void scale_points(Polygon& points, Vec2 scale) {
    for (Vec2& point : points) point = {point.x * scale.x, point.y * scale.y};
}

Vec2 scale_of(const PropView& prop, const Level& level) {
    if (prop.user_kind == 0 || prop.definition >= 0 || prop.size.x == 0 || prop.size.y == 0) return {1, 1};
    const Vec2 usual = level.kinds[prop.user_kind - 1].size;
    if (prop.size == rounded(usual) || usual.x < 1 || usual.y < 1) return {1, 1};
    return {static_cast<float>(prop.size.x) / usual.x, static_cast<float>(prop.size.y) / usual.y};
}

Figure scaled(Figure figure, Vec2 scale) {
    for (Vec2* point : {&figure.origin, &figure.box_corner, &figure.box_size})
        *point = {point->x * scale.x, point->y * scale.y};
    scale_points(figure.outline, scale);
    return figure;
}

const std::string& name_attribute(EntityId id, const View& view, const std::string& otherwise) {
    const AttributeSet* set = view.attributes.find(id);
    if (set == nullptr) return otherwise;
    const auto found = set->values.find("name");
    const auto* name = found != set->values.end() ? std::get_if<std::string>(&found->second.value) : nullptr;
    return name != nullptr ? *name : otherwise;
}

}  // namespace

std::shared_ptr<const BodyShape> shape_of(const PropView& prop, const World& world) {
    const std::shared_ptr<void> unowned;
    if (const PropDefinition* definition = world.prop_definition(prop.definition))
        return {unowned, &definition->shape};
    if (prop.user_kind == 0) return nullptr;
    const BodyShape& usual = world.level().kinds[prop.user_kind - 1].shape;
    const Vec2 scale = scale_of(prop, world.level());
    if (scale == Vec2{1, 1}) return {unowned, &usual};
    auto shape = std::make_shared<BodyShape>(usual);
    for (Polygon& part : shape->parts) scale_points(part, scale);
    for (Figure& figure : shape->figures) figure = scaled(std::move(figure), scale);
    return shape;
}

int radius_px_of(const PropView& prop, const World& world) {
    const auto shape = shape_of(prop, world);
    return shape != nullptr ? static_cast<int>(radius_of(*shape)) : std::max(prop.size.x, prop.size.y);
}

const std::string& name_of(const PropView& prop, const World& world) {
    const PropDefinition* definition = world.prop_definition(prop.definition);
    return definition == nullptr ? no_name() : definition->name;
}

const std::string& name_of(const JointView& joint, const World& world) {
    return joint.definition < 0 ? no_name() : world.level().joints[joint.definition].name;
}

const std::string& class_of(const PropView& prop, const Level& level) {
    static const std::array<std::string, 2> built_in{"crate", "enemy"};
    if (prop.user_kind != 0) return level.kinds[prop.user_kind - 1].name;
    return built_in[prop.kind == PropClass::enemy ? 1 : 0];
}

std::string_view name_of(JointKind kind) {
    constexpr std::array<std::string_view, 5> names{"hinge", "rope", "weld", "spring", "slider"};
    const auto index = static_cast<std::size_t>(kind);
    return names[index < names.size() ? index : 0];
}

const std::string& name_of(const CharacterView& character, const View& view) {
    return name_attribute(character.id, view, character.name);
}

const std::string& name_of(const ZoneView& zone, const View& view) {
    return name_attribute(zone.id, view, no_name());
}

}  // namespace rubble
