#include "server/sim/rules/chat.h"

#include <nlohmann/json.hpp>

#include "common/core/text.h"
#include "server/sim/rules/calls.h"

namespace rubble {

void chat(EventLog& events, const PlayerCommand& command) {
    if (command.name != "say") return;
    const auto args = nlohmann::json::parse(command.args, nullptr, false);
    if (!args.contains("text") || !args["text"].is_string()) return;
    const std::string_view text = trimmed(args["text"].get_ref<const std::string&>());
    if (!text.empty())
        events.report({.type = EventType::chat, .player = command.player, .text = public_text(text)});
}

}  // namespace rubble
