#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/tools/junit.h"
#include "server/tools/subcommands.h"

namespace rubble {

/// Verifies recordings on every core, and prints the outcomes in the order given. The files of one match
/// share one simulation, so a folder of rounds takes as long as its match.
std::vector<CheckedFile> verify_files(std::span<const std::string> paths, bool as_json, Console console);

}  // namespace rubble
