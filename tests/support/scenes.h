#pragma once

#include <string>
#include <vector>

#include "common/world/command.h"
#include "common/world/match_setup.h"

namespace rubble {

/// Builds a level in code, with no files.
class TestLevel {
public:
    TestLevel(int width, int height);
    explicit TestLevel(Rect bounds);

    TestLevel& terrain(Rect rect);
    TestLevel& solid(Rect rect);
    /// Opaque 32 px tiles in a block of columns and rows of the one breakable layer.
    TestLevel& tiles(Rect cells);
    /// These take the box that the body starts in. Change the rest through the result.
    SeesawDefinition& seesaw(Rect box, SeesawMode mode = SeesawMode::kinematic);
    PropDefinition& prop(Rect box, PropClass kind = PropClass::crate);

    MatchSetup setup() const;

    Level level;
    Settings settings;
    std::uint64_t seed = 1;
};

/// 550 by 400, with terrain from y = 200 down.
TestLevel classic_level();

/// A closed arena with `rows` rows of 28 tiles in mid-air, which storm_command() shatters into 1,008 blocks a
/// row.
TestLevel storm_level(int rows);
Command storm_command(int rows);

}  // namespace rubble
