#pragma once

#include <string_view>

#include "common/core/bytes.h"
#include "common/world/edit.h"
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
    /// Gets neither the rules, the seed nor the level's objects, which would give away the match's secrets.
    client,
};

Bytes encode_setup(const MatchSetup& setup, Audience audience);

/// Settings are stored by key. A key that this build does not know is skipped, and one that the bytes lack
/// gets the behaviour from before it was added.
MatchSetup decode_setup(ByteView bytes);

/// The whole of a `.rubble-level` file.
Bytes encode_level(const Level& level);
Level decode_level(ByteView bytes);

/// The most that one edit's assets may take, packed or unpacked.
inline constexpr std::size_t max_assets_bytes = std::size_t{32} << 20;

Bytes encode_assets(const Assets& assets);
Assets decode_assets(ByteView bytes);

}  // namespace rubble
