#include <charconv>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include <CLI/CLI.hpp>

#include "server/tools/subcommands.h"

namespace rubble {
namespace {

/// CLI11 would wrap a negative number around, and clamp a huge one.
std::string why_not_whole(const std::string& text) {
    std::uint64_t number = 0;
    const char* const end = text.data() + text.size();
    const auto read = std::from_chars(text.data(), end, number);
    return read.ec == std::errc() && read.ptr == end ? ""
                                                     : "give a whole number from 0 up, of at most 64 bits";
}

std::string why_not_seconds(const std::string& text) {
    char* end = nullptr;
    const double seconds = std::strtod(text.c_str(), &end);
    return *end == '\0' && seconds > 0 && seconds <= 1e6 ? "" : "give seconds above 0, up to 1000000";
}

int replay_main(int argc, char** argv) {
    CLI::App app("Plays scenarios, and checks, compares and takes apart recordings.", "rubble-replay");
    app.set_version_flag("--version", RUBBLE_VERSION);
    app.require_subcommand(1);
    app.failure_message([](const CLI::App* program, const CLI::Error& error) {
        if (program->get_subcommands().empty()) return program->help();
        return "rubble-replay: " + std::string(error.what()) + "; see --help\n";
    });
    ReplayArguments arguments;
    int status = 0;
    const auto subcommand = [&](const char* name, const char* help, const char* files, int count,
                                auto action) {
        CLI::App* command = app.add_subcommand(name, help);
        command->add_option(files, arguments.files)->required()->expected(std::abs(count), count);
        command->callback([&, action] { status = action(arguments, {std::cout, std::cerr}); });
        return command;
    };
    const auto repeatable = [](CLI::Option* option, const char* form) {
        option->type_name(form)->allow_extra_args(false);
    };
    const CLI::Validator whole(why_not_whole, "");
    const CLI::Validator seconds(why_not_seconds, "");

    CLI::App* run = subcommand("run", "Play a scenario at full speed and check its expectations", "SCENARIO",
                               1, replay_run);
    run->add_option("--ticks", arguments.ticks, "Stop after this many ticks")->check(whole);
    run->add_option("--seed", arguments.seed, "Use this seed in place of the scenario's")->check(whole);
    repeatable(run->add_option("--set", arguments.load.settings, "Override a setting"), "KEY=VALUE");
    run->add_option("--record", arguments.output, "Write a recording")->type_name("FILE");

    run->add_option("--checkpoint-every", arguments.checkpoint_every_s,
                    "Between the recording's checkpoints (default: 300)")
        ->type_name("SECONDS")
        ->check(seconds);
    run->add_option("--reload-every", arguments.reload_every,
                    "Save and load the match this often, which must change nothing")
        ->type_name("TICKS")
        ->check(whole)
        ->check(CLI::Range(Tick{1}, Tick{UINT32_MAX}).description(""));

    run->add_flag("--profile", arguments.profile, "List the rules' steps by function and line");

    CLI::App* verify = subcommand("verify", "Simulate recordings again and compare every tick", "RECORDING",
                                  -1, replay_verify);
    verify->add_option("--junit", arguments.output, "Write the results as JUnit XML")->type_name("FILE");

    subcommand("diff", "Show where two recordings first differ", "RECORDING", 2, replay_diff);
    CLI::App* info = subcommand("info", "Describe a level, a recording or a save", "FILE", 1, replay_info);

    CLI::App* extract =
        subcommand("extract", "Turn a recording into a scenario", "RECORDING", 1, replay_extract);
    extract->add_option("--from", arguments.from, "Begin the scenario at this tick, from a checkpoint")
        ->check(whole);
    extract->add_option("--tick", arguments.ticks, "End the scenario at this tick")->check(whole);
    extract
        ->add_option("-o,--output", arguments.output, "The scenario to write (default: beside the recording)")
        ->type_name("FILE.toml");

    for (CLI::App* command : {run, info}) {
        repeatable(command->add_option("--layer", arguments.load.layer_roles, "Give a layer a role"),
                   "NAME=ROLE");
    }
    for (CLI::App* command : {run, verify, info}) command->add_flag("--json", arguments.json, "Print JSON");
    for (CLI::App* command : {run, extract})
        command->add_flag("--overwrite", arguments.overwrite, "Replace files that exist");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (!std::cout.flush()) throw std::runtime_error("cannot write the results");
    return status;
}

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) try {
    // A file past its size limit is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    return rubble::replay_main(argc, argv);
} catch (const std::exception& error) {
    std::cerr << "rubble-replay: " << error.what() << '\n';
    return 2;
}
