#pragma once

#include <memory>
#include <vector>

#include "common/recording/input_track.h"
#include "common/recording/recording_file.h"
#include "common/recording/tables.h"
#include "common/world/event.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// One tick of the view track.
struct ViewTick {
    View view;
    std::uint64_t hash = 0;
    std::vector<Edit> edits;
    std::vector<Event> events;
};

/// Reads a recording tick by tick, holding one segment at a time. It starts before the first, and the file
/// must outlive it. After an InputError now() is as it was, and only jump() may follow.
class TickCursor {
public:
    explicit TickCursor(const RecordingFile& file);
    ~TickCursor();

    /// Returns false after the last tick.
    bool next();
    /// Goes to a tick that the file has, and makes `world`, if there is one, what it was then.
    void seek(Tick tick, World* world = nullptr);
    /// Goes to a key segment's first tick, and makes `world` what it was then.
    void jump(const Segment& key, World& world);

    const ViewTick& now() const { return now_; }
    /// The same tick of the input track, which is decoded only if asked for.
    const InputTick& inputs();
    /// What the writer of that tick knew. The rest of now() is empty or 0.
    const Tables& tables() const;

private:
    void load(const Segment& segment);
    void decode_tick();

    struct Loaded;
    const RecordingFile& file_;
    std::unique_ptr<Loaded> loaded_;
    ViewTick now_;
};

/// A segment's events, by tick. Throws InputError.
std::vector<Event> events_of(const RecordingFile& file, const Segment& segment);

}  // namespace rubble
