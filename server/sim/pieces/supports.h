#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/core/archive.h"
#include "common/world/world.h"
#include "server/sim/pieces/islands.h"
#include "server/sim/terrain/ground.h"

namespace rubble {

/// Knows what holds the ground up: solids, anchors, the level's sides and bottom, and islands.
class Supports {
public:
    /// Whatever nothing holds now becomes an island. The world must outlive this.
    explicit Supports(const World& world);
    /// Loads the islands that save() wrote of the same ground. All else follows from that.
    Supports(const World& world, Archive& archive);
    void save(Archive& archive) const;

    /// It serves the next round too, and then looks only at what has changed. end_round() comes just before
    /// the ground is restored, and begin_round() once the rules have built what they will.
    void end_round();
    bool is_between_rounds() const { return stale_chunks_.has_value(); }
    void begin_round();

    /// The regions that nothing holds after some cuts in the ground. All that stood before them was held.
    std::vector<Region> loose_after(std::span<const Cut> cuts);
    /// To be called for where a whole loose region has been lifted out.
    void forget(Rect lifted) { regions_.forget(lifted); }
    /// Null if there are none.
    const Mask* islands() const { return islands_ ? &islands_->pixels() : nullptr; }

private:
    void find_holds(Rect rect);
    bool is_held(Patch patch);
    void find_islands(std::span<const Patch> candidates);

    const World& world_;
    Regions regions_;
    /// Where a pixel is held fast, other than as part of an island.
    Mask holds_;
    std::optional<Islands> islands_;
    /// The islands as the round began. They are not known after a checkpoint.
    std::optional<std::vector<Region>> first_islands_;
    /// Between rounds: those in which the last had changed the level.
    std::optional<std::vector<std::uint32_t>> stale_chunks_;
};

}  // namespace rubble
