#pragma once

#include "common/bot/route_graph.h"
#include "common/world/settings.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// What a bot plays in. The server's bots share one.
struct BotContext {
    const World& world;
    const Settings& settings;
    const View& view;
    const MappedSurroundings& surroundings;
    RouteGraph& graph;
    WorkBudget& budget;
};

/// All that a bot sees when it thinks.
struct Situation : BotContext {
    /// Its player's row of the view.
    const CharacterView& self;

    Vec2 position() const { return to_vec(self.state.centre); }
    bool is_rival(const CharacterView& other) const {
        return other.alive && &other != &self && (other.team == 0 || other.team != self.team);
    }
};

}  // namespace rubble
