#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/world/command.h"
#include "common/world/movement.h"
#include "common/world/view.h"

namespace rubble {

struct Stage;

struct Character : CharacterView {
    Input input;
    Tick may_fire_at = 0;
    Tick may_carve_at = 0;
    Tick respawns_at = 0;
    /// Whoever hurt it last, and when. They get the point if it then falls out of the world.
    std::string last_attacker;
    Tick last_attacked_at = 0;
};

Character* find_character(Stage& stage, std::string_view name);

void join(Stage& stage, const Join& joining);
void leave(Stage& stage, std::string_view name);
void set_input(Stage& stage, std::string_view name, Input input);

/// Brings a character to life, at a free spawn unless it is given a place.
void spawn(Stage& stage, Character& character, std::optional<Pixel> at = {});
/// Puts it at the nearest free place, at rest.
void place(Stage& stage, Character& character, Pixel at);

/// `by` is a player's name, or empty. Team mates are spared unless friendly fire is on.
void hurt(Stage& stage, Character& character, int hit_points, const std::string& by);
void knock(Character& character, Vec2 px_per_s);

/// Moves the living, lets them push and weigh on bodies, and brings back the dead.
void step_characters(Stage& stage);
/// Gets characters out of ground that has appeared around them.
void free_characters(Stage& stage);

std::uint64_t hash_characters(const Stage& stage);
void show_characters(const Stage& stage, std::vector<CharacterView>& views);

}  // namespace rubble
