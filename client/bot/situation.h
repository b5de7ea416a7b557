#pragma once

#include "common/world/settings.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// All that a bot sees when it thinks.
struct Situation {
    const World& world;
    const Settings& settings;
    const View& view;
    const CharacterView& self;

    Vec2 position() const { return to_vec(self.state.centre); }
    bool is_rival(const CharacterView& other) const {
        return other.alive && other.slot != self.slot && (other.team == 0 || other.team != self.team);
    }
};

}  // namespace rubble
