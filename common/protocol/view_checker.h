#pragma once

#include <vector>

#include "common/world/match_setup.h"
#include "common/world/view.h"

namespace rubble {

/// Holds what came from a file or a peer to one match's level and settings, so that later code can use its
/// numbers as indexes and in arithmetic. Each check throws InputError.
class ViewChecker {
public:
    explicit ViewChecker(const MatchSetup& setup);

    /// Every part of it, the lengths of its lists, and that no slot is used twice.
    void check(const View& view) const;

    /// Each entity and burst of a view that may be only a part of a tick. A prop's definition may be one that
    /// the World has yet to get.
    void check_bodies(const View& view) const;
    /// The round and the published values.
    static void check_status(const View& view);

private:
    void check(const BurstView& burst) const;

    std::shared_ptr<const Level> level_;
    std::size_t weapon_count_;
    std::vector<int> parts_by_tile_kind_;
};

}  // namespace rubble
