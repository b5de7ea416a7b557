#pragma once

#include <functional>
#include <set>
#include <string>

#include "server/sim/rules/context.h"

namespace rubble {

/// A living player, or a prop, whose centre is in one of the level's zones.
struct ZoneVisit {
    std::size_t zone = 0;
    EntityId prop = 0;
    std::string player;
    auto operator<=>(const ZoneVisit&) const = default;
};

/// A level may have many zones of many corners, so the work is paid for in a script's steps as it goes.
std::set<ZoneVisit> zone_visits(const ReadingContext& context,
                                const std::function<void(std::int64_t)>& spend);

}  // namespace rubble
