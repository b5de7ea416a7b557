#pragma once

#include <deque>

#include "client/core/tick_clock.h"
#include "common/net/connection.h"
#include "common/protocol/client_messages.h"

namespace rubble {

/// Turns a player's controls into one input a tick, early enough to reach the server in time, and keeps each
/// until it is acknowledged and has been predicted with.
class InputLog {
public:
    void set(const Input& controls);
    /// What the next tick will get, unless the controls change first.
    Input upcoming() const;

    /// Each snapshot sets the clock: the first by the round trip, and later ones by when inputs came.
    void receive(const SnapshotHeader& header, Duration round_trip, Instant now);
    /// Makes the inputs of the ticks that have come due, and says whether there were any. With `drawn_at`,
    /// the time in ticks of the picture that the player has been looking at, each gets its lag.
    bool advance(Instant now, std::optional<double> drawn_at = {});

    /// The first tick without an input, and how far the clock is into the one before it.
    Tick next_tick() const { return first_tick_ + static_cast<Tick>(entries_.size()); }
    double fraction() const { return fraction_; }
    /// Neutral for a tick that it does not hold.
    Input at(Tick tick) const { return holds(tick) ? entries_[tick - first_tick_].input : Input(); }

    /// Fills in the inputs that the server may not have.
    void add_unacknowledged(Inputs& message) const;
    void note_sent(MessageId message);
    void note_delivered(MessageId message);

    /// For another match. Only the controls stay.
    void restart();

private:
    struct Entry {
        Input input;
        /// The local time at which it came due.
        double due_at = 0;
        std::optional<MessageId> first_message;
    };

    bool holds(Tick tick) const { return tick - first_tick_ < entries_.size(); }

    Input controls_;
    Input presses_;
    TickClock clock_{1.5};
    bool clock_set_ = false;
    double fraction_ = 0;
    Tick first_tick_ = 0;
    std::deque<Entry> entries_;
    std::optional<MessageId> newest_delivered_;
};

}  // namespace rubble
