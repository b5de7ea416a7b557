#pragma once

#include <deque>

#include "client/core/input_log.h"
#include "client/core/own_shots.h"
#include "client/core/replica.h"
#include "common/world/obstacle.h"

// Client-side prediction, so that the player's own character answers the controls a round trip before the
// server can.
//
// The client makes an input for each tick and keeps it (InputLog). When a snapshot confirms the character at
// some tick, the Predictor starts again from that state, and replays the later inputs through `move`, the
// integer function that the server runs too. So it is exact unless the server knew more: a blast, another
// player's edit, a body that changed course. Seesaws are extrapolated at their last speed, and other bodies
// stay where the newest snapshot has them. After a misprediction the state is corrected at once, and only the
// picture lags: the difference becomes an offset that halves every 60 ms.
//
// Shots and carves are predicted too (PredictedActions). A predicted carve is laid over the ground during the
// replay, so that a player can walk into a tunnel while digging it, and is lifted off again before any of the
// server's edits is applied. OwnShots draws the shots.
//
// All else is drawn a little in the past, between two snapshots (Replica). A character who rides a seesaw is
// therefore moved from the predicted seesaw to the same place on the drawn one, and a mounted one is drawn
// on its seat wherever the picture has that.
//
// When the rules give the player another character, that one moves from the past to the present, and the
// last one moves back. Each gets an offset that fades, as after a misprediction, so that neither jumps.
namespace rubble {

struct PredictionCounts {
    std::uint64_t predicted_ticks = 0;
    std::uint64_t corrected_ticks = 0;
};

/// The player's own character: its last confirmed state, with the later inputs replayed.
class Predictor {
public:
    /// Call once a frame. Lays the predicted carves over the replica's shown ground, and adds predicted beams
    /// to `events`.
    void advance(Replica& replica, Slot slot, const InputLog& inputs, Instant now, PredictionCounts& counts,
                 std::deque<Event>& events);

    /// Whether an event of the server's is a beam that advance() has shown already.
    bool has_shown(const Event& event, const std::string& name) const;

    /// Puts the character in a view of the replica. A correction is spread over some frames, and a rider is
    /// seated on its support as the view has that, which is a little in the past.
    void apply_to(View& view) const;

private:
    void reconcile(Replica& replica, const CharacterView& own, Tick confirmed_at, const InputLog& inputs,
                   PredictionCounts& counts);
    /// Lets go of the last character, and returns where the picture has had the next one.
    std::optional<Vec2> hand_over(const Replica& replica, EntityId next, Tick tick);
    /// Gives the view's characters to the players who have them by the newest snapshot.
    void show_hand_over(View& view, const CharacterView& shown_own) const;
    /// What `input` would do in the step after the last state.
    std::optional<Action> shot_by(const Replica& replica, const Input& input) const;
    std::optional<Action> carve_by(const Replica& replica, const Input& input) const;
    bool may_act(const Replica& replica) const;
    /// Lays the predicted carves up to `tick` over the latest ground, for the step from `tick` to collide
    /// with.
    void lay_carves(Replica& replica, Tick tick);
    void lift_carves(Replica& replica);
    void show_actions(Replica& replica, Slot slot, const InputLog& inputs, std::deque<Event>& events);
    void rebase(const Replica& replica, const CharacterView& confirmed, Tick tick);
    std::vector<Obstacle> obstacles_at(Tick tick, const Level& level) const;
    MoveState step(const Replica& replica, const MoveState& state, Tick from, const Input& input) const;
    void replay_inputs(Replica& replica, const InputLog& inputs);
    /// From where a rider is predicted to be, to the same place on its seesaw as the picture has that.
    Vec2 rider_offset(const Replica& replica, const MoveState& state, Tick tick) const;
    /// The tick that is under way, tried with the controls as they are, so that a press shows at once.
    Vec2 next_stride(const Replica& replica) const;
    Tick last_tick() const { return confirmed_tick_ + static_cast<Tick>(states_.size()) - 1; }

    std::optional<CharacterView> confirmed_;
    Tick confirmed_tick_ = 0;
    /// The confirmed state, and then a predicted one for each later tick.
    std::deque<MoveState> states_;
    /// The bodies of the newest snapshots, and as obstacles those that are near the character.
    View bodies_;
    std::vector<Obstacle> near_;
    std::vector<double> seesaw_limits_deg_;

    PredictedActions shots_;
    PredictedActions carves_;
    /// Inputs before this tick have been checked for shots and carves, which a replay must not repeat.
    Tick acted_up_to_ = 0;
    CarveOverlay overlay_;
    Tick laid_up_to_ = 0;
    OwnShots own_shots_;

    Input input_;
    Vec2 place_;
    Vec2 error_;
    /// The character that the player had before, and how far from its place in the picture it is drawn.
    EntityId released_ = 0;
    Vec2 released_error_;
    Instant shown_at_;
};

}  // namespace rubble
