#pragma once

#include <cstdint>
#include <string>

#include "common/core/time.h"

namespace rubble {

inline constexpr std::uint32_t recording_format_version = 2;

/// What made a recording. Verifying it takes the same fingerprint, and that revision or a later one.
struct Provenance {
    std::uint32_t simulation_revision = 0;
    std::uint64_t physics_fingerprint = 0;
    /// The version, compiler and CPU family, for people to read.
    std::string build;
};

/// The files that hold a match so far, by their names within one folder.
struct FileChain {
    std::string first;
    /// Empty if it could not be created.
    std::string last;
    std::uint32_t count = 0;
};

/// How a file goes on from the earlier ones of its match. It plays without them, but needs them to be
/// simulated again.
struct Continuation {
    Tick first_tick = 0;
    FileChain earlier;
    /// Where the last of them left off. No command came between that tick and the step to `first_tick`.
    Tick previous_tick = 0;
    std::uint64_t previous_hash = 0;
};

enum class FileEnding : std::uint8_t {
    /// It ends with the block that a recorder writes last.
    whole,
    /// It stops early, as after a crash or while it is being written. What is there is sound.
    cut,
    /// A block fails its checksum or makes no sense. What comes before it is sound.
    damaged,
};

/// How much of a file can be used.
struct Extent {
    Tick first_tick = 0;
    Tick last_tick = 0;
    FileEnding ending = FileEnding::whole;
    /// Where and how it is damaged, if it is.
    std::string damage;
    /// The bytes of the level and settings, of each track, and of the file up to the end of `last_tick`.
    std::uint64_t header_bytes = 0;
    std::uint64_t input_bytes = 0;
    std::uint64_t view_bytes = 0;
    std::uint64_t sound_bytes = 0;
};

}  // namespace rubble
