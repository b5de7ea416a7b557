#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/core/hash.h"

namespace rubble {

/// Recordings hold hashes in this order: add to the end only.
enum class Subsystem : std::uint8_t {
    terrain,
    tiles,
    characters,
    seesaws,
    props,
    projectiles,
    debris,
    match
};

inline constexpr std::array<std::string_view, 8> subsystem_names{
    "terrain", "tiles", "characters", "seesaws", "props", "projectiles", "debris", "match"};

/// The simulation's exact state after a tick. A subsystem's hash stays the same while its state does.
struct TickHashes {
    std::array<std::uint64_t, subsystem_names.size()> subsystems{};

    bool operator==(const TickHashes&) const = default;
    std::uint64_t& operator[](Subsystem which) { return subsystems[static_cast<std::size_t>(which)]; }
    std::uint64_t whole() const { return Hasher().add_array<std::uint64_t>(subsystems).value(); }
};

}  // namespace rubble
