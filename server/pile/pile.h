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

/// Thousands of small rigid boxes that heap up. docs/piles.md says how.
class Pile {
public:
    explicit Pile(const Kernels& kernels = *instruction_sets().back().kernels) : contacts_(kernels) {}

    /// It holds up to 262,144 blocks.
    Slot add(const NewBlock& block);
    void remove(Slot slot);
    /// These wake the block.
    void add_velocity(Slot slot, Vec2 px_per_s);
    void shift(Slot slot, Vec2 by);
    /// For the rest of its life.
    void let_pieces_through(Slot slot) {
        blocks_.passes_pieces[slot] = true;
        shift(slot, {});
    }
    /// For a change of the ground.
    void wake(const Bounds& bounds);

    /// One tick. It comes before that of the bodies, which are then given the reactions. It is false
    /// if all was at rest.
    bool step(Surroundings& surroundings);

    /// It has no blocks, and the last step has dealt with their going.
    bool is_idle() const { return blocks_.count() == 0 && blocks_.disturbances.empty(); }
    const Blocks& blocks() const { return blocks_; }
    /// One for each of the last step's bodies.
    std::span<const Reaction> reactions() const { return coupling_.reactions(); }
    std::uint64_t hash() const;

private:
    void spread_waking();
    void accelerate(Surroundings& surroundings);
    void foresee_landings();
    void land(Slot slot, float speed_px_per_s);
    void advance(Surroundings& surroundings, std::span<const Motion> moves);
    void settle();

    Blocks blocks_;
    Grid grid_;
    Contacts contacts_;
    Coupling coupling_;
    /// The blocks that are awake in this step.
    std::vector<Slot> moved_;
    /// One for each of those.
    std::vector<Clearing> clearings_;
    /// Sleepers to wake at the end of the step.
    std::vector<Slot> struck_;
    /// The blocks that had not landed at the start of the last step, and how fast they fell.
    struct Faller {
        Slot slot;
        float speed_px_per_s;
    };
    std::vector<Faller> fallers_;
    mutable std::optional<std::uint64_t> hash_;
};

}  // namespace rubble::pile
