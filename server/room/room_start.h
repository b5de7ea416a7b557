#pragma once

#include <optional>
#include <vector>

#include "server/room/journal.h"

// How a room finds the match that it starts with: in its save, else in its latest usable recording, else in
// its scenario. A file is locked before it is read. One that is damaged, or that holds more than the next
// save will, is never cut or lost: the match goes on in another file, or the file gets a second name.
namespace rubble {

/// The notes that tell which level a room is at.
namespace level_note {
/// The name of the level that the room was started with.
inline constexpr const char* own = "room/own-level";
/// The name by which it has gone on to another, if it has.
inline constexpr const char* present = "room/level";
/// What the rules have asked for, and in which round.
inline constexpr const char* next = "room/next-level";
inline constexpr const char* next_round = "room/next-level-round";
}  // namespace level_note

struct RoomStart {
    Simulation simulation;
    std::optional<Tick> ticks;
    std::vector<TimedCommand> commands;
    FileLabel label;
    Notes notes;
    bool was_resumed = false;
    /// The file to append to, if the match goes on exactly as that has it.
    std::optional<ResumedFile> save;
    std::optional<ResumedFile> recording;
    /// Else the lock on a save that is to be replaced.
    std::optional<OutputFile> outdated_save;
};

/// Tells the journal what it found. Throws InputError.
RoomStart start_room(Scenario scenario, const RoomOptions& options, Journal& journal);

/// For a FileLabel. Never 0.
std::uint64_t random_file_id();

}  // namespace rubble
