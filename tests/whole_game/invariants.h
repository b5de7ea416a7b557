#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/world/obstacle.h"
#include "server/sim/simulation.h"

namespace rubble {

/// Watches a random match from outside, through its views, edits and events, and says which of the laws that
/// hold for every match it breaks.
class Invariants {
public:
    explicit Invariants(const Simulation& simulation);

    /// Call it after each step, with the step's commands. Each line begins with the law's name and a colon.
    std::vector<std::string> check(std::span<const Command> commands);

    /// What has moved in the last half second, or else nothing.
    std::string still_moving() const;

private:
    /// A character, a prop, a piece, a shot or a block of debris.
    struct Thing {
        /// A point well inside it.
        Vec2 core;
        /// For a piece: the core in its own frame, which is chosen again when the piece is cut.
        std::shared_ptr<const Piece> piece;
        Vec2 local_core;
        float step_px = 0;
        int ticks_buried = 0;
        /// For a prop or a piece: its bounds when no platform last crossed them.
        Rect clear_of_platforms;
    };

    /// What happened in this step that may move things abruptly.
    struct Causes {
        /// The names of the things that the rules or a spawn put somewhere.
        std::set<std::string> placed;
        std::set<std::string> let_go;
        /// Those that were cut or removed, as they were in the tick before.
        std::vector<Obstacle> broken_bodies;
        bool new_round = false;
        bool ground_added = false;
        bool ground_settled = false;
        bool speed_given = false;
    };

    void find_causes();
    void check_pixels();
    void check_removal(const Piece& piece);
    void check_settling(const Edit& edit);
    bool has_new_debris() const;
    void check_character(const CharacterView& character, std::span<const Obstacle> obstacles);
    void check_platforms(const CharacterView& before, const CharacterView& now);
    void check_bodies(std::span<const Obstacle> obstacles);
    void check_platforms(const std::string& name, Rect bounds);
    void check_shots_and_blocks();
    /// Checks a thing's way since the last tick, and that it is in the ground for at most `grace_ticks`.
    void follow(const std::string& name, Thing now, int grace_ticks);
    void check_jump(const std::string& name);
    void fail(std::string_view law, const std::string& what);

    const Simulation& simulation_;
    /// A copy that is given the edits one by one.
    World world_;
    Mask walls_before_settling_;
    /// Of loose terrain that has turned into grains and not settled again.
    std::int64_t running_pixels_ = 0;
    View before_;
    std::vector<Obstacle> obstacles_before_;
    std::map<std::string, Input> inputs_;
    std::map<std::string, Thing> things_;
    std::map<std::string, Thing> things_before_;
    /// What each character was inside in the last tick. The ground is 0.
    std::map<std::string, std::set<EntityId>> bodies_around_;
    Causes causes_;
    Causes causes_before_;
    /// A joint takes a few ticks to fetch a body that was moved.
    Tick jumps_allowed_until_ = 0;
    float longest_step_before_px_ = 0;
    std::string last_moved_;
    Tick last_moved_at_ = 0;
    std::vector<std::string> failures_;
};

}  // namespace rubble
