#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "common/core/bytes.h"
#include "common/recording/summary.h"
#include "common/world/event.h"
#include "common/world/match_setup.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// An event, as a timeline shows it.
struct Mark {
    Tick tick = 0;
    EventType type = EventType::joined;
    bool operator==(const Mark&) const = default;
};

/// Plays a recording's view track, with no physics. Its memory does not depend on the recording's length.
/// Only the constructor throws: damage found later shortens the recording, and extent() tells of it.
class Playback {
public:
    /// Opens at the first tick. Throws an InputError that names the file if not even that can be read.
    explicit Playback(const std::filesystem::path& path);
    /// From a file's contents, which it copies.
    explicit Playback(ByteView contents);
    Playback(Playback&&) noexcept;
    Playback& operator=(Playback&&) noexcept;
    ~Playback();

    const MatchSetup& setup() const;
    const Provenance& provenance() const;
    const Extent& extent() const;
    /// Above 0 in a file that goes on from an earlier one.
    Tick first_tick() const { return extent().first_tick; }
    Tick last_tick() const { return extent().last_tick; }

    /// Goes to the next tick. Returns false, and stays, at the end.
    bool step();
    /// Goes to any tick, or to the nearer end if there is no such tick, and decodes at most 5 s to get there.
    void seek(Tick target);

    /// The present tick. The references last as long as the Playback; the span, until the next move.
    Tick tick() const { return view().tick; }
    const View& view() const;
    const World& world() const;
    std::span<const Event> events() const;
    std::uint64_t hash() const;

    /// Rectangles that hold every pixel and tile of world() that changed since the last call.
    std::vector<Rect> take_changes();

    /// By tick: the first event of each type in each of `divisions` equal stretches of the recording. It
    /// reads every event in the file, so call it once.
    std::vector<Mark> marks(int divisions) const;

    /// How many ticks have been decoded so far.
    std::uint64_t ticks_decoded() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Whether a file starts as a recording does. False if it cannot be read.
bool is_recording(const std::filesystem::path& path);

}  // namespace rubble
