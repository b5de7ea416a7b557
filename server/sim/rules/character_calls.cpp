// Making characters, and saying who or what moves them.
#include "common/world/fields/input_fields.h"
#include "server/sim/characters/players.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_character = 1'000;
constexpr std::int64_t steps_per_order = 50;
constexpr float farthest_seat_px = 2'048;
const std::string name_key = "name";

ScriptValue name_of_character(const AttributeStore& attributes, const Character& character) {
    const Attribute* name = attributes.find(character.id, name_key);
    return name != nullptr ? script_value_of(name->value) : text_or_nil(character.name);
}

struct NewCharacter {
    std::optional<float> x;
    std::optional<float> y;
    std::string name;
    int team = 0;
    int health = 0;
};

NewCharacter read_new_character(ScriptCall& call, const Settings& settings) {
    static constexpr auto keys = std::to_array<std::string_view>({"x", "y", "name", "team", "health"});
    NewCharacter wanted{.health = settings.character.health};
    if (call.skips()) return wanted;
    call.fields("options", [&](std::string_view key, ScriptCall& value) {
        place_of_word("an option", key, keys);
        if (key == "x") wanted.x = read_coordinate(value, key);
        if (key == "y") wanted.y = read_coordinate(value, key);
        if (key == "name") wanted.name = public_text(value.text(key), max_name_bytes);
        if (key == "health") wanted.health = round_to_int(value.number(key, 1, max_scripted_health));
        if (key != "team") return;
        wanted.team = value.whole(key, 0, max_teams);
        if (wanted.team > settings.match.teams)
            throw InputError("team is {}, but match.teams is {}", wanted.team, settings.match.teams);
    });
    if (wanted.x.has_value() != wanted.y.has_value()) throw InputError("give both x and y, or neither");
    return wanted;
}

ScriptValue call_spawn_character(ScriptCall& call, const CharacterContext& context,
                                 const AttributeContext& store) {
    const NewCharacter wanted = read_new_character(call, context.settings);
    call.spend(steps_per_character + std::ssize(context.characters));
    const auto is_made_by_rules = [](const Character& character) { return !character.respawns; };
    if (std::cmp_greater_equal(std::ranges::count_if(context.characters, is_made_by_rules), max_npcs))
        return {};
    Character* character = add_character(context);
    if (character == nullptr) return {};
    // If this fails, the character never comes to life, and is swept away.
    if (!wanted.name.empty()) store.attributes.set(character->id, name_key, {wanted.name});
    character->team = static_cast<std::uint8_t>(wanted.team);
    CharacterSettings own = context.settings.character;
    own.health = wanted.health;
    tune(context, *character, own, 1);
    character->input = idle_input(*character);
    const auto at = wanted.x ? std::optional(rounded({*wanted.x, *wanted.y})) : std::nullopt;
    spawn(context, *character, at);
    pay_for_placing(call, context, character->state.centre - at.value_or(character->state.centre));
    return character->id;
}

ScriptValue call_character(ScriptCall& call, const ReadingContext& context, const AttributeContext& store) {
    const Character* character = read_character(context, call);
    if (character == nullptr) return {};
    return character_record(context, *character, name_of_character(store.attributes, *character));
}

ScriptValue call_characters(ScriptCall& /*call*/, const ReadingContext& context,
                            const AttributeContext& store) {
    ScriptList list;
    for (const Character& character : context.characters) {
        if (!character.is_gone())
            list.emplace_back(
                character_record(context, character, name_of_character(store.attributes, character)));
    }
    return list;
}

ScriptValue call_control(ScriptCall& call, const CharacterContext& context, const AttributeContext& store) {
    call.spend(steps_per_order);
    Player* player = read_player(context.players, call);
    const bool takes_one = !call.skips();
    Character* character = takes_one ? character_of(context, read_body_id(call)) : nullptr;
    if (player == nullptr || (takes_one && (character == nullptr || character->is_gone()))) return false;
    // A player's own character keeps their name while they are away from it.
    const EntityId own = player->own_character;
    if (own != 0 && (!takes_one || character->id != own) && store.attributes.find(own, name_key) == nullptr)
        store.attributes.set(own, name_key, {player->name});
    give_control(context, *player, character);
    return true;
}

void read_control(ScriptCall& value, const ViewField<Input>& field, const Settings& settings, Input& input) {
    if (field.unit == Unit::flag) return field.set(input, value.flag(field.name) ? 1 : 0);
    if (field.unit == Unit::weapon) return field.set(input, read_weapon_name(settings.weapons, value));
    if (field.unit == Unit::aim) return field.set(input, aim_of_degrees(value.number(field.name, -1e6, 1e6)));
    field.set(input, round_to_int(value.number(field.name, field.range.least, field.range.most)));
}

ScriptValue call_drive(ScriptCall& call, const CharacterContext& context) {
    static const std::vector<std::string_view> keys = [] {
        std::vector<std::string_view> names;
        for (const ViewField<Input>& field : input_fields) {
            if ((field.uses & field_use::rules) != 0) names.push_back(field.name);
        }
        return names;
    }();
    call.spend(steps_per_order);
    Character* character = character_of(context, read_body_id(call));
    Input input = character != nullptr ? Input{.aim = character->input.aim, .weapon = character->input.weapon}
                                       : Input{};
    if (!call.skips()) {
        call.fields("input", [&](std::string_view key, ScriptCall& value) {
            place_of_word("a control", key, keys);
            read_control(value, *std::ranges::find(input_fields, key, &ViewField<Input>::name),
                         context.settings, input);
        });
    }
    if (character == nullptr || character->is_gone() || character->is_controlled()) return false;
    character->input = input;
    character->destination.reset();
    return true;
}

ScriptValue call_mount(ScriptCall& call, const CharacterContext& context) {
    call.spend(steps_per_handling);
    Character* character = read_character(context, call);
    if (call.skips()) {
        if (character == nullptr) return false;
        const Pixel seat = character->state.centre;
        const bool was_mounted = dismount(context, *character);
        pay_for_placing(call, context, character->state.centre - seat);
        return was_mounted;
    }
    const EntityId body = read_body_id(call, "body");
    const auto read_offset = [&](std::string_view name) {
        return call.skips() ? 0 : static_cast<float>(call.number(name, -farthest_seat_px, farthest_seat_px));
    };
    const Vec2 seat{read_offset("dx"), read_offset("dy")};
    return character != nullptr && mount(context, *character, body, seat);
}

}  // namespace

std::span<const RulesFunction> character_functions() {
    static constexpr std::array functions{rules_function<call_spawn_character>("spawn_character"),
                                          rules_function<call_character>("character"),
                                          rules_function<call_characters>("characters"),
                                          rules_function<call_control>("control"),
                                          rules_function<call_drive>("drive"),
                                          rules_function<call_mount>("mount")};
    return functions;
}

}  // namespace rubble
