#pragma once

#include <vector>

#include "common/world/view.h"
#include "server/sim/seesaws/path.h"
#include "server/sim/seesaws/rule.h"

class b2Body;

namespace rubble {

struct Stage;

struct Seesaw {
    BodyId id = 0;
    const SeesawDefinition* definition = nullptr;
    SeesawSettings settings{};
    PivotPath path;
    b2Body* body = nullptr;

    Swing swing;
    double travelled_px = 0;
    Vec2 pivot;
    Vec2 velocity_px_per_s;
    /// The light blocks that lay on it in the last step.
    std::vector<Load> light_loads;

    Pose pose() const { return Pose::of(pivot, swing.angle_deg); }
};

void make_seesaws(Stage& stage);

/// Before Box2D's step: gives kinematic seesaws their speed, and rigid ones the weight of light blocks.
void drive_seesaws(Stage& stage);
/// After it: reads the angles of rigid seesaws, and moves every seesaw's obstacle.
void follow_seesaws(Stage& stage);

std::uint64_t hash_seesaws(const Stage& stage);
void show_seesaws(const Stage& stage, std::vector<SeesawView>& views);

}  // namespace rubble
