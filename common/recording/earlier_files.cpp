#include "common/recording/earlier_files.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {

std::vector<EarlierFile> earlier_files(const RecordingFile& recording,
                                       const std::function<bool(const Continuation&)>& is_known) try {
    std::vector<EarlierFile> files;
    for (auto link = recording.continuation(); link && !(is_known && is_known(*link));) {
        if (link->earlier.last.empty())
            throw InputError("the ticks before {} were not recorded", link->first_tick);
        const RecordingFile earlier(recording.path().parent_path() / link->earlier.last);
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
                     recording.name(), recording.extent().first_tick,
                     describe(recording.continuation()->earlier), error.what());
}

std::string describe(const FileChain& earlier) {
    if (earlier.count <= 1) return "the file before it, " + printable(earlier.last);
    return fmt::format("the {} files before it, from {} to {}", earlier.count, printable(earlier.first),
                       printable(earlier.last));
}

}  // namespace rubble
