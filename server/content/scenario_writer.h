#pragma once

#include <optional>
#include <span>
#include <string>

#include "common/world/command.h"
#include "common/world/match_setup.h"

namespace rubble {

/// What a written scenario holds.
struct ScenarioDraft {
    /// Both relative to the scenario.
    std::string level_file;
    std::optional<std::string> rules_file;
    Settings settings;
    std::uint64_t seed = 0;
    Tick ticks = 0;
    /// In order of tick.
    std::span<const TimedCommand> commands;
    std::optional<std::string> checkpoint_file;
};

/// TOML that load_scenario() reads back to exactly the same settings, seed and commands. It leaves out
/// settings that have their default, and the keys of an input that did not change.
std::string scenario_text(const ScenarioDraft& draft);

}  // namespace rubble
