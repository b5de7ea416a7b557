#include "common/world/entity_lookup.h"

#include <array>

namespace rubble {
namespace {

const std::string& no_name() {
    static const std::string none;
    return none;
}

}  // namespace

const BodyShape* shape_of(const PropView& prop, const World& world) {
    if (const PropDefinition* definition = world.prop_definition(prop.definition)) return &definition->shape;
    return prop.user_kind == 0 ? nullptr : &world.level().kinds[prop.user_kind - 1].shape;
}

int radius_px_of(const PropView& prop, const World& world) {
    const BodyShape* shape = shape_of(prop, world);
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
    const AttributeSet* set = view.attributes.find(character.id);
    if (set == nullptr) return character.name;
    const auto found = set->values.find("name");
    const auto* name = found != set->values.end() ? std::get_if<std::string>(&found->second.value) : nullptr;
    return name != nullptr ? *name : character.name;
}

}  // namespace rubble
