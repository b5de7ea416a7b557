#pragma once

#include <string_view>

#include "common/core/bytes.h"
#include "common/world/match_setup.h"

// Levels and setups as bytes: schema/level.fbs in one zstd frame. The decoders take bytes from strangers:
// they throw InputError, or return what has passed every check in level_check.h.
namespace rubble {

/// The most that a level or a setup may take, packed or unpacked.
inline constexpr std::size_t max_setup_bytes = std::size_t{256} << 20;

inline constexpr std::string_view level_file_extension = ".rubble-level";

enum class Audience {
    /// Gets all that the simulation needs.
    recording,
    /// Gets neither the rules nor the seed, which would let a player foresee the match.
    client,
};

Bytes encode_setup(const MatchSetup& setup, Audience audience);

/// Settings are stored by key. A key that this build does not know is skipped, and one that the bytes lack
/// gets the behaviour from before it was added.
MatchSetup decode_setup(ByteView bytes);

/// The whole of a `.rubble-level` file.
Bytes encode_level(const Level& level);
Level decode_level(ByteView bytes);

}  // namespace rubble
