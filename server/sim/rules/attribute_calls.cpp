#include <array>

#include "common/core/error.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_setting = 50;
constexpr std::int64_t steps_per_getting = 10;

/// In the order of Visibility.
constexpr std::array<std::string_view, 4> audiences{"all", "team", "owner", "server"};

struct AttributeOptions {
    std::optional<Visibility> visibility;
    std::optional<std::string> owner;
};

AttributeOptions read_attribute_options(ScriptCall& call) {
    static constexpr std::array<std::string_view, 2> keys{"to", "owner"};
    AttributeOptions options;
    if (call.skips()) return options;
    call.fields("options", [&](std::string_view key, ScriptCall& value) {
        if (place_of_word("an option", key, keys) == 0) {
            options.visibility = static_cast<Visibility>(place_of_word("to", value.text("to"), audiences));
        } else {
            options.owner = read_credit(value, "owner");
        }
    });
    return options;
}

ScriptValue call_set(ScriptCall& call, const AttributeContext& context, const ReadingContext& scene) {
    call.spend(steps_per_setting + std::ssize(scene.players) / 4);
    const Target target = read_target(call);
    const std::string key = read_key(call, max_value_key_bytes);
    std::optional<PublishedValue> value = read_published_value(call);
    const AttributeOptions options = read_attribute_options(call);
    if (options.owner && std::holds_alternative<std::string>(target))
        throw InputError("only an entity can be given an owner");
    if (!exists(scene, target)) return false;

    const Visibility visibility = options.visibility.value_or(context.attributes.visibility_of(target, key));
    if (value) {
        context.attributes.set(target, key, {std::move(*value), visibility});
    } else {
        context.attributes.erase(target, key, visibility);
    }
    if (options.owner)
        context.attributes.set_owner(target, exists(scene, *options.owner) ? *options.owner : "");
    return true;
}

ScriptValue call_get(ScriptCall& call, const AttributeContext& context) {
    call.spend(steps_per_getting);
    const Target target = read_target(call);
    const Attribute* attribute = context.attributes.find(target, std::string(call.text("key")));
    return attribute != nullptr ? script_value_of(attribute->value) : ScriptValue();
}

}  // namespace

std::span<const RulesFunction> attribute_functions() {
    static constexpr std::array functions{rules_function<call_set>("set"), rules_function<call_get>("get")};
    return functions;
}

}  // namespace rubble
