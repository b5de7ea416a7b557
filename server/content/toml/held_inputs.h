#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "common/world/command.h"

namespace rubble {

/// The `do` of each kind of Command, in the variant's order, and then of an expectation.
inline constexpr std::array<std::string_view, std::variant_size_v<Command> + 1> action_names{
    "join", "leave", "input", "carve", "fill", "shatter", "shoot", "restart", "command", "signal", "expect"};

/// The controls that each player holds. An `input` entry gives only what changes, so the reader and the
/// writer both follow the commands through this.
class HeldInputs {
public:
    Input of(const std::string& player) const {
        const auto held = inputs_.find(player);
        return held == inputs_.end() ? Input{} : held->second;
    }

    bool has_joined(const std::string& player) const { return joined_.contains(player); }

    std::size_t player_count() const { return joined_.size(); }

    void follow(const Command& command) {
        if (const auto* set = std::get_if<SetInput>(&command)) inputs_[set->player] = set->input;
        if (const auto* join = std::get_if<Join>(&command);
            join != nullptr && joined_.insert(join->player).second) {
            inputs_.erase(join->player);
        }
        if (const auto* leave = std::get_if<Leave>(&command)) {
            joined_.erase(leave->player);
            inputs_.erase(leave->player);
        }
    }

private:
    std::map<std::string, Input> inputs_;
    std::set<std::string> joined_;
};

}  // namespace rubble
