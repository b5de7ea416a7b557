#include "server/host/levels/level_files.h"

#include <algorithm>
#include <utility>

#include <sys/stat.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/scenario_runner.h"

namespace rubble {

FileStamp stamp_of(const std::filesystem::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return {};
    return {status.st_ino, status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Scenario load_level(LevelSource& source, const LevelOverrides& overrides) {
    // Stamped before they are read, where they are known, so that a save during the load is not missed.
    FileStamps known = std::exchange(source.files, {});
    for (auto& [path, stamp] : known) stamp = stamp_of(path);
    std::vector<std::filesystem::path> read{source.path};
    const auto keep_stamps = [&] {
        for (const auto& path : read)
            source.files[path] = known.contains(path) ? known[path] : stamp_of(path);
    };
    const LoadOptions options{overrides.settings, source.layer_roles, &read};
    try {
        Scenario scenario =
            source.path.empty() ? builtin_scenario(options) : load_scenario(source.path, options);
        keep_stamps();
        if (overrides.seed) scenario.setup.seed = *overrides.seed;
        scenario.seeded = scenario.seeded || overrides.seed;
        if (overrides.ticks) scenario.ticks = overrides.ticks;
        return scenario;
    } catch (const InputError&) {
        keep_stamps();
        throw;
    }
}

std::filesystem::path find_level(const std::filesystem::path& folder, const std::string& name) {
    const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == ".." || name.find('\0') != std::string::npos) {
        throw InputError("a level is a path inside the server's --level-dir, which \"{}\" is not",
                         printable(name));
    }
    for (const char* extension : {"", ".toml", ".tmx", ".tmj", ".png", ".rubble-level"}) {
        std::filesystem::path file = folder / (path.string() + extension);
        if (std::error_code absent; std::filesystem::is_regular_file(file, absent)) return file;
    }
    return folder / path;
}

std::vector<std::string> try_rules(Scenario scenario, Tick ticks, const std::vector<std::string>& players) {
    if (!scenario.setup.rules) {
        const Simulation can_begin(scenario.setup);
        return {};
    }
    auto place =
        std::ranges::find_if(scenario.commands, [](const TimedCommand& entry) { return entry.tick > 0; });
    for (const std::string& player : players) place = scenario.commands.insert(place, {0, Join{player}}) + 1;
    const RunResult run = run_scenario(scenario, {.ticks = std::min(ticks, scenario.ticks.value_or(ticks))});
    std::vector<std::string> errors;
    errors.reserve(run.script_errors.size());
    for (const ScriptFailure& failure : run.script_errors)
        errors.push_back(fmt::format("the rules fail at tick {}: {}", failure.tick, failure.details));
    return errors;
}

}  // namespace rubble
