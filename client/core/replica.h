#pragma once

#include <deque>
#include <map>

#include "client/core/body_store.h"
#include "client/core/ground_replica.h"
#include "client/core/tick_clock.h"

namespace rubble {

/// A client's copy of a match, from one MatchStart on. Its picture runs far enough behind the server that
/// there is nearly always a later snapshot to move towards. Each receive() throws InputError.
class Replica {
public:
    Replica(MatchSetup setup, const MatchStart& start, const Ground& ground);

    /// Returns false if the terrain or tiles have turned out to differ from the server's.
    bool receive(Update update);
    /// Returns false if it could not be decoded.
    bool receive(const Snapshot& snapshot, Instant now);
    void receive(const Ground& repair);
    void receive(Final last);
    void receive(AttributeUpdate update);

    /// Until the repair comes, only the reliable updates' edits are applied, and not the snapshots' copies.
    void await_repair() { awaits_repair_ = true; }
    bool awaits_repair() const { return awaits_repair_; }

    /// Moves the picture on, and adds the events that it passes to `events`.
    void advance(Instant now, std::deque<Event>& events);

    bool has_picture() const { return time_.has_value(); }
    double time() const { return *time_; }
    Tick newest_tick() const { return newest_tick_; }
    View view() const;
    /// The slot of a name, as of the picture.
    std::optional<Slot> slot_of(const std::string& name) const;
    /// Of a slot that slot_of() gave.
    const std::string& name_of(Slot slot) const;
    const RoundView& round() const { return status_.round; }
    const std::optional<Final>& final_state() const { return final_; }

    Epoch epoch() const { return epoch_; }
    const MatchSetup& setup() const { return setup_; }
    GroundReplica& ground() { return ground_; }
    const GroundReplica& ground() const { return ground_; }
    const BodyStore& bodies() const { return bodies_; }

private:
    void check(const Update& update) const;
    void note_tick(const SnapshotHeader& header, Instant now);
    void move_time(Instant now);

    MatchSetup setup_;
    Epoch epoch_;
    GroundReplica ground_;
    BodyStore bodies_;
    bool awaits_repair_ = false;

    /// The players, round and values as of the picture, and the updates that it has yet to reach.
    View status_;
    std::deque<Update> updates_;
    /// An update of attributes, with the cues as they are after it.
    struct WaitingAttributes {
        AttributeUpdate update;
        CueTable cues;
    };
    std::deque<WaitingAttributes> attribute_updates_;
    CueTable newest_cues_;
    /// The edit count of each snapshot's tick, from the one shown.
    std::map<Tick, std::uint32_t> edit_counts_;

    TickClock clock_{-0.5};
    Tick newest_tick_ = 0;
    std::optional<double> time_;
    std::optional<Final> final_;
};

}  // namespace rubble
