#pragma once

#include <cstdint>

namespace rubble {

/// How a client wants its snapshots. Both give the same values.
enum class Encoding : std::uint8_t {
    /// FlatBuffers that generated code reads in any language.
    plain,
    /// Differences from what the client already holds, range coded. Long reliable messages are compressed.
    packed,
};

inline constexpr std::size_t encoding_count = 2;

}  // namespace rubble
