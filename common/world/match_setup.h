#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "common/world/level.h"
#include "common/world/settings.h"

namespace rubble {

/// Rises whenever the same setup and commands would give other hashes.
inline constexpr std::uint32_t simulation_revision = 3;

/// A game's rules, as Lua source.
struct Script {
    /// The file name that errors give.
    std::string name;
    std::string source;
    /// The source of each module that `require` may load, by its name: "a.b" for a/b.lua.
    std::map<std::string, std::string> modules;
    bool operator==(const Script&) const = default;
};

/// With the commands, all that a match's course depends on.
struct MatchSetup {
    std::shared_ptr<const Level> level;
    Settings settings;
    std::uint64_t seed = 0;
    std::optional<Script> rules;
};

}  // namespace rubble
