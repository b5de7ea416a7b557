#pragma once

#include <cstdint>

namespace rubble {

inline constexpr std::uint16_t protocol_version = 2;

/// The versions of the whole protocol, game messages included, that one end speaks. The newest in common
/// wins.
struct VersionRange {
    std::uint16_t oldest = protocol_version;
    std::uint16_t newest = protocol_version;
};

}  // namespace rubble
