#include "server/sim/rules/calls.h"

#include <algorithm>
#include <limits>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

Vec2 read_vector(ScriptCall& call, std::string_view x, std::string_view y, double limit) {
    const auto across = static_cast<float>(call.number(x, -limit, limit));
    return {across, static_cast<float>(call.number(y, -limit, limit))};
}

}  // namespace

void pay_for_placing(ScriptCall& call, const CharacterContext& context, Pixel offset) {
    // The search for a free place goes through every nearer one.
    const auto searched_px = static_cast<std::int64_t>(length(to_vec(offset)));
    call.spend(100 + std::ssize(context.bodies.obstacles()) + searched_px * searched_px);
}

float read_coordinate(ScriptCall& call, std::string_view name) {
    return static_cast<float>(call.number(name, -max_coordinate_px, max_coordinate_px));
}

Vec2 read_point(ScriptCall& call, std::string_view x, std::string_view y) {
    return read_vector(call, x, y, max_coordinate_px);
}

Vec2 read_velocity(ScriptCall& call) {
    return read_vector(call, "vx", "vy", max_speed_px_per_s);
}

EntityId read_body_id(ScriptCall& call, std::string_view name) {
    if (!call.next_is_number()) call.refuse_next(name, "an entity's id");
    return static_cast<EntityId>(call.whole(name, 1, std::numeric_limits<int>::max()));
}

WeaponIndex read_weapon_name(const std::vector<Weapon>& weapons, ScriptCall& call) {
    if (!call.next_is_text()) call.refuse_next("weapon", "a weapon's name");
    const std::string_view name = call.text("weapon");
    if (const auto index = find_weapon(weapons, name)) return *index;
    call.spend(500 * std::ssize(weapons));
    return weapon_named(weapons, name);
}

std::string_view read_player_name(ScriptCall& call, std::string_view name) {
    if (!call.next_is_text()) call.refuse_next(name, "a player's name");
    return call.text(name);
}

std::string read_credit(ScriptCall& call, std::string_view name) {
    if (call.skips()) return {};
    const std::string_view player = read_player_name(call, name);
    if (player.size() > max_name_bytes)
        throw InputError("{} must be a player's name, of at most {} bytes", name, max_name_bytes);
    return std::string(player);
}

Target read_target(ScriptCall& call, std::string_view name) {
    if (call.next_is_number()) return read_body_id(call, name);
    if (!call.next_is_text()) call.refuse_next(name, "a player's name or an entity's id");
    return std::string(call.text(name));
}

Culprit read_culprit(const ReadingContext& context, ScriptCall& call, std::string_view name) {
    if (call.skips()) return {};
    const Target target = call.next_is_text() ? read_credit(call, name) : read_target(call, name);
    if (const Character* character = character_of(context, target)) return {character->name, character->id};
    const auto* player = std::get_if<std::string>(&target);
    return {player != nullptr ? *player : ""};
}

bool exists(const ReadingContext& context, const Target& target) {
    if (const auto* player = std::get_if<std::string>(&target))
        return find_by_name(context.players, *player) != nullptr;
    const Character* character = character_of(context, target);
    if (character != nullptr) return !character->is_gone();
    return body_of(context, target) != nullptr ||
           find_component(context.added_zones, std::get<EntityId>(target)) != nullptr;
}

const Body* body_of(const ReadingContext& context, const Target& target) {
    if (const auto* id = std::get_if<EntityId>(&target)) return context.bodies.find(*id);
    const Character* character = character_of(context, target);
    return character != nullptr ? context.bodies.find(character->id) : nullptr;
}

std::string read_key(ScriptCall& call, std::size_t max_bytes) {
    std::string key(call.text("key"));
    if (key.empty() || key.size() > max_bytes || printable(key) != key)
        throw InputError("key must be printable text of 1 to {} bytes", max_bytes);
    return key;
}

std::optional<PublishedValue> read_published_value(ScriptCall& call) {
    if (call.skips()) return std::nullopt;
    if (call.next_is_flag()) return call.flag("value");
    if (call.next_is_text()) return public_text(call.text("value"));
    if (call.next_is_integer()) return published_integer(call.integer("value"));
    if (!call.next_is_number()) call.refuse_next("value", "a number, a string, true, false or nil");
    return call.number("value", -1e300, 1e300);
}

std::size_t place_of_word(std::string_view name, std::string_view word,
                          std::span<const std::string_view> words) {
    const auto found = std::ranges::find(words, word);
    if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
    std::string choices;
    for (const std::string_view& choice : words) {
        const char* before = choices.empty() ? "" : &choice == &words.back() ? " or " : ", ";
        choices += fmt::format("{}\"{}\"", before, choice);
    }
    throw InputError("{} must be {}, not \"{}\"", name, choices, public_text(word, max_key_bytes));
}

std::string public_text(std::string_view text, std::size_t max_bytes) {
    return std::string(cut_to(printable(cut_to(text, max_bytes)), max_bytes));
}

std::optional<Color> read_color(ScriptCall& call) {
    if (call.skips()) return std::nullopt;
    const std::string text = call.next_is_number() ? fmt::format("#{:06x}", call.whole("color", 0, 0xFFFFFF))
                                                   : std::string(call.text("color"));
    const std::optional color = text.starts_with('#') ? parse_color(text) : std::nullopt;
    if (!color)
        throw InputError(R"(color must be like "#8b5a2b", not "{}")", public_text(text, max_key_bytes));
    return Color{color->red, color->green, color->blue, 255};
}

}  // namespace rubble
