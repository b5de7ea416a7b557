#pragma once

#include <string>

#include "common/recording/recording_file.h"

// What `rubble-replay info` prints: one line of JSON, or lines for people.
namespace rubble {

std::string level_info(const Level& level, bool as_json);
std::string recording_info(const RecordingFile& recording, bool as_json);

}  // namespace rubble
