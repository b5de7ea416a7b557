#pragma once

#include <span>
#include <vector>

#include "server/pile/contacts.h"

namespace rubble::pile {

/// Brings the other engine's bodies into a step, and works out what goes back to them. The calls are in the
/// order of a step.
class Coupling {
public:
    /// Wakes the blocks on bodies that have gone, jumped or begun to move. Says whether any body may move.
    bool notice_changes(Blocks& blocks, Grid& grid, std::span<const CoupledBody> bodies);
    /// Wakes the blocks in the way of moving bodies.
    void clear_the_way(Blocks& blocks, const Grid& grid, Environment& environment);
    /// Wakes the bodies beside the blocks' disturbances.
    void notice_disturbances(const Blocks& blocks);
    /// Gives the bodies slots after the blocks, and lists their contacts.
    void enter(Blocks& blocks, const Grid& grid, Environment& environment,
               std::vector<SurfaceContact>& contacts);
    /// Passes each block's bearer one layer further up.
    void find_bearers(Blocks& blocks, const Contacts& contacts, bool any_awake_is_borne);
    /// Once the blocks have moved: sums up the reactions, and takes the bodies' slots away.
    void leave(Blocks& blocks, std::span<const SurfaceContact> contacts, std::span<const Motion> moves);

    /// Whether the block lies on a body that may move, so that it must stay awake.
    bool is_carried(const Block& block) const;
    /// Whether that body needs to feel its true weight.
    bool is_weighed(const Block& block) const;
    /// One for each body.
    std::span<const Reaction> reactions() const { return reactions_; }

    void serialize(Archive& archive);

private:
    struct Tracked {
        CoupledBody body;
        /// Where it was when it last counted as moving.
        Vec2 calm_centre;
        float calm_angle = 0;
        bool moves = false;
        /// Empty until a block is near.
        std::vector<Hull> hulls;
    };

    /// What holds a block up.
    struct Footing {
        float lift = 0;
        float borne_lift = 0;
        float strongest = 0;
        std::uint32_t bearer = 0;
    };

    const Tracked* find(std::uint32_t id) const;
    /// Calls visit(slot, part) for the blocks that may be within `range_px` of a body's parts.
    template <typename Visit>
    void for_each_near(std::size_t body, float range_px, const Grid& grid, Environment& environment,
                       Visit visit);
    void add_supports(BlockIndex first_slot, Environment& environment,
                      std::vector<SurfaceContact>& contacts) const;

    std::vector<Tracked> tracked_;
    std::vector<Reaction> reactions_;
    /// By slot.
    std::vector<Footing> footings_;
};

/// Wakes the blocks that could be touching the areas. It may fill the grid.
void wake_in(Blocks& blocks, Grid& grid, std::span<const Bounds> areas);

}  // namespace rubble::pile
