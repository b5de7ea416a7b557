#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/bot/bot.h"
#include "common/bot/walker.h"
#include "common/world/command.h"
#include "server/sim/characters/characters.h"

// What the server moves by itself: players who are bots, and characters that the rules have sent somewhere.
// Player::is_bot and Character::destination say who those are, and all else here is a cache that fills itself
// from them. Everyone shares one RouteGraph, and takes turns at a fixed amount of searching a tick, so a
// crowd waits longer for its routes and the tick takes no longer.
namespace rubble {

struct Bots {
    /// By their players' names.
    std::map<std::string, Bot> players;
    /// What happens as the next step begins, in this order. A hook may be in a loop over the players, so bots
    /// do not come or go at once.
    std::vector<PlayerCommand> answers;
    std::vector<std::string> leaving;
    std::vector<std::string> joining;

    std::map<EntityId, Walker> walkers;
    RouteGraph graph;
    Tick last_searched_at = 0;
    /// The characters that are first in line to choose a stride and to search, and for how many ticks the
    /// second has been.
    EntityId first_walker = 0;
    EntityId first_searcher = 0;
    std::uint8_t turn_ticks = 0;

    void serialize(Archive& archive);
};

struct BotsContext {
    Bots& bots;
    CharacterContext match;
};

/// The name that it will join under, "bot 1" or the like if none is wanted. Nothing if the name is taken or
/// the match is full.
std::optional<std::string> add_bot(const BotsContext& context, const std::string& wanted_name);
/// False if no bot has that name.
bool remove_bot(const BotsContext& context, const std::string& name);
/// The bot that must leave before a person can join, because it has their name or the last place.
std::optional<std::string> bot_in_the_way(std::span<const Player> players, const Join& joining);

/// Between two steps: the commands of the bots for the next. It calls `look` only if one of them thinks.
std::vector<Command> play_bots(const BotsContext& context, std::uint64_t seed,
                               const std::function<View()>& look);
/// As a step ends: lets the bots choose from the menus that it showed them.
void answer_menus(const BotsContext& context, std::uint64_t seed);

struct RouteEnd {
    EntityId character = 0;
    bool has_reached = false;
};

/// Sets the input of each character that has a destination, and gives those whose order has ended. Then it
/// does this tick's share of the searching, for them and for the bots.
std::vector<RouteEnd> follow_routes(const BotsContext& context);

}  // namespace rubble
