#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "common/protocol/client_messages.h"

namespace rubble {

/// One player's inputs, from when they come until their ticks. It gives one input a tick whatever the client
/// sends, so no client can move faster than another.
class InputQueue {
public:
    /// `now` is the tick that the next step starts from.
    void receive(const Inputs& inputs, Tick now);

    /// Where an input is missing, the last holds for a few ticks and then the controls are let go. A press
    /// that came too late for its own tick is added to this one.
    Input take(Tick now);

    /// The timing of the input that came latest for its tick, since the last call.
    std::optional<InputTiming> take_timing() { return std::exchange(timing_, std::nullopt); }

private:
    void note_late(const Input& input);

    /// By tick.
    std::vector<std::pair<Tick, Input>> waiting_;
    /// The first tick that has not come, and the input of the one before.
    Tick next_tick_ = 0;
    Input newest_;
    Input held_;
    int silent_ticks_ = 0;
    Input late_presses_;
    std::optional<InputTiming> timing_;
};

}  // namespace rubble
