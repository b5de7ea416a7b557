#include <cstdint>
#include <cstdlib>

#include "common/core/error.h"
#include "server/content/source/sound_file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        if (rubble::decode_sound({data, size}, 1).samples.empty()) std::abort();
    } catch (const rubble::InputError&) {
        // It is no sound, or past a limit.
    }
    return 0;
}
