#include "server/content/level/layer_roles.h"

#include <algorithm>

#include <fmt/format.h>

#include "common/core/text.h"
#include "common/protocol/level_check.h"

namespace rubble {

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

std::optional<LayerUse> LayerRoles::use_of(std::string_view name, std::string_view class_name) {
    if (layer_names_.size() < max_layers) layer_names_.emplace_back(name);
    const std::string key = lower_case(trimmed(name));
    std::optional<LayerUse> use;
    for (const std::string_view word : {std::string_view(key), class_name}) {
        const auto* const named = std::ranges::find(role_names, word);
        if (named != role_names.end()) use = static_cast<LayerUse>(named - role_names.begin());
    }
    for (Assignment& assignment : assignments_) {
        if (assignment.name != key) continue;
        assignment.used = true;
        use = assignment.use;
    }
    return use;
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
