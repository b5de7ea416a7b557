#include "server/sim/characters/characters.h"

#include <bitset>

#include "common/world/limits.h"
#include "server/sim/characters/pushing.h"
#include "server/sim/characters/spawns.h"
#include "server/sim/stage.h"

namespace rubble {
namespace {

Slot lowest_free_slot(const std::vector<Character>& characters) {
    std::bitset<max_characters> taken;
    for (const Character& character : characters) taken.set(character.slot);
    Slot slot = 0;
    while (taken[slot]) ++slot;
    return slot;
}

std::uint8_t team_for(const Stage& stage, int wanted) {
    const int teams = stage.settings().match.teams;
    if (teams == 0) return 0;
    if (wanted >= 1 && wanted <= teams) return wanted;
    std::vector<int> sizes(teams);
    for (const Character& character : stage.characters) ++sizes[character.team - 1];
    return std::min_element(sizes.begin(), sizes.end()) - sizes.begin() + 1;
}

void die(Stage& stage, Character& character, const std::string& by) {
    character.alive = false;
    character.health = 0;
    character.move = 0;
    character.state = {.centre = character.state.centre, .frozen = character.state.frozen};
    ++character.deaths;
    character.respawns_at = stage.tick + ticks_in(stage.settings().character.respawn_delay);
    stage.report(
        {.type = EventType::death, .player = character.name, .by = by, .at = character.state.centre});
    if (Character* killer = find_character(stage, by)) score_kill(stage, *killer, character);
}

void fall_out(Stage& stage, Character& character) {
    stage.report({.type = EventType::out_of_bounds, .player = character.name, .at = character.state.centre});
    const bool was_pushed = stage.tick - character.last_attacked_at <= ticks_in(5);
    die(stage, character, was_pushed ? character.last_attacker : "");
}

}  // namespace

Character* find_character(Stage& stage, std::string_view name) {
    for (Character& character : stage.characters) {
        if (character.name == name) return &character;
    }
    return nullptr;
}

void join(Stage& stage, const Join& joining) {
    if (joining.player.empty() || joining.player.size() > max_name_bytes) return;
    if (joining.at && !within_reach(*joining.at)) return;
    if (stage.characters.size() == max_characters || find_character(stage, joining.player) != nullptr) return;
    Character character;
    character.slot = lowest_free_slot(stage.characters);
    character.name = joining.player;
    character.team = team_for(stage, joining.team);
    stage.report({.type = EventType::joined, .player = joining.player});
    spawn(stage, character, joining.at);
    stage.characters.push_back(std::move(character));
}

void leave(Stage& stage, std::string_view name) {
    if (std::erase_if(stage.characters, [&](const Character& character) { return character.name == name; }) >
        0) {
        stage.report({.type = EventType::left, .player = std::string(name)});
    }
}

void set_input(Stage& stage, std::string_view name, Input input) {
    Character* character = find_character(stage, name);
    if (character == nullptr) return;
    input.move = std::clamp<std::int8_t>(input.move, -1, 1);
    input.carve = input.carve && within_reach(input.target);
    character->input = input;
}

void spawn(Stage& stage, Character& character, std::optional<Pixel> at) {
    character.alive = false;
    place(stage, character, at ? *at : choose_spawn(stage, character.team));
    character.alive = true;
    character.health = stage.settings().character.health;
    character.last_attacker.clear();
    stage.report({.type = EventType::spawned, .player = character.name, .at = character.state.centre});
}

void place(Stage& stage, Character& character, Pixel at) {
    // It goes through ground only if it must, and through what nothing can break only as a last resort.
    const Surroundings around = stage.surroundings();
    std::optional<Pixel> centre = nearest_free_place(at, 128, around, stage.world.blocked());
    if (!centre) centre = nearest_free_place(at, 256, around, stage.level().solid);
    if (!centre) centre = nearest_free_place(at, max_coordinate_px, around);
    const bool frozen = character.state.frozen;
    character.state = standing_at(centre.value_or(at), around);
    character.state.frozen = frozen;
}

void hurt(Stage& stage, Character& character, int hit_points, const std::string& by) {
    if (!character.alive || hit_points <= 0 || stage.round.over) return;
    const Character* attacker = find_character(stage, by);
    if (attacker != nullptr && attacker != &character) {
        if (character.team != 0 && attacker->team == character.team && !stage.settings().match.friendly_fire)
            return;
        character.last_attacker = by;
        character.last_attacked_at = stage.tick;
    }
    character.health -= hit_points;
    stage.report({.type = EventType::hit,
                  .player = character.name,
                  .by = by,
                  .at = character.state.centre,
                  .amount = hit_points});
    if (character.health <= 0) die(stage, character, by);
}

void knock(Character& character, Vec2 px_per_s) {
    if (!character.alive) return;
    constexpr int fastest = 40 * subpixels_per_px;
    const Pixel velocity = character.state.velocity + rounded(px_per_s * (subpixels_per_px * step_seconds));
    character.state.velocity = {std::clamp(velocity.x, -fastest, fastest),
                                std::clamp(velocity.y, -fastest, fastest)};
}

void step_characters(Stage& stage) {
    for (Character& character : stage.characters) {
        if (!character.alive) {
            if (stage.tick >= character.respawns_at) spawn(stage, character);
            continue;
        }
        const MoveState before = character.state;
        character.state = move(before, character.input, stage.surroundings());
        character.move = before.frozen ? std::int8_t{0} : character.input.move;
        push_props(stage, character);
        weigh_on_support(stage, character, before);
        if (is_out_of_bounds(stage.world, to_vec(character.state.centre))) fall_out(stage, character);
    }
    free_characters(stage);
}

void free_characters(Stage& stage) {
    for (Character& character : stage.characters) {
        if (character.alive && !is_free(character.state.centre, stage.surroundings())) {
            place(stage, character, character.state.centre);
        }
    }
}

std::uint64_t hash_characters(const Stage& stage) {
    Hasher hasher;
    for (const Character& c : stage.characters) {
        const MoveState& state = c.state;
        hasher.add(c.slot, c.name, c.team, c.score, c.deaths, c.alive, c.health, c.move, c.aim, c.weapon);
        hasher.add(state.centre, state.remainder, state.velocity, state.grounded, state.frozen, state.support,
                   state.anchor);
        hasher.add(c.may_fire_at, c.may_carve_at, c.respawns_at, c.last_attacked_at);
    }
    return hasher.value();
}

void show_characters(const Stage& stage, std::vector<CharacterView>& views) {
    views.assign(stage.characters.begin(), stage.characters.end());
}

}  // namespace rubble
