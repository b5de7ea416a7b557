#include <array>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/arguments.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/documents.h"

// The calls whose only effect is an event, for a client or the host to act on.
namespace rubble {
namespace {

constexpr std::int64_t steps_per_output = 2'000;
constexpr std::int64_t steps_per_document_byte = 8;
constexpr std::size_t max_menu_choices = 32;
constexpr std::size_t max_log_line_bytes = 1'000;

std::string read_command_name(ScriptCall& call) {
    const std::string_view name = call.text("name");
    check_command_name(name);
    return std::string(name);
}

std::string paid_document_text(ScriptCall& call, const nlohmann::json& document) {
    std::string text = document_text(document);
    call.spend(steps_per_output + steps_per_document_byte * std::ssize(text));
    return text;
}

ScriptValue call_log(ScriptCall& call, const RoundContext& context) {
    call.spend(steps_per_output);
    std::string line;
    for (bool is_first = true; call.has_more(); is_first = false) {
        if (!is_first) line += ' ';
        call.append_anything(line, max_log_line_bytes);
    }
    context.events.report({.type = EventType::log, .text = public_text(line, max_log_line_bytes)});
    return {};
}

ScriptValue call_report(ScriptCall& call, const RoundContext& context) {
    std::string name = read_command_name(call);
    std::string text = paid_document_text(call, read_json_object(call, "table"));
    context.events.report({.type = EventType::report, .by = std::move(name), .text = std::move(text)});
    return {};
}

ScriptValue call_next_level(ScriptCall& call, const RoundContext& context) {
    call.spend(steps_per_output);
    const std::string_view name = call.text("name");
    if (name.empty() || public_text(name) != name)
        throw InputError("name must be printable text of 1 to {} bytes", max_text_bytes);
    context.events.report({.type = EventType::next_level, .text = std::string(name)});
    return {};
}

ScriptValue call_menu(ScriptCall& call, const RoundContext& context, const ReadingContext& scene) {
    const Player* player = read_player(scene.players, call);
    std::string name = read_command_name(call);
    nlohmann::json menu{{"title", public_text(call.text("title"))}, {"choices", nlohmann::json::array()}};
    nlohmann::json& choices = menu["choices"];
    call.list("choices", [&](ScriptCall& choice) {
        if (choices.size() == max_menu_choices)
            throw InputError("a menu has at most {} choices", max_menu_choices);
        choices.push_back(public_text(choice.text("a choice")));
    });
    std::string text = paid_document_text(call, menu);
    if (player == nullptr) return false;
    context.events.report(
        {.type = EventType::menu, .player = player->name, .by = std::move(name), .text = std::move(text)});
    return true;
}

}  // namespace

std::span<const RulesFunction> output_functions() {
    static constexpr std::array functions{
        rules_function<call_log>("log"), rules_function<call_report>("report"),
        rules_function<call_next_level>("next_level"), rules_function<call_menu>("menu")};
    return functions;
}

}  // namespace rubble
