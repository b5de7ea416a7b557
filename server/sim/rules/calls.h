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
/// Revision 1 lacks these.
std::span<const RulesFunction> attribute_functions();
std::span<const RulesFunction> output_functions();

/// To one player, or to all if the name is empty.
void send_message(EventLog& events, ScriptCall& call, std::string_view text, std::string player);

Vec2 read_point(ScriptCall& call, std::string_view x = "x", std::string_view y = "y");
Vec2 read_velocity(ScriptCall& call);
BodyId read_body_id(ScriptCall& call);
/// Null if they are not in the match. A player can leave at any time, so that is no error.
template <typename Characters>
auto* read_character(Characters& characters, ScriptCall& call) {
    call.spend(std::ssize(characters) / 4);
    return find_character(characters, call.text("player"));
}
/// An optional player, as a name that is empty without one.
std::string read_credit(ScriptCall& call, std::string_view name);

Target read_target(ScriptCall& call, std::string_view name = "target");
bool exists(const ReadingContext& context, const Target& target);

/// Of a published value or an attribute. The value is none for nil.
std::string read_key(ScriptCall& call, std::size_t max_bytes);
std::optional<PublishedValue> read_published_value(ScriptCall& call);

/// Throws an InputError that lists what `name` may be.
std::size_t place_of_word(std::string_view name, std::string_view word,
                          std::span<const std::string_view> words);

/// Text as clients may be shown it: printable, and cut short.
std::string public_text(std::string_view text, std::size_t max_bytes = max_text_bytes);

}  // namespace rubble
