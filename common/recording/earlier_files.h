#pragma once

#include <functional>
#include <vector>

#include "common/recording/recording_file.h"

namespace rubble {

/// One of the files that a recording goes on from, and where the next one takes over from it.
struct EarlierFile {
    std::filesystem::path path;
    Tick last_tick = 0;
    std::uint64_t last_hash = 0;
};

/// The files that hold a match before `recording` does, oldest first. The search goes back to tick 0, or to a
/// file whose past `is_known`. Throws an InputError that says which are needed if one is missing or too
/// short.
std::vector<EarlierFile> earlier_files(const RecordingFile& recording,
                                       const std::function<bool(const Continuation&)>& is_known = {});

/// Such as "the 3 files before it, from a-1.rubble to a-3.rubble".
std::string describe(const FileChain& earlier);

}  // namespace rubble
