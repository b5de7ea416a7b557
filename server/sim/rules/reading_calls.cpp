#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"
#include "server/sim/rules/rules.h"

namespace rubble {
namespace {

template <typename Items, typename Describe>
ScriptList record_list(const Items& items, Describe describe) {
    ScriptList list;
    list.reserve(items.size());
    for (const auto& item : items) list.emplace_back(describe(item));
    return list;
}

ScriptValue call_players(Stage& stage, ScriptCall& /*call*/) {
    ScriptList list;
    for (const Character& character : stage.characters) {
        if (stage.rules->knows(character.name)) list.emplace_back(player_record(stage, character));
    }
    return list;
}

ScriptValue call_player(Stage& stage, ScriptCall& call) {
    const Character* character = read_character(stage, call);
    return character != nullptr ? player_record(stage, *character) : ScriptValue();
}

ScriptValue call_props(Stage& stage, ScriptCall& /*call*/) {
    return record_list(stage.arena->props, [&](const Prop& prop) { return prop_record(stage, prop); });
}

ScriptValue call_prop(Stage& stage, ScriptCall& call) {
    const Prop* prop = find_prop(stage, read_body_id(call));
    return prop != nullptr ? prop_record(stage, *prop) : ScriptValue();
}

ScriptValue call_seesaws(Stage& stage, ScriptCall& /*call*/) {
    return record_list(stage.arena->seesaws, seesaw_record);
}

ScriptValue call_projectiles(Stage& stage, ScriptCall& /*call*/) {
    return record_list(stage.arena->projectiles,
                       [&](const Projectile& shot) { return projectile_record(stage, shot); });
}

ScriptValue call_zones(Stage& stage, ScriptCall& call) {
    for (const Zone& zone : stage.level().zones) call.spend(std::ssize(zone.outline) / 8);
    return record_list(stage.level().zones, zone_record);
}

ScriptValue call_level(Stage& stage, ScriptCall& /*call*/) {
    return level_record(stage.level());
}

ScriptValue call_round(Stage& stage, ScriptCall& /*call*/) {
    return round_record(stage);
}

}  // namespace

std::span<const RulesFunction> reading_functions() {
    static constexpr std::array<RulesFunction, 9> functions{{{"players", call_players},
                                                             {"player", call_player},
                                                             {"props", call_props},
                                                             {"prop", call_prop},
                                                             {"seesaws", call_seesaws},
                                                             {"projectiles", call_projectiles},
                                                             {"zones", call_zones},
                                                             {"level", call_level},
                                                             {"round", call_round}}};
    return functions;
}

}  // namespace rubble
