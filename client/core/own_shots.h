#pragma once

#include <deque>
#include <optional>

#include "client/core/predicted_actions.h"
#include "client/core/replica.h"
#include "common/world/medium.h"
#include "common/world/obstacle.h"

namespace rubble {

/// Draws one's own shots from the moment of the click. A shot starts in the predicted present, while the
/// server's is drawn a little in the past, so it flies slower until the picture has caught up with it.
class OwnShots {
public:
    /// `own` is the player's character, `now` the predicted present in ticks, and `coming` a shot whose input
    /// is not yet final. Hitscan shots add their beams to `events`.
    void advance(const Replica& replica, Slot slot, EntityId own, const PredictedActions& fired,
                 const std::optional<Action>& coming, double now, std::deque<Event>& events);

    /// Puts the predicted projectiles in place of the server's.
    void apply_to(View& view) const;

private:
    struct Pellet {
        /// Where it is at the tick before the action's, and at each tick after, as far as it has been flown.
        std::vector<Vec2> path;
        Vec2 velocity_px_per_s;
        bool has_ended = false;
        /// The id of the server's projectile, once a snapshot has shown it.
        std::uint32_t id = 0;
        /// From the path to the server's, and as much of that as is drawn by now.
        Vec2 error;
        Vec2 shown_error;
    };
    struct Volley {
        Action action;
        std::vector<Pellet> pellets;
        /// The moment that is drawn.
        double time = 0;
        /// The server's `fired_at`, once it is known.
        Tick fired_at = 0;
    };

    Volley launch(const Replica& replica, Slot slot, const Action& action, double now) const;
    void fly(const Replica& replica, const Weapon& weapon, Pellet& pellet, std::size_t ticks) const;
    void match_with_server(const Replica& replica, Slot slot);
    void show(const Replica& replica, Volley& volley, double elapsed_ticks);
    void add_beams(const Replica& replica, Slot slot, const Action& action, std::deque<Event>& events) const;

    std::deque<Volley> volleys_;
    Tick launched_up_to_ = 0;
    double picture_time_ = 0;
    std::vector<ActiveZone> zones_;
    /// What a predicted shot can hit, where the picture has it. Updated only while shots fly.
    std::vector<Obstacle> obstacles_;
    std::vector<Rect> targets_;
    std::vector<ProjectileView> shown_;
    std::vector<std::uint32_t> hidden_ids_;
};

}  // namespace rubble
