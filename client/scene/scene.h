#pragma once

#include <optional>

#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// One moment of a match, whether it came over the network or from a recording.
struct Scene {
    const Settings& settings;
    const World& world;
    const View& view;
    /// In ticks. Its whole part is the view's tick.
    double time = 0;
    /// The player who is played or followed.
    std::optional<Slot> slot;

    const CharacterView* protagonist() const {
        const auto found = std::ranges::find(view.characters, slot, &CharacterView::slot);
        return found == view.characters.end() ? nullptr : &*found;
    }
};

}  // namespace rubble
