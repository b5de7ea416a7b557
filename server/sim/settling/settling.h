#pragma once

#include <map>
#include <set>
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

    /// A square in which loose terrain may run.
    struct Disturbance {
        Tick due_at = 0;
        /// A bit for each crumb that is to be looked at.
        std::uint64_t cells = UINT64_MAX;
        /// How often in a row grains have settled here no lower than they were.
        std::uint8_t stalls = 0;
    };

    void serialize(Archive& archive);

    /// By rising id.
    std::vector<Sleeper> sleepers;
    /// By the squares' crumb kinds.
    std::map<std::uint32_t, Disturbance> disturbed;
    /// The squares that may have paint in the air.
    std::set<SquarePlace> untidy;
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

/// Before the cuts are used up: notes where they may set loose terrain running, or have left paint in the
/// air.
void note_cuts(Settling& settling, const GroundState& ground, Tick tick);
void disturb_loose_ground(Settling& settling, const World& world, Rect changed, Tick tick);
/// For blocks that have become ground.
void note_heap(Settling& settling, const World& world, Rect added, bool has_come_down, Tick tick);
void note_untidy(Settling& settling, const World& world, const Cut& cut);

/// Once a tick, in any match.
void tidy_paint(Settling& settling, GroundState& ground, const Debris& debris, Tick tick);

/// Once a tick, between steps of the bodies. These only make edits, after which the ground must be brought up
/// to date.
void step_settling(const SettlingContext& context);
void settle_sleeping_pieces(const SettlingContext& context);
void settle_heaps(const SettlingContext& context);
void run_loose_ground(const SettlingContext& context);

void report_settled(const SettlingContext& context, const Mask& added);

}  // namespace rubble
