#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "common/world/arguments.h"
#include "server/script/script_limits.h"
#include "server/sim/rules/chat.h"
#include "server/sim/rules/documents.h"
#include "server/sim/rules/rules.h"

// How players' commands and the backend's signals reach the script.
namespace rubble {
namespace {

/// However many commands arrive together, the tick's other hooks keep this much.
constexpr std::int64_t steps_spared_by_commands = max_script_steps_per_tick / 2;
/// Past this many, commands wait no longer.
constexpr std::size_t max_waiting_commands = 8'192;

}  // namespace

void Rules::before_command(const Command& command) {
    const auto* said = std::get_if<PlayerCommand>(&command);
    if (said != nullptr ? is_present(said->player) : std::holds_alternative<Signal>(command))
        unheard_.push_back(command);
    const auto* leaving = std::get_if<Leave>(&command);
    if (leaving == nullptr) return;
    const auto is_theirs = [&](const Command& waiting) {
        const auto* theirs = std::get_if<PlayerCommand>(&waiting);
        return theirs != nullptr && theirs->player == leaving->player;
    };
    // A player's last words are heard while they are still there.
    if (std::ranges::any_of(unheard_, is_theirs)) run_phase([&] { tell_commands(); });
    std::erase_if(unheard_, is_theirs);
}

void Rules::limit_waiting_commands() {
    // After an error they wait for the next round's script, which may have a line of chat to keep from
    // others.
    while (unheard_.size() > max_waiting_commands) unheard_.pop_front();
}

void Rules::tell_commands() {
    while (!unheard_.empty() &&
           (script_->steps_left() > steps_spared_by_commands || unheard_.size() > max_waiting_commands)) {
        const Command command = std::move(unheard_.front());
        unheard_.pop_front();
        tell_command(command);
        tell_events();
    }
}

void Rules::tell_command(const Command& command) {
    const auto* said = std::get_if<PlayerCommand>(&command);
    const std::string& text = said != nullptr ? said->args : std::get<Signal>(command).args;
    if (text.size() > max_arguments_bytes) return;
    const auto json = nlohmann::json::parse(text, nullptr, false);
    if (!json.is_object()) return;
    const ScriptValue args = script_value_of_json(json);
    if (said == nullptr) return call(Hook::signal, {std::get<Signal>(command).name, args});
    if (!ask(Hook::command, {said->player, said->name, args}).is_false())
        chat(host_.context<RoundContext>().events, *said);
}

}  // namespace rubble
