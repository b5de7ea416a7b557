#pragma once

#include <algorithm>
#include <deque>

#include "common/world/view.h"

namespace rubble {

/// A shot or a carve of one's own that the server is expected to make in the step to `tick`.
struct Action {
    Tick tick = 0;
    Pixel from;
    Input input;
    Tick reload_ticks = 0;
};

/// An input that comes late is played late, so an action may be confirmed this much after its tick.
inline constexpr Tick action_grace_ticks = 4;

/// The shots, or the carves, that a client shows before the server has made them.
class PredictedActions {
public:
    bool allows(Tick tick) const {
        return !is_refused_ && tick >= allowed_at_ &&
               (actions_.empty() ||
                tick >= actions_.back().tick + std::max<Tick>(actions_.back().reload_ticks, 1));
    }
    void add(const Action& action) { actions_.push_back(action); }

    /// Takes back the actions that the server did not make. `allowed_at` is the character's `may_fire_at` or
    /// `may_carve_at` at `tick`. After a refusal none is allowed until the server makes one, so that a player
    /// whom the rules keep from firing sees one false shot and not a stream.
    void confirm(Tick tick, Tick allowed_at) {
        if (allowed_at != allowed_at_) is_refused_ = false;
        allowed_at_ = allowed_at;
        const auto is_passed_over = [&](const Action& action) {
            return action.tick > judged_up_to_ && action.tick + action_grace_ticks <= tick &&
                   allowed_at + action_grace_ticks < action.tick + action.reload_ticks;
        };
        if (const auto first = std::ranges::find_if(actions_, is_passed_over); first != actions_.end()) {
            actions_.erase(first, actions_.end());
            is_refused_ = true;
        }
        judged_up_to_ = std::max(judged_up_to_, tick - std::min(tick, action_grace_ticks));
    }

    /// From `tick` on the player has another character. What the last one did until then stands, and does not
    /// make the new one wait.
    void hand_over(Tick tick) {
        std::erase_if(actions_, [&](const Action& action) { return action.tick > tick; });
        for (Action& action : actions_) action.reload_ticks = 0;
        judged_up_to_ = tick;
        is_refused_ = false;
    }

    void forget_before(Tick tick) {
        while (!actions_.empty() && actions_.front().tick < tick) actions_.pop_front();
    }

    const std::deque<Action>& actions() const { return actions_; }

private:
    std::deque<Action> actions_;
    Tick allowed_at_ = 0;
    Tick judged_up_to_ = 0;
    bool is_refused_ = false;
};

}  // namespace rubble
