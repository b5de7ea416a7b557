#include "server/sim/characters/characters.h"

#include <bitset>

#include "common/world/limits.h"
#include "server/sim/characters/pushing.h"
#include "server/sim/characters/spawns.h"
#include "server/sim/match/round.h"
#include "server/sim/terrain/ground.h"

namespace rubble {
namespace {

Slot lowest_free_slot(const std::vector<Character>& characters) {
    std::bitset<max_characters> taken;
    for (const Character& character : characters) taken.set(character.slot);
    Slot slot = 0;
    while (taken[slot]) ++slot;
    return slot;
}

std::uint8_t team_for(const CharacterContext& context, int wanted) {
    const int teams = context.settings.match.teams;
    if (teams == 0) return 0;
    if (wanted >= 1 && wanted <= teams) return wanted;
    std::vector<int> sizes(teams);
    for (const Character& character : context.characters) ++sizes[character.team - 1];
    return std::min_element(sizes.begin(), sizes.end()) - sizes.begin() + 1;
}

void sync_body(const CharacterContext& context, const Character& character) {
    const CharacterSettings& build = context.settings.character;
    context.bodies.put({.entity = character.entity,
                        .kind = BodyKind::character,
                        .weight = static_cast<float>(build.weight),
                        .is_target = true,
                        .centre = to_vec(character.state.centre),
                        .bounds = character_box(character.state.centre, build)});
}

void die(const CharacterContext& context, Character& character, const std::string& by) {
    context.bodies.remove(character.entity);
    character.alive = false;
    character.health = 0;
    character.move = 0;
    character.state = {.centre = character.state.centre, .frozen = character.state.frozen};
    ++character.deaths;
    character.respawns_at = context.tick + ticks_in(context.settings.character.respawn_delay);
    context.events.report(
        {.type = EventType::death, .player = character.name, .by = by, .at = character.state.centre});
    if (Character* killer = find_character(context.characters, by))
        score_kill(context.round, *killer, character);
}

void fall_out(const CharacterContext& context, Character& character) {
    context.events.report(
        {.type = EventType::out_of_bounds, .player = character.name, .at = character.state.centre});
    const bool was_pushed = context.tick - character.last_attacked_at <= ticks_in(5);
    die(context, character, was_pushed ? character.last_attacker : "");
}

}  // namespace

void join(const CharacterContext& context, Ids& ids, const Join& joining) {
    if (joining.player.empty() || joining.player.size() > max_name_bytes) return;
    if (joining.at && !within_reach(*joining.at)) return;
    if (context.characters.size() == max_characters ||
        find_character(context.characters, joining.player) != nullptr)
        return;
    Character character;
    character.entity = ids.create();
    character.slot = lowest_free_slot(context.characters);
    character.name = joining.player;
    character.team = team_for(context, joining.team);
    context.events.report({.type = EventType::joined, .player = joining.player});
    spawn(context, character, joining.at);
    context.characters.push_back(std::move(character));
}

void leave(const CharacterContext& context, std::string_view name) {
    const Character* character = find_character(context.characters, name);
    if (character == nullptr) return;
    context.events.report({.type = EventType::left, .player = character->name});
    context.bodies.remove(character->entity);
    context.characters.erase(component_position(context.characters, character->entity));
}

void set_input(std::span<Character> characters, std::string_view name, Input input) {
    Character* character = find_character(characters, name);
    if (character == nullptr) return;
    input.move = std::clamp<std::int8_t>(input.move, -1, 1);
    input.carve = input.carve && within_reach(input.target);
    character->input = input;
}

void spawn(const CharacterContext& context, Character& character, std::optional<Pixel> at) {
    character.alive = false;
    place(context, character, at ? *at : choose_spawn(context, character.team));
    character.alive = true;
    character.health = context.settings.character.health;
    character.last_attacker.clear();
    context.events.report(
        {.type = EventType::spawned, .player = character.name, .at = character.state.centre});
}

void reset_characters(const CharacterContext& context) {
    for (Character& character : context.characters) character.alive = false;
    for (Character& character : context.characters) {
        character.score = 0;
        character.deaths = 0;
        character.state.frozen = false;
        spawn(context, character);
    }
}

void place(const CharacterContext& context, Character& character, Pixel at) {
    // It goes through ground only if it must, and through what nothing can break only as a last resort.
    const Surroundings around = context.surroundings();
    std::optional<Pixel> centre = nearest_free_place(at, 128, around, context.world.blocked());
    if (!centre) centre = nearest_free_place(at, 256, around, context.world.level().solid);
    if (!centre) centre = nearest_free_place(at, max_coordinate_px, around);
    const bool frozen = character.state.frozen;
    character.state = standing_at(centre.value_or(at), around);
    character.state.frozen = frozen;
    sync_body(context, character);
}

void hurt(const CharacterContext& context, Character& character, int hit_points, const std::string& by) {
    if (!character.alive || hit_points <= 0 || context.round.over) return;
    const Character* attacker = find_character(context.characters, by);
    if (attacker != nullptr && attacker != &character) {
        if (character.team != 0 && attacker->team == character.team && !context.settings.match.friendly_fire)
            return;
        character.last_attacker = by;
        character.last_attacked_at = context.tick;
    }
    character.health -= hit_points;
    context.events.report({.type = EventType::hit,
                           .player = character.name,
                           .by = by,
                           .at = character.state.centre,
                           .amount = hit_points});
    if (character.health <= 0) die(context, character, by);
}

void knock(Character& character, Vec2 px_per_s) {
    if (!character.alive) return;
    constexpr int fastest = 40 * subpixels_per_px;
    const Pixel velocity = character.state.velocity + rounded(px_per_s * (subpixels_per_px * step_seconds));
    character.state.velocity = {std::clamp(velocity.x, -fastest, fastest),
                                std::clamp(velocity.y, -fastest, fastest)};
}

void step_characters(const CharacterContext& context) {
    for (Character& character : context.characters) {
        if (!character.alive) {
            if (context.tick >= character.respawns_at) spawn(context, character);
            continue;
        }
        const MoveState before = character.state;
        character.state = move(before, character.input, context.surroundings());
        character.move = before.frozen ? std::int8_t{0} : character.input.move;
        sync_body(context, character);
        push_props(context.bodies, character, context.settings.character);
        weigh_on_support(context.bodies, character, before, context.settings);
        if (is_out_of_bounds(context.world, to_vec(character.state.centre))) fall_out(context, character);
    }
    free_characters(context);
}

void free_characters(const CharacterContext& context) {
    for (Character& character : context.characters) {
        if (character.alive && !is_free(character.state.centre, context.surroundings())) {
            place(context, character, character.state.centre);
        }
    }
}

}  // namespace rubble
