#include "server/tools/scenario_runner.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/recorder/recorder.h"
#include "server/recorder/restore.h"
#include "server/tools/state_path.h"

namespace rubble {
namespace {

constexpr std::size_t max_shown_value_bytes = 200;
constexpr std::size_t max_shown_script_errors = 10;

Tick length_of_run(const Scenario& scenario, const RunOptions& options) {
    if (options.ticks) return *options.ticks;
    if (scenario.ticks) return *scenario.ticks;
    const Expectation* last = scenario.expectations.empty() ? nullptr : &scenario.expectations.back();
    if (scenario.commands.empty() && last == nullptr) {
        throw InputError("nothing says how long to run: pass --ticks N, or put `ticks = N` in a scenario");
    }
    return std::max(scenario.commands.empty() ? 0 : scenario.commands.back().tick + 1,
                    last == nullptr ? 0 : last->tick);
}

void check_begins_in_time(const Scenario& scenario, Tick first_tick, Tick last_tick) {
    Tick earliest = last_tick;
    if (!scenario.commands.empty()) earliest = std::min(earliest, scenario.commands.front().tick);
    if (!scenario.expectations.empty()) earliest = std::min(earliest, scenario.expectations.front().tick);
    if (earliest >= first_tick) return;
    throw InputError(
        "{}: the scenario begins with this checkpoint, at tick {}, so it can neither end nor have an "
        "entry at tick {}",
        printable(scenario.checkpoint->path.string()), first_tick, earliest);
}

StatePath path_of(const Expectation& expectation) try {
    return StatePath(expectation.path);
} catch (const InputError& error) {
    throw InputError("{}: {}", expectation.origin, error.what());
}

std::string shown_value(const nlohmann::ordered_json& value) {
    if (value.is_number_float()) return fmt::format("{}", value.get<double>());
    const std::string text = value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    return printable(cut_to(text, max_shown_value_bytes)) +
           (text.size() > max_shown_value_bytes ? "..." : "");
}

bool is_close(const nlohmann::ordered_json& actual, const nlohmann::ordered_json& expected,
              double tolerance) {
    if (!actual.is_number() || !expected.is_number()) return actual == expected;
    // A double would take neighbouring 64-bit integers for equal.
    const auto exactly = [](const nlohmann::ordered_json& number) { return number.get<long double>(); };
    return std::abs(exactly(actual) - exactly(expected)) <= tolerance;
}

/// Nothing if it is met.
std::optional<std::string> failure_of(const Expectation& expectation, const nlohmann::ordered_json& state) {
    const auto expected =
        std::visit([](const auto& value) { return nlohmann::ordered_json(value); }, expectation.value);
    std::string actual_text;
    try {
        const auto actual = path_of(expectation).find_in(state);
        if (is_close(actual, expected, expectation.tolerance)) return std::nullopt;
        actual_text = shown_value(actual);
    } catch (const InputError& missing) {
        actual_text = fmt::format("nothing: {}", missing.what());
    }
    const std::string margin = expectation.tolerance > 0 ? fmt::format(" ± {}", expectation.tolerance) : "";
    return fmt::format("{}: at tick {}, {}: expected {}{}, actual {}", expectation.origin, expectation.tick,
                       printable(expectation.path), shown_value(expected), margin, actual_text);
}

/// Takes in the tick that the simulation is at, and drops the expectations that were due from `pending`.
void observe_tick(RunResult& run, std::span<const Expectation>& pending, bool keep_events) {
    const Simulation& simulation = run.simulation;
    if (keep_events)
        run.events.insert(run.events.end(), simulation.events().begin(), simulation.events().end());
    if (pending.empty() || pending.front().tick != simulation.tick()) return;
    auto state = state_json(report_of(simulation, run.events));
    for (; !pending.empty() && pending.front().tick == simulation.tick(); pending = pending.subspan(1)) {
        const Expectation& expectation = pending.front();
        state.update(cues_json(simulation.view(), expectation.player));
        if (!expectation.player.empty() &&
            std::ranges::count(simulation.view().characters, expectation.player, &CharacterView::name) == 0) {
            run.failures.push_back(fmt::format("{}: at tick {}, there is no player \"{}\"",
                                               expectation.origin, expectation.tick,
                                               printable(expectation.player)));
        } else if (auto failure = failure_of(expectation, state)) {
            run.failures.push_back(std::move(*failure));
        } else {
            ++run.expectations_met;
        }
    }
}

/// An error that was expected once may come again, as it does when the next round loads the same rules.
void observe_errors(RunResult& run, const Scenario& scenario, std::set<std::string>& expected) {
    for (ScriptFailure& failure : script_failures(run.simulation)) {
        if (is_expected(failure, scenario.expectations)) expected.insert(failure.message);
        if (expected.contains(failure.message)) continue;
        ++run.script_error_count;
        if (run.script_errors.size() < max_shown_script_errors &&
            std::ranges::count(run.script_errors, failure.message, &ScriptFailure::message) == 0)
            run.script_errors.push_back(std::move(failure));
    }
}

}  // namespace

bool is_expected(const ScriptFailure& failure, std::span<const Expectation> expectations) {
    const std::string type(name_of(EventType::script_error));
    return std::ranges::any_of(expectations, [&](const Expectation& expectation) {
        const std::string& path = expectation.path;
        if (expectation.tick < failure.tick || !path.starts_with("events")) return false;
        if (path.find("type=" + type) != std::string::npos)
            return !path.ends_with(".length") || expectation.value != PublishedValue(0.0);
        return expectation.value == PublishedValue(type) ||
               expectation.value == PublishedValue(failure.message);
    });
}

RunResult run_scenario(const Scenario& scenario, const RunOptions& options, const ReplayProgress& progress) {
    const Tick ticks = length_of_run(scenario, options);
    bool keep_events = options.keep_events;
    for (const Expectation& expectation : scenario.expectations)
        keep_events |= path_of(expectation).root() == "events";

    Restored start = begin_scenario(scenario);
    const Tick first_tick = start.simulation.tick();
    check_begins_in_time(scenario, first_tick, ticks);
    RunResult run{.simulation = std::move(start.simulation),
                  .remarks = std::move(start.remarks),
                  .first_tick = first_tick};
    std::optional<Recorder> recorder;
    if (options.record) {
        recorder.emplace(*options.record, run.simulation,
                         RecorderOptions{.overwrite = options.overwrite,
                                         .wait_for_disk = true,
                                         .checkpoint_every = options.checkpoint_every},
                         FileLabel{.needs_checkpoint = scenario.checkpoint.has_value()});
    }
    std::span<const Expectation> pending = scenario.expectations;
    std::set<std::string> expected_errors;
    const auto observe = [&] {
        observe_tick(run, pending, keep_events);
        observe_errors(run, scenario, expected_errors);
        if (options.each_tick) options.each_tick(run.simulation);
    };
    observe();
    auto next = scenario.commands.begin();
    Tick reloaded_tick = first_tick;
    for (Tick tick = first_tick; tick < ticks; ++tick) {
        if (options.reload_every != 0 && tick - reloaded_tick >= options.reload_every &&
            run.simulation.can_checkpoint_exactly()) {
            run.simulation =
                Simulation(run.simulation.setup(), run.simulation.checkpoint().encode(), Restore::exact);
            reloaded_tick = tick;
            ++run.reloads;
        }
        if (options.profile != nullptr && tick == reloaded_tick)
            run.simulation.profile_rules(*options.profile);
        std::vector<Command> commands;
        for (; next != scenario.commands.end() && next->tick == tick; ++next)
            commands.push_back(next->command);
        run.simulation.step(commands);
        if (recorder) recorder->record(run.simulation, commands);
        observe();
        if (progress && tick % ticks_per_second == 0) progress(tick - first_tick, ticks - first_tick);
    }
    run.expectations_skipped = static_cast<int>(pending.size());
    if (recorder && !recorder->wait()) run.failures.push_back(*recorder->take_warning());
    return run;
}

}  // namespace rubble
