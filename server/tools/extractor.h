#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/recording/recording_file.h"

namespace rubble {

/// Writes a scenario that plays a recording up to `tick` (or to its end), with its level and rules beside it.
/// If it is to begin at `from`, or the recording does not begin with its match, a checkpoint lies there too.
/// Returns the files, the scenario first. Throws InputError, having written nothing, if the recording lacks
/// either tick, or a file exists and `overwrite` is false.
std::vector<std::filesystem::path> extract_scenario(const RecordingFile& recording,
                                                    const std::filesystem::path& scenario,
                                                    std::optional<Tick> tick, bool overwrite,
                                                    std::optional<Tick> from = std::nullopt);

}  // namespace rubble
