#pragma once

#include "common/bot/goal.h"
#include "common/bot/navigation.h"
#include "common/core/random.h"
#include "common/world/event.h"

namespace rubble {

/// A command for the rules.
struct BotCommand {
    std::string name;
    /// A JSON object.
    std::string args;
};

/// A player that plays by itself. It goes where its attributes `goal_x` and `goal_y` say, if it has them, and
/// otherwise finds things to do. The same seed and the same views give the same inputs on every machine.
class Bot {
public:
    explicit Bot(std::uint64_t seed) : random_(seed) {}

    /// The controls for the tick after `view`. It thinks a few times a second, by the view's tick, and holds
    /// its controls in between, so calling it more often costs nothing. Neutral while `slot` is absent or
    /// dead.
    Input play(const World& world, const Settings& settings, const View& view, Slot slot);

    /// The two halves of that, for a server, whose bots share a graph and take turns to search it.
    Input play(const BotContext& context, Slot slot);
    bool wants_search() const { return navigator_.wants_search(); }
    void search(const MoveState& state, const MappedSurroundings& surroundings, RouteGraph& graph, Tick now,
                WorkBudget& budget);

    /// One of the choices, if the event is a menu for the player of that name.
    std::optional<BotCommand> answer(const Event& event, std::string_view name);

    /// Whether play() would look at a view of this tick. If not, the controls stay as they are.
    bool thinks_at(Tick tick) const { return tick < thought_at_ || tick >= next_thought_; }

    /// For a bot that has played only through a BotContext.
    void serialize(Archive& archive);

private:
    void think(const Situation& situation);
    void obey(const Situation& situation, Vec2 destination);
    void navigate(const Situation& situation, Vec2 destination, int max_places);
    bool is_stuck(const Situation& situation, Vec2 destination);
    bool escapes_from_hole(const Situation& situation);
    void make_way_up(const Situation& situation);
    void fire(WeaponIndex weapon, double degrees);
    void hold(Stride stride);
    void travel(const Situation& situation, Vec2 destination);
    void dig(const Situation& situation, Vec2 destination);
    void break_piece_overhead(const Situation& situation);
    void attack(const Situation& situation, std::optional<Vec2> target);

    Random random_;
    Input held_;
    Goal goal_;
    Navigator navigator_;
    /// For a bot that plays alone.
    RouteGraph own_graph_;
    /// The one that its plans are for.
    EntityId character_ = 0;
    Tick thought_at_ = 0;
    Tick next_thought_ = 0;
    Tick next_shot_ = 0;
    /// Thoughts in a row that found no step towards the goal.
    int failed_steps_ = 0;
    Vec2 waits_at_;
    Tick waits_since_ = 0;
    /// While it works its way out of a hole: towards which side, and until when at most.
    float escape_side_ = 1;
    Tick escapes_until_ = 0;
    Tick next_hole_check_ = 0;
};

}  // namespace rubble
