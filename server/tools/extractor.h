#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/recording/recording_file.h"

namespace rubble {

/// Writes a scenario that plays a recording up to a tick (or to its end), with its level and rules beside it.
/// Returns the files, the scenario first. Throws InputError, having written nothing, if
/// the tick is past the end or a file exists and `overwrite` is false.
std::vector<std::filesystem::path> extract_scenario(const RecordingFile& recording,
                                                    const std::filesystem::path& scenario,
                                                    std::optional<Tick> tick, bool overwrite);

}  // namespace rubble
