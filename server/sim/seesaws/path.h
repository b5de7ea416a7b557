#pragma once

#include <vector>

#include "common/world/level.h"

namespace rubble {

/// The round trip of a seesaw's pivot.
class PivotPath {
public:
    explicit PivotPath(const SeesawDefinition& definition);

    /// The distance along the path a tick later, which starts again from 0 after each trip.
    double advance(double travelled_px) const;
    Vec2 point_at(double travelled_px) const;

private:
    /// The last is the first again. `distances_` has the length of the path up to each.
    std::vector<Vec2> stops_;
    std::vector<double> distances_;
    double px_a_tick_;
};

}  // namespace rubble
