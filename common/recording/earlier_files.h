#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/recording/recording_file.h"

// In format 2, a round's file can only be simulated from the start of its match's first file.
namespace rubble {

/// One of the files that a recording goes on from, and where the next one takes over from it.
struct EarlierFile {
    std::filesystem::path path;
    Tick last_tick = 0;
    std::uint64_t last_hash = 0;
};

/// The files that hold a match before `recording` does, oldest first, if it has a Continuation. Throws an
/// InputError that says which are needed if one is missing or too short.
std::vector<EarlierFile> earlier_files(const RecordingFile& recording);

/// Such as "the 3 files before it, from a-1.rubble to a-3.rubble".
std::string describe(const Continuation& continuation);

}  // namespace rubble
