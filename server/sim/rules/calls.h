#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/script/sandbox.h"
#include "server/sim/rules/context.h"

// The functions that a script can call. Their names and arguments are public: add, and never change or
// remove. Those that cause work pay for it in the script's steps; docs/rules.md lists the prices.
namespace rubble {

struct RulesFunction {
    std::string_view name;
    ScriptValue (*body)(RulesHost&, ScriptCall&);
};

template <typename... Contexts>
ScriptValue call_with_contexts(ScriptValue (*body)(ScriptCall&, const Contexts&...), RulesHost& host,
                               ScriptCall& call) {
    return body(call, host.context<Contexts>()...);
}

/// `Function` takes the call, and then whichever of the host's contexts it needs.
template <auto Function>
constexpr RulesFunction rules_function(std::string_view name) {
    return {name, [](RulesHost& host, ScriptCall& call) { return call_with_contexts(Function, host, call); }};
}

std::span<const RulesFunction> world_functions();
std::span<const RulesFunction> actor_functions();
std::span<const RulesFunction> reading_functions();
std::span<const RulesFunction> match_functions();
std::span<const RulesFunction> attribute_functions();
std::span<const RulesFunction> output_functions();
std::span<const RulesFunction> level_functions();
std::span<const RulesFunction> destruction_functions();
std::span<const RulesFunction> player_functions();
std::span<const RulesFunction> character_functions();
std::span<const RulesFunction> bot_functions();
std::span<const RulesFunction> entity_functions();
std::span<const RulesFunction> zone_functions();
std::span<const RulesFunction> cue_functions();

/// Removes what a player who has left was shown, and their labels.
void forget_cues_of(CueTable& cues, const std::string& player);
/// Removes the labels of all entities, or of those that are no longer in a scene.
void forget_entities_labels(CueTable& cues, const ReadingContext* except_in = nullptr);

/// To one player, or to all if the name is empty.
void send_message(EventLog& events, ScriptCall& call, std::string_view text, std::string player);

/// How many edits a change makes is known only afterwards. One call can do no more than one command can.
template <typename Change>
std::size_t pay_for_edits(const GroundState& ground, ScriptCall& call, Change change) {
    // An edit is also sent to every client, and may rebuild colliders or make debris.
    constexpr std::int64_t steps_per_edit = 400;
    const std::size_t before = ground.edits.size();
    change();
    const std::size_t made = ground.edits.size() - before;
    call.spend(steps_per_edit * static_cast<std::int64_t>(made));
    return made;
}

inline constexpr int max_scripted_health = 1'000'000;

/// For making, moving or attaching an entity.
inline constexpr std::int64_t steps_per_handling = 200;

/// For a character that ended `offset` from where it was wanted.
void pay_for_placing(ScriptCall& call, const CharacterContext& context, Pixel offset);

float read_coordinate(ScriptCall& call, std::string_view name);
Vec2 read_point(ScriptCall& call, std::string_view x = "x", std::string_view y = "y");
Vec2 read_velocity(ScriptCall& call);
/// None for nil. It is opaque.
std::optional<Color> read_color(ScriptCall& call);
EntityId read_body_id(ScriptCall& call, std::string_view name = "id");
WeaponIndex read_weapon_name(const std::vector<Weapon>& weapons, ScriptCall& call);
/// What scripts call a kind of tile.
std::uint32_t tile_number(const Level& level, std::uint32_t kind);

std::string_view read_player_name(ScriptCall& call, std::string_view name = "player");

/// Null if they are not in the match. A player can leave at any time, so that is no error.
template <typename Players>
auto* read_player(Players& players, ScriptCall& call) {
    call.spend(std::ssize(players) / 4);
    return find_by_name(players, read_player_name(call));
}

Target read_target(ScriptCall& call, std::string_view name = "target");

/// The character of that id, or the one that a player controls. Null if there is none.
template <typename Context>
auto* character_of(const Context& context, const Target& target) {
    const auto* name = std::get_if<std::string>(&target);
    const Player* player = name != nullptr ? find_by_name(context.players, *name) : nullptr;
    const EntityId id = name == nullptr     ? std::get<EntityId>(target)
                        : player != nullptr ? player->character
                                            : 0;
    auto* character = find_component(context.characters, id);
    return character != nullptr && !character->is_removed ? character : nullptr;
}

template <typename Context>
auto* read_character(const Context& context, ScriptCall& call) {
    call.spend(std::ssize(context.players) / 4);
    return character_of(context, read_target(call, "player"));
}

/// Who did something: a player and their character, or a character and its player. Either may be missing.
struct Culprit {
    std::string player;
    EntityId character = 0;
};
/// The argument is optional.
Culprit read_culprit(const ReadingContext& context, ScriptCall& call, std::string_view name);
/// An optional player, as a name that is empty without one.
std::string read_credit(ScriptCall& call, std::string_view name);

bool exists(const ReadingContext& context, const Target& target);
/// Null if it has gone, or is dead.
const Body* body_of(const ReadingContext& context, const Target& target);

/// Of a published value or an attribute. The value is none for nil.
std::string read_key(ScriptCall& call, std::size_t max_bytes);
std::optional<PublishedValue> read_published_value(ScriptCall& call);

/// Throws an InputError that lists what `name` may be.
std::size_t place_of_word(std::string_view name, std::string_view word,
                          std::span<const std::string_view> words);

/// Of one that the rules added.
std::string name_of_zone(const AttributeStore& attributes, EntityId id);

/// Text as clients may be shown it: printable, and cut short.
std::string public_text(std::string_view text, std::size_t max_bytes = max_text_bytes);

}  // namespace rubble
