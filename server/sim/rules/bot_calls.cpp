// Players that the server plays, and sending characters somewhere.
#include "server/sim/bots/bots.h"
#include "server/sim/characters/players.h"
#include "server/sim/rules/calls.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_bot = 1'000;
/// The search itself has a budget of its own.
constexpr std::int64_t steps_per_destination = 100;

ScriptValue call_add_bot(ScriptCall& call, const BotsContext& context) {
    call.spend(steps_per_bot);
    std::string name;
    if (!call.skips()) {
        name = call.text("name");
        if (name.empty() || public_text(name, max_name_bytes) != name)
            throw InputError("name must be 1 to {} bytes of printable text", max_name_bytes);
    }
    const std::optional<std::string> given = add_bot(context, name);
    return given ? ScriptValue(*given) : ScriptValue();
}

ScriptValue call_remove_bot(ScriptCall& call, const BotsContext& context) {
    call.spend(steps_per_destination);
    return remove_bot(context, std::string(call.text("name")));
}

/// Rules seldom know the height of uneven ground, so a point just inside it stands for the surface above.
Pixel out_of_the_ground(const Mask& blocked, Pixel point) {
    constexpr int deepest_px = 32;
    for (int rise = 0; rise <= deepest_px; ++rise) {
        if (!blocked.at(point - Pixel{0, rise})) return point - Pixel{0, rise};
    }
    return point;
}

ScriptValue call_go_to(ScriptCall& call, const CharacterContext& context) {
    call.spend(steps_per_destination);
    Character* character = character_of(context, read_body_id(call));
    std::optional<Pixel> destination;
    if (call.has_more()) destination = out_of_the_ground(context.world.blocked(), rounded(read_point(call)));
    if (character == nullptr || !character->alive || character->is_controlled()) return false;
    if (!destination && !character->destination) return false;
    character->destination = destination;
    character->input = idle_input(*character);
    return true;
}

}  // namespace

std::span<const RulesFunction> bot_functions() {
    static constexpr std::array functions{rules_function<call_add_bot>("add_bot"),
                                          rules_function<call_remove_bot>("remove_bot"),
                                          rules_function<call_go_to>("go_to")};
    return functions;
}

}  // namespace rubble
