#include "common/core/error.h"
#include "tests/fuzz/content_fuzzing.h"

/// The input is a picture, or else a map, then optionally a zero byte and the tileset or template named "b".
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    static MemoryFiles files = fuzzing_files();
    const std::uint8_t* const end = data + size;
    const bool is_picture = size > 0 && data[0] == 0x89;
    const std::uint8_t* const split = is_picture ? end : std::find(data, end, 0);
    const char* const name = is_picture ? "level.png" : "level.tmx";
    files[name].assign(data, split);
    files["b"].assign(split == end ? end : split + 1, end);
    try {
        play_briefly(load_scenario(name, files, {}));
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
