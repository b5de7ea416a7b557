#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "common/core/archive.h"
#include "server/sim/characters/character.h"
#include "server/sim/debris/debris.h"
#include "server/sim/pieces/pieces.h"
#include "server/sim/props/props.h"

// Collapse backwards: pieces and debris that have come to rest become terrain, and loose terrain that cannot
// stand becomes debris.
namespace rubble {

struct Settling {
    /// A piece that has not moved since it fell asleep.
    struct Sleeper {
        EntityId id = 0;
        Pose pose;
        Tick due_at = 0;
    };

    void serialize(Archive& archive);

    /// By rising id.
    std::vector<Sleeper> sleepers;
    /// The squares in which loose terrain may run, by their crumb kinds, and when to look at each.
    std::map<std::uint32_t, Tick> disturbed;
    /// What the rules build as a round starts stands until it is disturbed.
    bool has_begun = false;
};

struct SettlingContext {
    Settling& settling;
    PieceContext pieces;
    DebrisContext debris;
    std::span<const Character> characters;
    std::span<const Prop> props;

    GroundState& ground() const { return pieces.ground.ground; }
};

/// Whether the match has anything that could settle or run.
bool has_settling(const Settings& settings, const Level& level,
                  std::span<const DebrisSettings> debris_by_kind);

/// Before the cuts are used up: notes where they may set loose terrain running.
void disturb_loose_ground(Settling& settling, const GroundState& ground, Tick tick);

/// Once a tick, between steps of the bodies. These only make edits, after which the ground must be brought up
/// to date.
void step_settling(const SettlingContext& context);
void settle_sleeping_pieces(const SettlingContext& context);
void settle_heaps(const SettlingContext& context);
void run_loose_ground(const SettlingContext& context);

void report_settled(const SettlingContext& context, const Mask& added);

}  // namespace rubble
