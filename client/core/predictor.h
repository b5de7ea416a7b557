#pragma once

#include <deque>

#include "client/core/input_log.h"
#include "client/core/own_shots.h"
#include "client/core/replica.h"
#include "common/world/obstacle.h"

namespace rubble {

struct PredictionCounts {
    std::uint64_t predicted_ticks = 0;
    std::uint64_t corrected_ticks = 0;
};

/// One's own character, played on from the server's newest word with the inputs that it has not yet seen.
class Predictor {
public:
    /// It lays its carves over the replica's shown ground. It adds its own beams to `events`.
    void advance(Replica& replica, Slot slot, const InputLog& inputs, Instant now, PredictionCounts& counts,
                 std::deque<Event>& events);

    /// Whether an event of the server's is a beam that advance() has shown already.
    bool has_shown(const Event& event, const std::string& name) const;

    /// Puts the character in a view of the replica. A correction is spread over some frames, and a rider is
    /// seated on its support as the view has that, which is a little in the past.
    void apply_to(View& view) const;

private:
    void follow(Replica& replica, const CharacterView& own, Tick confirmed_at, const InputLog& inputs,
                PredictionCounts& counts);
    /// What `input` would do in the step after the last state.
    std::optional<Act> shot_by(const Replica& replica, const Input& input) const;
    std::optional<Act> carve_by(const Replica& replica, const Input& input) const;
    bool may_act(const Replica& replica) const;
    /// Makes the latest ground what the step from `tick` would meet.
    void lay_carves(Replica& replica, Tick tick);
    void lift_carves(Replica& replica);
    void show_acts(Replica& replica, Slot slot, const InputLog& inputs, std::deque<Event>& events);
    void rebase(const Replica& replica, const CharacterView& confirmed, Tick tick);
    std::vector<Obstacle> obstacles_at(Tick tick, const Level& level) const;
    MoveState step(const Replica& replica, const MoveState& state, Tick from, const Input& input) const;
    void play_up_to(Replica& replica, const InputLog& inputs);
    /// From where a rider is predicted to be, to the same place on its seesaw as the picture has that.
    Vec2 seating(const Replica& replica, const MoveState& state, Tick tick) const;
    /// The tick that is under way, tried with the controls as they are, so that a press shows at once.
    Vec2 coming_stride(const Replica& replica) const;
    Tick last_tick() const { return confirmed_tick_ + static_cast<Tick>(states_.size()) - 1; }

    std::optional<CharacterView> confirmed_;
    Tick confirmed_tick_ = 0;
    /// For each tick from the confirmed one.
    std::deque<MoveState> states_;
    /// As the server last had them, and the ones near the character, placed.
    View bodies_;
    std::vector<Obstacle> near_;
    std::vector<double> seesaw_limits_deg_;

    ForeseenActs shots_;
    ForeseenActs carves_;
    /// The inputs before this tick have had their chance to act.
    Tick acted_up_to_ = 0;
    CarveOverlay overlay_;
    Tick laid_up_to_ = 0;
    OwnShots own_shots_;

    Input input_;
    Vec2 place_;
    Vec2 error_;
    Instant shown_at_;
};

}  // namespace rubble
