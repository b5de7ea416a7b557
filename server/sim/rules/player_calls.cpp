#include <array>
#include <vector>

#include "common/core/error.h"
#include "common/world/setting_fields.h"
#include "server/sim/characters/equipment.h"
#include "server/sim/characters/players.h"
#include "server/sim/rules/calls.h"

// What one player or character is and has: a team, weapons, a build and a rope.
namespace rubble {
namespace {

constexpr std::int64_t steps_per_equipping = 50;
constexpr std::int64_t steps_per_tuning = 200;
constexpr double max_gravity_scale = 10;
constexpr std::string_view character_section = "character.";

ScriptValue call_set_team(ScriptCall& call, const CharacterContext& context) {
    call.spend(std::ssize(context.players) / 4);
    const Target target = read_target(call, "player");
    if (context.settings.match.teams == 0) throw InputError("the match has no teams; set match.teams");
    const auto* name = std::get_if<std::string>(&target);
    Character* character = character_of(context, target);
    Player* player = find_by_name(context.players, name != nullptr        ? *name
                                                   : character != nullptr ? character->name
                                                                          : "");
    // Only a character that nobody controls can be on no team.
    const int least = name == nullptr && player == nullptr ? 0 : 1;
    const auto team = static_cast<std::uint8_t>(call.whole("team", least, context.settings.match.teams));
    if (player != nullptr) set_team(context, *player, team);
    if (character != nullptr) character->team = team;
    return player != nullptr || character != nullptr;
}

ScriptValue call_set_weapons(ScriptCall& call, const CharacterContext& context) {
    const std::vector<Weapon>& weapons = context.settings.weapons;
    call.spend(steps_per_equipping);
    Character* character = read_character(context, call);
    std::vector<WeaponIndex> allowed;
    if (call.skips()) {
        for (std::size_t index = 0; index < weapons.size(); ++index) {
            if (weapons[index].selectable) allowed.push_back(static_cast<WeaponIndex>(index));
        }
    } else {
        call.list("names", [&](ScriptCall& name) {
            name.spend(std::ssize(weapons));
            allowed.push_back(read_weapon_name(weapons, name));
        });
    }
    if (character != nullptr) set_weapons(*character, weapons, allowed);
    return character != nullptr;
}

/// The `character` settings without their section, and then `gravity_scale`.
const std::vector<std::string_view>& tunable_keys() {
    static const std::vector<std::string_view> keys = [] {
        std::vector<std::string_view> found;
        for (const Field<Settings>& field : setting_fields()) {
            if (field.key.starts_with(character_section))
                found.push_back(field.key.substr(character_section.size()));
        }
        found.emplace_back("gravity_scale");
        return found;
    }();
    return keys;
}

ScriptValue call_tune(ScriptCall& call, const CharacterContext& context) {
    call.spend(steps_per_tuning);
    Character* character = read_character(context, call);
    Settings own = context.settings;
    double gravity_scale = 1;
    if (!call.skips()) {
        if (character != nullptr) {
            own.character = character->settings;
            gravity_scale = character->gravity_scale;
        }
        call.fields("settings", [&](std::string_view key, ScriptCall& value) {
            value.spend(steps_per_equipping);
            if (place_of_word("a setting", key, tunable_keys()) + 1 == tunable_keys().size()) {
                gravity_scale = value.number(key, -max_gravity_scale, max_gravity_scale);
                return;
            }
            const Field<Settings>& field = setting_field(std::string(character_section).append(key));
            field.set(own, value.number(key, field.min, field.max));
        });
    }
    if (character == nullptr) return false;
    const Pixel before = character->state.centre;
    tune(context, *character, own.character, gravity_scale);
    pay_for_placing(call, context, character->state.centre - before);
    return true;
}

ScriptValue call_rope(ScriptCall& call, const CharacterContext& context) {
    call.spend(steps_per_equipping);
    Character* character = read_character(context, call);
    if (!call.has_more()) return character != nullptr && let_go_of_rope(*character);
    const Pixel point = rounded(read_point(call));
    return character != nullptr && hang_on_rope(context, *character, point);
}

}  // namespace

std::span<const RulesFunction> player_functions() {
    static constexpr std::array functions{
        rules_function<call_set_team>("set_team"), rules_function<call_set_weapons>("set_weapons"),
        rules_function<call_tune>("tune"), rules_function<call_rope>("rope")};
    return functions;
}

}  // namespace rubble
