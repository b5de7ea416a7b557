#include "common/recording/earlier_files.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

std::vector<EarlierFile> earlier_files(const RecordingFile& recording) try {
    std::vector<EarlierFile> files;
    for (auto link = recording.continuation(); link;) {
        if (link->previous_file.empty())
            throw InputError("the ticks up to {} were not recorded", link->previous_tick);
        const RecordingFile earlier(recording.path().parent_path() / link->previous_file);
        const Extent& extent = earlier.extent();
        if (link->previous_tick < extent.first_tick || link->previous_tick > extent.last_tick) {
            throw InputError("{} has ticks {} to {}, and should reach tick {}", earlier.name(),
                             extent.first_tick, extent.last_tick, link->previous_tick);
        }
        files.push_back({earlier.path(), link->previous_tick, link->previous_hash});
        link = earlier.continuation();
    }
    std::ranges::reverse(files);
    return files;
} catch (const InputError& error) {
    throw InputError("{}: it starts at tick {}, so simulating it needs {}, in the same folder: {}",
                     recording.name(), recording.extent().first_tick, describe(*recording.continuation()),
                     error.what());
}

std::string describe(const Continuation& continuation) {
    const std::string previous = printable(continuation.previous_file);
    if (continuation.earlier_files <= 1) return "the file before it, " + previous;
    return fmt::format("the {} files before it, from {} to {}", continuation.earlier_files,
                       printable(continuation.first_file), previous);
}

}  // namespace rubble
