#pragma once

#include <algorithm>
#include <deque>

#include "common/world/view.h"

namespace rubble {

/// A shot or a carve of one's own that the server is expected to make in the step to `tick`.
struct Act {
    Tick tick = 0;
    Pixel from;
    Input input;
    Tick reload_ticks = 0;
};

/// An input that comes late is played late, so an act may be confirmed this much after its tick.
inline constexpr Tick act_grace_ticks = 4;

/// The shots, or the carves, that a client shows before the server has made them.
class ForeseenActs {
public:
    bool allows(Tick tick) const {
        return !is_refused_ && tick >= allowed_at_ &&
               (acts_.empty() || tick >= acts_.back().tick + std::max<Tick>(acts_.back().reload_ticks, 1));
    }
    void add(const Act& act) { acts_.push_back(act); }

    /// Takes back those that the server has passed over. `allowed_at` is the character's `may_fire_at` or
    /// `may_carve_at` at `tick`. After a refusal none is allowed until the server makes one, so that a player
    /// whom the rules keep from firing sees one false shot and not a stream.
    void confirm(Tick tick, Tick allowed_at) {
        if (allowed_at != allowed_at_) is_refused_ = false;
        allowed_at_ = allowed_at;
        const auto is_passed_over = [&](const Act& act) {
            return act.tick > judged_up_to_ && act.tick + act_grace_ticks <= tick &&
                   allowed_at + act_grace_ticks < act.tick + act.reload_ticks;
        };
        if (const auto first = std::ranges::find_if(acts_, is_passed_over); first != acts_.end()) {
            acts_.erase(first, acts_.end());
            is_refused_ = true;
        }
        judged_up_to_ = tick - std::min(tick, act_grace_ticks);
    }

    void forget_before(Tick tick) {
        while (!acts_.empty() && acts_.front().tick < tick) acts_.pop_front();
    }

    const std::deque<Act>& acts() const { return acts_; }

private:
    std::deque<Act> acts_;
    Tick allowed_at_ = 0;
    Tick judged_up_to_ = 0;
    bool is_refused_ = false;
};

}  // namespace rubble
