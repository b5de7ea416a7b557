#include <cstring>

#include "common/core/error.h"
#include "common/recording/playback.h"
#include "common/world/state_json.h"
#include "server/content/scenario.h"
#include "server/recorder/restore.h"
#include "server/tools/extractor.h"
#include "server/tools/info.h"
#include "server/tools/recording_diff.h"
#include "server/tools/verifier.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

/// The input is a run of sections before compression, each after its kind, last tick and length as 16-bit
/// numbers. They get right checksums here, or no change would reach the decoders.
Bytes sealed_from(ByteView input) {
    Bytes file;
    std::array<std::uint16_t, 3> head{};
    while (input.size() >= sizeof head) {
        std::memcpy(head.data(), input.data(), sizeof head);
        input = input.subspan(sizeof head);
        const ByteView content = input.first(std::min<std::size_t>(head[2], input.size()));
        input = input.subspan(content.size());
        const Bytes section =
            seal_section({SectionKind{head[0]}, head[1], {content.begin(), content.end()}}, file.size());
        file.insert(file.end(), section.begin(), section.end());
    }
    return file;
}

void read_every_way(const std::string& path) try {
    Playback playback(path);
    playback.marks(10);
    for (const Tick tick : {playback.last_tick(), playback.last_tick() / 2}) {
        playback.seek(tick);
        state_text({playback.setup().settings, playback.world(), playback.view(), playback.hash(),
                    playback.events()});
    }
    const RecordingFile file(path);
    recording_info(file, true);
    file.notes();
    file.sections().has_section_after(file.extent().scanned_bytes);
    verify_recording(file);
    restore_match(file, file.extent().last_tick, file.setup()).simulation.step();
    diff_recordings(file, file);
    load_scenario(extract_scenario(file, path + ".toml", std::nullopt, true).front());
} catch (const InputError&) {
    // Refusing is right, and anything else is a fault.
}

}  // namespace
}  // namespace rubble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    static const TemporaryFolder folder;
    const ByteView input(data, size);
    const bool is_file = size > 0 && input[0] == recording_signature[0];
    read_every_way(folder.write("input.rubble",
                                text_of(is_file ? Bytes(input.begin(), input.end()) : sealed_from(input))));
    return 0;
}
