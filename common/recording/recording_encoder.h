#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "common/recording/debris_motion.h"
#include "common/recording/input_track.h"
#include "common/recording/section.h"
#include "common/recording/summary.h"
#include "common/recording/tables.h"
#include "common/world/event.h"
#include "common/world/match_setup.h"
#include "common/world/world.h"

// How ticks become sections. Up to 50 ticks make a segment, whose tracks are compressed apart, since like
// bytes pack best together. Every 300 ticks a segment starts with a key frame, which a reader can decode with
// no tick before it. The ground would dwarf a key frame, so it is written seldom, and each key frame lists
// the edits since then.
namespace rubble {

/// A tick, and what the step that led to it was given and did.
struct TickRecord {
    const View& view;
    const World& world;
    const TickHashes& hashes;
    std::span<const Command> commands;
    std::span<const Edit> edits;
    std::span<const Event> events;
    /// Optional, for a file's first tick: gives the same as `world`, later and on any thread. Encoding a
    /// large world takes too long for a tick that has a checkpoint to pay for as well.
    std::function<World()> make_world;
};

/// The first of a tick's events, as many as a recording keeps. Only a mass shatter has more.
inline std::span<const Event> recorded_events(std::span<const Event> events) {
    return events.first(std::min<std::size_t>(events.size(), 4096));
}

Section header_section(const Provenance& provenance, const MatchSetup& setup, Tick first_tick = 0,
                       const FileLabel& label = {});

/// Turns ticks in a row into segments. The first may be any tick, for a recording that goes on.
class RecordingEncoder {
public:
    explicit RecordingEncoder(Tables tables = {}) : tables_(std::move(tables)) {}

    /// Returns a segment's sections if this tick completes one.
    std::vector<Section> add(const TickRecord& tick);
    /// The sections of the ticks that are still held, if any, as a segment that ends early.
    std::vector<Section> close_segment();
    /// Those, and the end section.
    std::vector<Section> finish();

private:
    void note_edits(std::span<const Edit> edits);
    void start_key(const TickRecord& tick);
    void add_frame(const TickRecord& tick);
    Bytes encode_views() const;

    /// What the open segment holds.
    struct Pending {
        bool is_key = false;
        Bytes tables;
        std::optional<Section> ground;
        Bytes edits_since_ground;
        std::vector<InputTick> inputs;
        std::vector<Event> events;
        std::vector<Bytes> frames;
        Bytes motion;
    };

    Tables tables_;
    Pending pending_;
    Tick last_tick_ = 0;
    /// Nothing before the first tick.
    std::optional<Tick> key_tick_;
    DebrisMotion debris_;
    std::size_t ground_bytes_ = 0;
    std::vector<Edit> edits_since_ground_;
    /// Their number, with a long one counted as several.
    std::size_t weight_since_ground_ = 0;
    /// Shapes and pictures outlast a restore and are large, so they go into a ground block and no list.
    bool needs_ground_ = true;
    AttributeTable attributes_;
    CueTable cues_;
};

}  // namespace rubble
