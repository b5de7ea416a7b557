#pragma once

#include "server/content/scenario.h"

namespace rubble {

inline constexpr const char* builtin_scenario_path = "demo/demo.toml";
inline constexpr const char* builtin_map_path = "demo/demo.tmx";

/// The demo level's files, by their paths within examples/. The build generates the body.
MemoryFiles builtin_files();

}  // namespace rubble
