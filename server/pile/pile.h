#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "server/pile/coupling.h"

namespace rubble::pile {

struct InstructionSet {
    std::string_view name;
    const Kernels* kernels;
};

/// Those that this CPU can run, from "plain" to the fastest. All give the same bits.
std::vector<InstructionSet> instruction_sets();

/// Thousands of small rigid boxes that heap up.
///
/// The method is sequential impulses with warm starting, as in Box2D, cut down to one shape so that it runs
/// on eight contacts at once. A step sorts the blocks into a uniform grid, makes speculative contacts (before
/// the boxes meet, so nothing needs a sweep), and colours them so that those of a batch share no block. It
/// solves velocities, and then solves again for this step's moves alone, which undoes overlaps and adds no
/// energy.
///
/// A few iterations cannot carry a deep heap's weight to its foot. So of two blocks the lower counts as
/// heavier, as in shock propagation, and each feels only a few layers. Box2D's bodies take part in the same
/// solve and get the impulses back as forces. Blocks sleep one by one, not by islands: a heap is one island,
/// and would never sleep. docs/piles.md lists the steps by file.
class Pile {
public:
    explicit Pile(const Kernels& kernels = *instruction_sets().back().kernels) : contacts_(kernels) {}

    /// It holds up to 262,144 blocks.
    BlockIndex add(const NewBlock& block);
    void remove(BlockIndex slot);
    /// add_velocity() and shift() wake the block.
    void add_velocity(BlockIndex slot, Vec2 px_per_s);
    void shift(BlockIndex slot, Vec2 by);
    /// Stops the block colliding with pieces, for the rest of its life.
    void let_pieces_through(BlockIndex slot) {
        blocks_.passes_pieces[slot] = true;
        shift(slot, {});
    }
    /// Ends the time in which new blocks pass through each other, for a heap that is made as it lay.
    void make_solid();
    /// Wakes the blocks near ground that has changed.
    void wake(std::span<const Bounds> areas);

    /// One tick. It comes before that of the bodies, which are then given the reactions. It is false
    /// if all was at rest.
    bool step(Environment& environment);

    /// True once the last block has gone and a step has woken the bodies that lay on it.
    bool is_idle() const { return blocks_.count() == 0 && blocks_.disturbances.empty(); }
    const Blocks& blocks() const { return blocks_; }
    /// Of the last step: what holds the blocks that it moved, and those of them that it may have left in the
    /// ground.
    const Bounds& moved_extent() const { return moved_extent_; }
    std::span<const BlockIndex> near_ground() const { return near_ground_; }
    /// One for each of the last step's bodies.
    std::span<const Reaction> reactions() const { return coupling_.reactions(); }
    std::uint64_t hash() const;
    /// Between steps. A pile that is loaded must be new.
    void serialize(Archive& archive);

private:
    void spread_waking();
    /// Says whether any block that moves lies on a body.
    template <bool HasMedia>
    bool accelerate(Environment& environment);
    void meet_surfaces(Environment& environment);
    void predict_landings();
    void land(BlockIndex slot, float speed_px_per_s);
    void advance(Environment& environment, std::span<const Motion> moves);
    void settle();

    Blocks blocks_;
    Grid grid_;
    Contacts contacts_;
    Coupling coupling_;
    /// The blocks that are awake in this step.
    std::vector<BlockIndex> moved_;
    /// For each of them, the middle of its move, and how far the ground is from there.
    std::vector<Vec2> midpoints_;
    std::vector<float> clearances_px_;
    Bounds moved_extent_;
    std::vector<BlockIndex> near_ground_;
    /// Those that have been calm for long enough that they may sleep.
    std::vector<BlockIndex> calm_;
    /// Sleepers to wake at the end of the step.
    std::vector<BlockIndex> struck_;
    /// The blocks that had not landed at the start of the last step, and how fast they fell.
    struct Faller {
        BlockIndex slot;
        float speed_px_per_s;
    };
    std::vector<Faller> fallers_;
    mutable std::optional<std::uint64_t> hash_;
};

}  // namespace rubble::pile
