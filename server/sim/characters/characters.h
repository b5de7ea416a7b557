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
#include "server/sim/match/zones.h"

namespace rubble {

/// Those that the rules made, and one of each player's own.
inline constexpr std::size_t max_listed_characters = max_npcs + max_characters;

struct CharacterContext {
    const Settings& settings;
    const World& world;
    Tick tick;
    /// Oldest first. Adding a character never moves the others.
    std::vector<Character>& characters;
    std::vector<Player>& players;
    Ids& ids;
    /// Equally good spawns take turns.
    std::size_t& next_spawn;
    Bodies& bodies;
    /// Kills score in it.
    RoundView& round;
    EventLog& events;
    const Vetoes& vetoes;
    const Zones& zones;

    Surroundings surroundings() const {
        return {settings, world.blocked(), bodies.obstacles(), &world.level(), zones.added(), zones.active()};
    }
};

/// A new character that is not yet alive, with the match's settings. Null if there are too many.
Character* add_character(const CharacterContext& context);
/// It goes without a death, and its player is left with none.
void remove_character(const CharacterContext& context, Character& character);
/// Drops from the list those that are gone. Nothing may hold a pointer into it.
void sweep_characters(const CharacterContext& context);
/// Copies its box and weight to the table of bodies.
void sync_body(const CharacterContext& context, const Character& character);

/// Seats a living character at a point of a solid body's frame. False if there is no such body.
bool mount(const CharacterContext& context, Character& character, EntityId body, Vec2 seat);
/// Puts it at the nearest free place, with the speed that it had. False if it was not mounted.
bool dismount(const CharacterContext& context, Character& character);

/// Brings a character to life, at a free spawn unless it is given a place.
void spawn(const CharacterContext& context, Character& character, std::optional<Pixel> at = {});

/// Puts it at the nearest free place, at rest. One that is lifted out of the ground gets ground below it.
void place(const CharacterContext& context, Character& character, Pixel at);

/// `by` is a player's name, or empty; then `by_character` may say whose team did it. Team mates are spared
/// unless friendly fire is on. False if the rules forbid it.
bool hurt(const CharacterContext& context, Character& character, int hit_points, const std::string& by,
          std::optional<WeaponIndex> weapon = {}, EntityId by_character = 0);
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
