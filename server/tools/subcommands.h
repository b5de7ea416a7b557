#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "server/content/scenario.h"

// The subcommands of rubble-replay. Each returns its exit status, or throws InputError.
namespace rubble {

struct ReplayArguments {
    std::vector<std::string> files;
    LoadOptions load;
    std::optional<Tick> ticks;
    std::optional<Tick> from;
    std::optional<double> checkpoint_every_s;
    Tick reload_every = 0;
    std::optional<std::uint64_t> seed;
    /// The recording of `run`, the JUnit XML of `verify`, or the scenario of `extract`.
    std::optional<std::string> output;
    bool overwrite = false;
    bool json = false;
    bool profile = false;
};

struct Console {
    std::ostream& results;
    std::ostream& log;
};

int replay_run(const ReplayArguments& arguments, Console console);
int replay_verify(const ReplayArguments& arguments, Console console);
int replay_diff(const ReplayArguments& arguments, Console console);
int replay_info(const ReplayArguments& arguments, Console console);
int replay_extract(const ReplayArguments& arguments, Console console);

}  // namespace rubble
