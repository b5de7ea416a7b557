#pragma once

#include "common/world/move_state.h"
#include "common/world/settings.h"

namespace rubble {

/// One character's size and pace, in the whole numbers that it moves by.
struct Build {
    /// In pixels.
    int width = 0;
    int height = 0;
    int max_step = 0;
    /// In subpixels a tick, and for gravity what each tick adds to that.
    int walk = 0;
    int jump = 0;
    int gravity = 0;

    Rect box_at(Pixel centre) const { return {centre.x - width / 2, centre.y - height / 2, width, height}; }
};

Build build_of(const Settings& settings, const Tuning& tuning = {});

/// What gives a character `own` settings in place of the match's, and a factor on gravity.
Tuning tuning_for(const Settings& settings, const CharacterSettings& own, double gravity_scale);

/// With the player's own size.
Rect character_box(const MoveState& state, const Settings& settings);
Rect character_box(Pixel centre, const CharacterSettings& settings);

}  // namespace rubble
