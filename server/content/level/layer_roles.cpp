#include "server/content/level/layer_roles.h"

#include <algorithm>

#include <fmt/format.h>

#include "common/core/text.h"
#include "common/protocol/level_check.h"

namespace rubble {
namespace {

/// A name's letters in lower case, in the singular and without a closing "layer".
std::string stem_of(std::string_view name) {
    std::string stem = lower_case(name);
    std::erase_if(stem, [](char letter) { return letter < 'a' || letter > 'z'; });
    for (const std::string_view ending : {"layer", "s"}) {
        if (stem.ends_with(ending)) stem.resize(stem.size() - ending.size());
    }
    return stem;
}

}  // namespace

std::string_view role_name_of(const Layer& layer) {
    if (layer.decor == Decor::plain) return role_names.at(static_cast<std::size_t>(layer.role));
    return role_names.at(static_cast<std::size_t>(LayerUse::seesaw) + static_cast<std::size_t>(layer.decor));
}

std::optional<LayerUse> role_named(std::string_view word) {
    const auto* const named = std::ranges::find(role_names, lower_case(trimmed(word)));
    if (named == role_names.end()) return std::nullopt;
    return static_cast<LayerUse>(named - role_names.begin());
}

std::optional<LayerUse> usual_role(std::string_view name) {
    constexpr auto grounds =
        std::to_array<std::string_view>({"ground", "platform", "wall", "floor", "solid"});
    const std::string stem = stem_of(name);
    if (names_collision(name) || std::ranges::count(grounds, stem) != 0) return LayerUse::solid;
    const std::optional<LayerUse> use = role_named(stem);
    return use > LayerUse::seesaw ? use : std::nullopt;
}

bool names_collision(std::string_view name) {
    const std::string stem = stem_of(name);
    return stem == "collision" || stem == "collider";
}

void LayerRoles::assign(const Attributes& roles_by_name) {
    for (const Attributes::Entry& entry : roles_by_name.entries()) {
        assignments_.push_back({entry.key, static_cast<LayerUse>(roles_by_name.choice(entry.key, role_names)),
                                roles_by_name.origin_of(entry.key)});
    }
}

void LayerRoles::assign(std::string_view option) {
    Attributes role;
    role.origin = Origin::of(fmt::format("--layer {}", option));
    const std::size_t equals = option.rfind('=');
    if (equals == std::string_view::npos) role.origin.fail("write it as NAME=ROLE, such as Ground=terrain");
    role.add(option.substr(0, equals), std::string(option.substr(equals + 1)), 0);
    assign(role);
}

std::optional<LayerUse> LayerRoles::claim(std::string_view name) {
    if (layer_names_.size() < max_layers) layer_names_.emplace_back(name);
    const std::string key = lower_case(trimmed(name));
    for (Assignment& assignment : assignments_) assignment.used = assignment.used || assignment.name == key;
    return assigned(name);
}

std::optional<LayerUse> LayerRoles::assigned(std::string_view name) const {
    const std::string key = lower_case(trimmed(name));
    std::optional<LayerUse> use;
    for (const Assignment& assignment : assignments_) {
        if (assignment.name == key) use = assignment.use;
    }
    return use;
}

bool LayerRoles::assigns_ground() const {
    return std::ranges::any_of(assignments_,
                               [](const Assignment& one) { return role_of(one.use) != Role::decoration; });
}

void LayerRoles::check_all_used() const {
    const std::vector<std::string_view> names(layer_names_.begin(), layer_names_.end());
    for (const Assignment& assignment : assignments_) {
        if (assignment.used) continue;
        if (names.empty()) assignment.origin.fail("this level has no layers that can be given a role");
        assignment.origin.fail("the level has no layer {}{}", in_quotes(assignment.name),
                               suggestion(assignment.name, names));
    }
}

}  // namespace rubble
