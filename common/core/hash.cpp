#include "common/core/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace rubble {

std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string hash_text(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

}  // namespace rubble
