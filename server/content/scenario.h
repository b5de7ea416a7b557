#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/world/command.h"
#include "common/world/match_setup.h"
#include "common/world/view.h"

namespace rubble {

/// A check of the state once `tick` is reached: `do = "expect"`.
struct Expectation {
    Tick tick = 0;
    /// A place in the state's JSON, such as "terrain.solid_pixels" or "characters[0].y".
    std::string path;
    PublishedValue value;
    double tolerance = 0;
    /// The file and line, for the failure's message.
    std::string origin;
    /// Whose camera, labels and panels the state has; if empty, everyone's.
    std::string player;
};

/// A recording whose last tick a scenario begins at, as `extract --from` writes it.
struct ScenarioCheckpoint {
    std::filesystem::path path;
    std::shared_ptr<const Bytes> contents;
};

/// A match ready to play, from a scenario file or a bare level.
struct Scenario {
    MatchSetup setup;
    /// False if no seed was given, so that a server should draw one.
    bool seeded = false;
    std::optional<Tick> ticks;
    /// Both by tick, and in file order within a tick.
    std::vector<TimedCommand> commands;
    std::vector<Expectation> expectations;
    /// The `[server]` table as text, by key. It holds defaults for rubble-server's flags.
    std::map<std::string, std::string> server;
    std::vector<std::string> warnings;
    std::optional<ScenarioCheckpoint> checkpoint;
};

/// What the command line lays over the files. Later entries win.
struct LoadOptions {
    /// KEY=VALUE
    std::vector<std::string> settings;
    /// NAME=ROLE
    std::vector<std::string> layer_roles;
    /// If set, it gets each file on disk as that is asked for, so that one that fails to load can be watched.
    std::vector<std::filesystem::path>* files_read = nullptr;
};

/// Files by their relative paths, with forward slashes.
using MemoryFiles = std::map<std::string, Bytes>;

/// Reads a scenario, a Tiled map, a PNG or an extracted level. Throws InputError.
Scenario load_scenario(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same, where `path` and all the files that it names are in memory.
Scenario load_scenario(const std::filesystem::path& path, const MemoryFiles& files,
                       const LoadOptions& options);

/// What a server plays when it is given no level.
Scenario builtin_scenario(const LoadOptions& options = {});

}  // namespace rubble
