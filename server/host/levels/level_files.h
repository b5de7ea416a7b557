#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/content/scenario.h"

// How the server gets from a name or a path to a scenario.
namespace rubble {

/// What the operator lays over every level that the server loads.
struct LevelOverrides {
    std::vector<std::string> settings;
    std::optional<std::uint64_t> seed;
    std::optional<Tick> ticks;
};

/// A stamp differs after a file has been written, replaced, made or deleted.
struct FileStamp {
    std::uint64_t inode = 0;
    std::int64_t bytes = -1;
    std::int64_t written_ns = 0;
    bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& path);

using FileStamps = std::map<std::filesystem::path, FileStamp>;

struct LevelSource {
    /// Empty for the built-in level.
    std::filesystem::path path;
    std::vector<std::string> layer_roles;
    /// Each file that the last load asked for, as it was then.
    FileStamps files;
    /// What find_level() was given, if the level was found so.
    std::string name;
};

/// Sets `source.files`, even if it throws InputError.
Scenario load_level(LevelSource& source, const LevelOverrides& overrides);

/// `name` is a path inside the folder, and may lack its extension. Throws InputError for any other path.
std::filesystem::path find_level(const std::filesystem::path& folder, const std::string& name);

/// Plays the start of a scenario at full speed, for up to `ticks`, with these players standing by. Returns
/// the errors in its rules that it does not expect, each with its traceback. Throws InputError if the match
/// cannot begin.
std::vector<std::string> try_rules(Scenario scenario, Tick ticks,
                                   const std::vector<std::string>& players = {});

}  // namespace rubble
