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

/// All that the bytes for one client depend on, besides the match.
struct WireFormat {
    Encoding encoding = Encoding::plain;
    /// Whether it speaks protocol 1.
    bool v1 = false;

    bool operator==(const WireFormat&) const = default;

    /// For keeping one encoding of a message for each format.
    static constexpr std::size_t count = 4;
    std::size_t index() const { return static_cast<std::size_t>(encoding) + (v1 ? 2 : 0); }
};

}  // namespace rubble
