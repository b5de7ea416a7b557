#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/world/state_json.h"
#include "server/content/scenario.h"
#include "server/recorder/progress.h"
#include "server/recorder/script_errors.h"
#include "server/recorder/section_writer.h"
#include "server/sim/simulation.h"

namespace rubble {

inline StateReport report_of(const Simulation& simulation, std::span<const Event> events) {
    return {simulation.setup().settings, simulation.world(), simulation.view(), simulation.hashes().whole(),
            events};
}

struct RunOptions {
    /// Without it or the scenario's own, the run ends after the scenario's last entry.
    std::optional<Tick> ticks;
    std::optional<std::filesystem::path> record;
    bool overwrite = false;
    /// Keep every event for the result, even if no expectation needs them.
    bool keep_events = false;
    /// Sees each tick as it is reached, from the first on.
    std::function<void(const Simulation&)> each_tick;
    /// In ticks: between the recording's checkpoints, and between saving and loading the match, or 0 for
    /// never.
    Tick checkpoint_every = default_checkpoint_ticks;
    Tick reload_every = 0;
    /// Gets where the rules' steps go. It must outlive the result.
    ScriptProfile* profile = nullptr;
};

struct RunResult {
    Simulation simulation;
    std::vector<Event> events;
    int expectations_met = 0;
    /// Those past the tick at which RunOptions stopped it.
    int expectations_skipped = 0;
    /// A line for each expectation that was not met, and for a recording that could not be finished.
    std::vector<std::string> failures;
    /// The first few different errors in the rules that the scenario does not expect, and how many there
    /// were.
    std::vector<ScriptFailure> script_errors;
    int script_error_count = 0;
    /// What has changed since the scenario's checkpoint was taken.
    std::vector<std::string> remarks;
    int reloads = 0;
    Tick first_tick = 0;
};

/// Whether an expectation at its tick or later asks for a `script_error` event, or for its text.
bool is_expected(const ScriptFailure& failure, std::span<const Expectation> expectations);

/// Plays a scenario at full speed. Throws InputError before the first tick if it cannot.
RunResult run_scenario(const Scenario& scenario, const RunOptions& options = {},
                       const ReplayProgress& progress = {});

}  // namespace rubble
