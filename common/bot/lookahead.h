#pragma once

#include <optional>
#include <vector>

#include "common/core/archive.h"
#include "common/world/medium.h"
#include "common/world/movement.h"

namespace rubble {

/// The longest that a bot holds a stride before it thinks again.
inline constexpr int stride_ticks = 14;
inline constexpr int longest_lookahead_ticks = 100;

/// Controls to hold for a moment.
struct Stride {
    std::int8_t move = 0;
    bool jump = false;
    std::int8_t climb = 0;
    /// For how long it steers. Past `held_ticks`, only `move` is kept up, and only in the air.
    int ticks = stride_ticks;
    int held_ticks = stride_ticks;

    Input input_at(int tick) const;
    void serialize(Archive& archive);
};

/// Where a stride ends: on its feet, on a ladder, in water or on a rope, unless it falls for long.
struct Landing {
    MoveState state;
    int ticks = 0;
    bool is_fatal = false;
    /// The first tick at which it touched the destination.
    std::optional<int> arrival;
    /// Holds the character's box at every tick.
    Rect swept;
};

/// How much more work a tick may do, in calls of move() or their like. It is a count, so that every machine
/// stops at the same point.
struct WorkBudget {
    std::int64_t left = INT64_MAX;

    bool is_spent() const { return left <= 0; }
};

/// Surroundings whose zones have been found once, for the many moves that follow.
class MappedSurroundings : public Surroundings {
public:
    explicit MappedSurroundings(const Surroundings& plain) : Surroundings(plain) {
        if (!known_zones) known_zones = zones_ = active_zones(*level, added_zones);
    }
    MappedSurroundings(const MappedSurroundings&) = delete;

private:
    std::vector<ActiveZone> zones_;
};

/// Whether up and down move it.
bool can_climb(const MoveState& state, const MappedSurroundings& surroundings);
bool is_falling(const MoveState& state, const MappedSurroundings& surroundings);
/// Whether a stride that has lasted `ticks` ends here.
bool has_landed(Stride stride, int ticks, const MoveState& state, const MappedSurroundings& surroundings);
/// All that are worth trying from here.
std::vector<Stride> strides_from(const MoveState& state, const MappedSurroundings& surroundings);

/// Tries strides out with the real movement code, among bodies that are taken to stay where they are.
class Lookahead {
public:
    /// It charges its work to `budget`, and may overdraw that.
    Lookahead(const MappedSurroundings& surroundings, Vec2 destination, WorkBudget& budget)
        : surroundings_(surroundings), destination_(pixel_at(destination)), budget_(budget) {}

    Landing play(const MoveState& from, Stride stride);
    /// Cuts a walk or a climb short where it touches the destination.
    Landing play_until_arrival(const MoveState& from, Stride& stride);

    bool touches_destination(const MoveState& state) const;
    const MappedSurroundings& surroundings() const { return surroundings_; }

private:
    const MappedSurroundings& surroundings_;
    Pixel destination_;
    WorkBudget& budget_;
    /// The bodies near where the last stride began.
    std::optional<Pixel> gathered_at_;
    std::vector<Obstacle> near_;
};

}  // namespace rubble
