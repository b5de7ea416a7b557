#include <span>

#include "common/core/files.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {
    for (const char* path : std::span(argv + 1, argc - 1)) {
        const rubble::Bytes input = rubble::read_file(path, 64 << 20);
        LLVMFuzzerTestOneInput(input.data(), input.size());
    }
}
