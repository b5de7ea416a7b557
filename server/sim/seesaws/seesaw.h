#pragma once

#include <vector>

#include "common/world/view.h"
#include "server/sim/entities/entity.h"
#include "server/sim/seesaws/path.h"
#include "server/sim/seesaws/rule.h"

class b2Body;
class b2RevoluteJoint;

namespace rubble {

struct Seesaw {
    EntityId id = 0;
    const SeesawDefinition* definition = nullptr;
    SeesawSettings settings{};
    PivotPath path;
    b2Body* body = nullptr;
    /// Null for a kinematic one.
    b2RevoluteJoint* hinge = nullptr;

    Swing swing;
    ShiverGuard shiver;
    double travelled_px = 0;
    Vec2 pivot;
    Vec2 velocity_px_per_s;
    /// The blocks that lay on a kinematic one in the last step.
    std::vector<Load> block_loads;

    Pose pose() const { return Pose::of(pivot, swing.angle_deg); }
};

/// It has no body yet.
Seesaw seesaw_at_start(EntityId id, const SeesawDefinition& definition, const Settings& settings);
SeesawView view_of(const Seesaw& seesaw);

}  // namespace rubble
