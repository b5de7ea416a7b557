#pragma once

#include "client/bot/goal.h"
#include "common/core/random.h"

namespace rubble {

/// A player that plays by itself. The same seed and the same views give the same inputs on every machine.
class Bot {
public:
    explicit Bot(std::uint64_t seed) : random_(seed) {}

    /// The controls for the tick after `view`. It thinks a few times a second, by the view's tick, and holds
    /// its controls in between, so calling it more often costs nothing. Neutral while `slot` is absent or
    /// dead.
    Input play(const World& world, const Settings& settings, const View& view, Slot slot);

    /// Whether play() would look at a view of this tick. If not, the controls stay as they are.
    bool thinks_at(Tick tick) const { return tick < thought_at_ || tick >= next_thought_; }

private:
    void think(const Situation& situation);
    void travel(const Situation& situation, Vec2 destination);
    void dig(const Situation& situation, Vec2 destination);
    void attack(const Situation& situation, std::optional<Vec2> mark);

    Random random_;
    Input held_;
    Goal goal_;
    Tick thought_at_ = 0;
    Tick next_thought_ = 0;
    Tick next_shot_ = 0;
    /// Thoughts in a row that found no step towards the goal.
    int setbacks_ = 0;
};

}  // namespace rubble
