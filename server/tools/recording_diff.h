#pragma once

#include <string>
#include <vector>

#include "common/recording/recording_file.h"

namespace rubble {

/// A line for each first way in which two recordings differ: their setups, their commands, their hashes, a
/// field that can be seen, their lengths. None if they hold the same match. Nothing is simulated, so they
/// may be of any builds. Throws an InputError that names a file that makes no sense.
std::vector<std::string> diff_recordings(const RecordingFile& a, const RecordingFile& b);

}  // namespace rubble
