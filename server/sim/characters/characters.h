#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/world/command.h"
#include "common/world/movement.h"
#include "common/world/view.h"
#include "common/world/world.h"
#include "server/sim/characters/character.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/entities/event_log.h"
#include "server/sim/entities/vetoes.h"

namespace rubble {

struct CharacterContext {
    const Settings& settings;
    const World& world;
    Tick tick;
    std::vector<Character>& characters;
    /// Equally good spawns take turns.
    std::size_t& next_spawn;
    Bodies& bodies;
    /// Kills score in it.
    RoundView& round;
    EventLog& events;
    const Vetoes& vetoes;

    Surroundings surroundings() const {
        return {settings, world.blocked(), bodies.obstacles(), &world.level()};
    }
};

void join(const CharacterContext& context, Ids& ids, const Join& joining);
void leave(const CharacterContext& context, std::string_view name);
void set_input(std::span<Character> characters, std::string_view name, Input input);

/// Brings a character to life, at a free spawn unless it is given a place.
void spawn(const CharacterContext& context, Character& character, std::optional<Pixel> at = {});
/// Spawns everyone for a new round, with no points.
void reset_characters(const CharacterContext& context);
/// Puts it at the nearest free place, at rest. One that is lifted out of the ground gets ground below it.
void place(const CharacterContext& context, Character& character, Pixel at);

/// `by` is a player's name, or empty. Team mates are spared unless friendly fire is on. False if the rules
/// forbid it.
bool hurt(const CharacterContext& context, Character& character, int hit_points, const std::string& by,
          std::optional<WeaponIndex> weapon = {});
void knock(Character& character, Vec2 px_per_s);

/// Gives it settings of its own, within their ranges, until it leaves. Full health stays full. It keeps its
/// old size for as long as a larger one does not fit.
void tune(const CharacterContext& context, Character& character, const CharacterSettings& own,
          double gravity_scale);

/// Moves the living, lets them push and weigh on bodies, crushes those who are sealed in, and brings back the
/// dead.
void step_characters(const CharacterContext& context);
/// Gets characters out of the ground or the bodies that are in their place, and says whether all got out.
/// Drops the ropes that have lost what they were tied to.
bool free_characters(const CharacterContext& context);

}  // namespace rubble
