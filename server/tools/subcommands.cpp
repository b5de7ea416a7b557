#include "server/tools/subcommands.h"

#include <ostream>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/text.h"
#include "common/recording/playback.h"
#include "server/script/profile.h"
#include "server/tools/batch_verifier.h"
#include "server/tools/extractor.h"
#include "server/tools/info.h"
#include "server/tools/recording_diff.h"
#include "server/tools/scenario_runner.h"

namespace rubble {
namespace {

bool names_recording(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".rubble" || is_recording(path);
}

Scenario load_and_warn(const ReplayArguments& arguments, Console console) {
    Scenario scenario = load_scenario(arguments.files.front(), arguments.load);
    for (const std::string& warning : scenario.warnings) console.log << "warning: " << warning << '\n';
    return scenario;
}

/// Returns whether it is damaged.
bool warn_of_damage(const RecordingFile& file, Console console) {
    const Extent& extent = file.extent();
    if (extent.ending != FileEnding::damaged) return false;
    console.log << fmt::format("{}: damaged after tick {}: {}\n", file.name(), extent.last_tick,
                               extent.damage);
    return true;
}

/// What the rules would have told a server. Beside JSON, which lists it too, it all goes to the log.
void print_rules_output(const Simulation& simulation, bool as_json, Console console) {
    std::ostream& list = as_json ? console.log : console.results;
    for (const Event& event : simulation.events()) {
        if (!kind_of(event.type).is(event_trait::host_only)) continue;
        const std::string text = printable(event.text);
        if (event.type == EventType::log) console.log << fmt::format("tick {}: {}\n", event.tick, text);
        if (event.type == EventType::report)
            list << fmt::format("tick {}: report {} {}\n", event.tick, printable(event.by), text);
        if (event.type == EventType::next_level)
            list << fmt::format("tick {}: next level {}\n", event.tick, text);
    }
}

}  // namespace

int replay_run(const ReplayArguments& arguments, Console console) {
    const std::string name = printable(arguments.files.front());
    if (names_recording(arguments.files.front())) {
        throw InputError(
            "{}: `run` plays scenarios; `verify` plays a recording, and `extract` makes a scenario of it",
            name);
    }
    Scenario scenario = load_and_warn(arguments, console);
    if (arguments.seed) scenario.setup.seed = *arguments.seed;
    const auto each_tick = [&](const Simulation& simulation) {
        print_rules_output(simulation, arguments.json, console);
    };
    RunOptions options{arguments.ticks, arguments.output, arguments.overwrite, arguments.json, each_tick};
    options.reload_every = arguments.reload_every;
    ScriptProfile profile;
    if (arguments.profile) options.profile = &profile;
    if (arguments.checkpoint_every_s)
        options.checkpoint_every = std::max<Tick>(ticks_in(*arguments.checkpoint_every_s), 1);
    const RunResult run = run_scenario(scenario, options, progress_reports([&](const std::string& line) {
                                           console.log << name << ": " << line << '\n';
                                       }));

    for (const std::string& remark : run.remarks) console.log << remark << '\n';
    for (const ScriptFailure& error : run.script_errors)
        console.log << fmt::format("{}: the rules failed at tick {}: {}\n", name, error.tick, error.details);
    if (run.expectations_skipped > 0) {
        console.log << fmt::format("warning: {} expectations come after the last tick\n",
                                   run.expectations_skipped);
    }
    for (const std::string& failure : run.failures) console.log << failure << '\n';
    if (arguments.profile) (arguments.json ? console.log : console.results) << profile_text(profile);
    if (arguments.json) {
        console.results << state_text(report_of(run.simulation, run.events)) << '\n';
    } else {
        console.results << fmt::format("{}: ran {} ticks, hash {}", name,
                                       run.simulation.tick() - run.first_tick,
                                       hash_text(run.simulation.hashes().whole()));
        if (arguments.reload_every != 0) console.results << fmt::format("; reloaded {} times", run.reloads);
        const auto checked = std::ssize(scenario.expectations) - run.expectations_skipped;
        if (checked > 0)
            console.results << fmt::format("; met {} of {} expectations", run.expectations_met, checked);
        if (run.script_error_count > 0)
            console.results << fmt::format("; {} error{} in the rules", run.script_error_count,
                                           run.script_error_count == 1 ? "" : "s");
        console.results << '\n';
    }
    return run.failures.empty() && run.script_error_count == 0 ? 0 : 1;
}

int replay_verify(const ReplayArguments& arguments, Console console) {
    // `--junit *.rubble`, with the report's name forgotten, must not cost the first recording.
    if (arguments.output && names_recording(*arguments.output)) {
        throw InputError("{}: --junit names the report to write, and this is a recording",
                         printable(*arguments.output));
    }
    const std::vector<CheckedFile> checked = verify_files(arguments.files, arguments.json, console);
    int status = 0;
    for (const CheckedFile& file : checked) {
        if (file.result != "matched") status = std::max(status, file.result == "unreadable" ? 2 : 1);
    }
    if (arguments.output) write_file(*arguments.output, bytes_of(junit_xml(checked)));
    return status;
}

int replay_diff(const ReplayArguments& arguments, Console console) {
    const RecordingFile first(arguments.files.at(0));
    const RecordingFile second(arguments.files.at(1));
    bool is_damaged = warn_of_damage(first, console);
    is_damaged |= warn_of_damage(second, console);
    const std::vector<std::string> lines = diff_recordings(first, second);
    for (const std::string& line : lines) console.results << line << '\n';
    if (lines.empty())
        console.results << fmt::format("no difference in {} ticks\n",
                                       first.extent().last_tick - first.extent().first_tick);
    return lines.empty() && !is_damaged ? 0 : 1;
}

int replay_info(const ReplayArguments& arguments, Console console) {
    const std::string& path = arguments.files.front();
    if (!names_recording(path)) {
        console.results << level_info(*load_and_warn(arguments, console).setup.level, arguments.json);
        return 0;
    }
    if (!arguments.load.layer_roles.empty()) {
        throw InputError("{}: a recording's layers have their roles already, so --layer cannot apply",
                         printable(path));
    }
    const RecordingFile file(path);
    console.results << recording_info(file, arguments.json);
    return file.extent().ending == FileEnding::damaged ? 1 : 0;
}

int replay_extract(const ReplayArguments& arguments, Console console) {
    const RecordingFile file(arguments.files.front());
    warn_of_damage(file, console);
    const auto beside = std::filesystem::path(arguments.files.front()).replace_extension(".toml");
    for (const auto& written : extract_scenario(file, arguments.output.value_or(beside), arguments.ticks,
                                                arguments.overwrite, arguments.from)) {
        console.results << printable(written.string()) << '\n';
    }
    return 0;
}

}  // namespace rubble
