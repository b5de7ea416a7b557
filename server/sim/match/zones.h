#pragma once

#include <vector>

#include "common/world/medium.h"
#include "common/world/view.h"

namespace rubble {

/// A round's zones: the level's, and the rectangles that the rules add, move and remove.
class Zones {
public:
    explicit Zones(const Level& level) : level_(level), active_(active_zones(level, {})) {}

    /// By rising id.
    const std::vector<ZoneView>& added() const { return added_; }
    /// All that change movement.
    Indexed<ActiveZone> active() const { return {active_, &index_}; }

    /// These give the areas in which something at rest may now have to move. The first adds a zone, or
    /// replaces the one of the same id.
    std::vector<Rect> put(const ZoneView& zone);
    std::vector<Rect> remove(EntityId id);

private:
    const Level& level_;
    std::vector<ZoneView> added_;
    std::vector<ActiveZone> active_;
    BoundsIndex index_;
};

}  // namespace rubble
