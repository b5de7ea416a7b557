#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

template <typename Items, typename Describe>
ScriptList record_list(const Items& items, Describe describe) {
    ScriptList list;
    list.reserve(items.size());
    for (const auto& item : items) list.emplace_back(describe(item));
    return list;
}

ScriptValue call_player(ScriptCall& call, const ReadingContext& context) {
    const Player* player = read_player(context.players, call);
    return player != nullptr ? player_record(context, *player) : ScriptValue();
}

ScriptValue call_props(ScriptCall& /*call*/, const ReadingContext& context) {
    return record_list(context.props, [&](const Prop& prop) { return prop_record(context, prop); });
}

ScriptValue call_prop(ScriptCall& call, const ReadingContext& context) {
    const Body* body = context.bodies.find_rigid(read_body_id(call));
    const Prop* prop = body != nullptr ? find_component(context.props, body->id) : nullptr;
    return prop != nullptr ? prop_record(context, *prop) : ScriptValue();
}

ScriptValue call_seesaws(ScriptCall& /*call*/, const ReadingContext& context) {
    return record_list(context.seesaws, [&](const Seesaw& seesaw) { return seesaw_record(context, seesaw); });
}

ScriptValue call_projectiles(ScriptCall& /*call*/, const ReadingContext& context) {
    return record_list(context.projectiles,
                       [&](const Projectile& shot) { return projectile_record(context, shot); });
}

ScriptValue call_level(ScriptCall& /*call*/, const ReadingContext& context) {
    return level_record(context.world.level());
}

ScriptValue call_round(ScriptCall& /*call*/, const ReadingContext& context) {
    return round_record(context);
}

}  // namespace

std::span<const RulesFunction> reading_functions() {
    static constexpr std::array functions{rules_function<call_player>("player"),
                                          rules_function<call_props>("props"),
                                          rules_function<call_prop>("prop"),
                                          rules_function<call_seesaws>("seesaws"),
                                          rules_function<call_projectiles>("projectiles"),
                                          rules_function<call_level>("level"),
                                          rules_function<call_round>("round")};
    return functions;
}

}  // namespace rubble
