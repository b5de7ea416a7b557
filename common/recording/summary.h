#pragma once

#include <cstdint>
#include <string>

#include "common/core/time.h"

// What can be said of a recording without playing it.
namespace rubble {

/// What made a recording. Only a build with the same revision and fingerprint is sure to give its hashes.
struct Provenance {
    std::uint32_t simulation_revision = 0;
    std::uint64_t physics_fingerprint = 0;
    /// The version, compiler and CPU family, for people to read.
    std::string build;
};

/// Where a file stands among those that a room writes.
struct FileLabel {
    /// Random, or 0 if no room wrote it. The first is the same in every file of a match. The second also
    /// outlasts changes of level, until the room is started with nothing to resume.
    std::uint64_t match_id = 0;
    std::uint64_t series_id = 0;
    bool is_save = false;
    /// The match at the first tick does not follow from the setup alone.
    bool needs_checkpoint = false;
};

/// How a file of format 2 goes on from the earlier ones of its match, which lie in the same folder. It plays
/// without them, but has no checkpoint, and so needs them to be simulated again.
struct Continuation {
    std::string first_file;
    /// Empty if it could not be created.
    std::string previous_file;
    std::uint32_t earlier_files = 0;
    /// Where that one left off. No command came between that tick and the step to this file's first.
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
    /// Where the search for blocks ended: at one that is cut or damaged, or else at the end of the file.
    std::uint64_t scanned_bytes = 0;
    /// Ticks that were played after `last_tick` while writing failed, as far as the writer could note.
    Tick unwritten_ticks = 0;
    /// The bytes of the level and settings, of each track, of the checkpoints, and of the file up to the end
    /// of `last_tick`.
    std::uint64_t header_bytes = 0;
    std::uint64_t input_bytes = 0;
    std::uint64_t view_bytes = 0;
    std::uint64_t checkpoint_bytes = 0;
    std::uint64_t sound_bytes = 0;
};

}  // namespace rubble
