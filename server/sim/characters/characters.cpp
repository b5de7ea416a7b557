#include "server/sim/characters/characters.h"

#include <bitset>

#include "common/world/limits.h"
#include "server/sim/characters/equipment.h"
#include "server/sim/characters/pushing.h"
#include "server/sim/characters/safe_place.h"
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
    context.bodies.put({.id = character.id,
                        .kind = BodyKind::character,
                        .weight = static_cast<float>(character.settings.weight),
                        .is_target = true,
                        .centre = to_vec(character.state.centre),
                        .bounds = character_box(character.state, context.settings)});
}

Pixel velocity_between(const MoveState& before, const MoveState& after) {
    const Vec2 fraction = to_vec(after.remainder - before.remainder) * (1.0F / subpixels_per_px);
    return rounded((to_vec(after.centre - before.centre) + fraction) * ticks_per_second);
}

void die(const CharacterContext& context, Character& character, const std::string& by) {
    context.bodies.remove(character.id);
    character.alive = false;
    character.health = 0;
    character.move = 0;
    character.velocity_px_per_s = {};
    character.state = {
        .centre = character.state.centre, .frozen = character.state.frozen, .tuning = character.state.tuning};
    ++character.deaths;
    character.respawns_at = context.tick + ticks_in(character.settings.respawn_delay);
    context.events.report(
        {.type = EventType::death, .player = character.name, .by = by, .at = character.state.centre});
    if (Character* killer = find_character(context.characters, by))
        score_kill(context.round, *killer, character);
}

/// Through no ground. It passes a loose body only if it is hemmed in, and any other only as a last resort.
std::optional<Pixel> nearest_in_the_open(const CharacterContext& context, Pixel at, const Tuning& tuning) {
    constexpr int reach_px = 128;
    const Surroundings around = context.surroundings();
    const auto nearest = [&](std::span<const Obstacle> barriers) {
        return nearest_free_place(at, reach_px, around, around.blocked, tuning, barriers);
    };
    const std::optional<Pixel> any_way = nearest({});
    if (!any_way || *any_way == at) return any_way;
    std::vector<Obstacle> near;
    std::vector<Obstacle> firm;
    context.bodies.query(Rect{at.x, at.y, 1, 1}.grown(reach_px), shootable_kinds, [&](const Body& body) {
        if (body.rigid == nullptr) return;
        near.push_back(context.bodies.obstacle(body.id));
        if (body.kind == BodyKind::seesaw || body.rigid->GetType() != b2_dynamicBody)
            firm.push_back(near.back());
    });
    if (const auto place = nearest(near)) return place;
    return nearest(firm).value_or(*any_way);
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
    if (joining.account.size() > max_name_bytes) return;
    if (Character* present = find_character(context.characters, joining.player)) {
        // A character from a recording without accounts gets that of the player who claims it.
        if (present->account.empty()) present->account = joining.account;
        return;
    }
    if (context.characters.size() == max_characters) return;
    Character character;
    character.id = ids.create();
    character.slot = lowest_free_slot(context.characters);
    character.name = joining.player;
    character.account = joining.account;
    character.team = team_for(context, joining.team);
    character.settings = context.settings.character;
    hold_usable_weapon(character, context.settings.weapons);
    context.events.report({.type = EventType::joined, .player = joining.player});
    spawn(context, character, joining.at);
    context.characters.push_back(std::move(character));
}

void leave(const CharacterContext& context, std::string_view name) {
    const Character* character = find_character(context.characters, name);
    if (character == nullptr) return;
    context.events.report({.type = EventType::left, .player = character->name});
    context.bodies.remove(character->id);
    context.characters.erase(component_position(context.characters, character->id));
}

void set_input(std::span<Character> characters, std::string_view name, Input input) {
    Character* character = find_character(characters, name);
    if (character == nullptr) return;
    input.move = std::clamp<std::int8_t>(input.move, -1, 1);
    input.climb = std::clamp<std::int8_t>(input.climb, -1, 1);
    input.carve = input.carve && within_reach(input.target);
    character->input = input;
}

void spawn(const CharacterContext& context, Character& character, std::optional<Pixel> at) {
    character.alive = false;
    place(context, character, at ? *at : choose_spawn(context, character));
    character.alive = true;
    character.health = character.settings.health;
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
    const Tuning tuning = character.state.tuning;
    const Build build = build_of(context.settings, tuning);
    std::optional<Pixel> centre = nearest_in_the_open(context, at, tuning);
    const bool is_buried = !centre;
    if (!centre) centre = nearest_free_place(at, 256, around, context.world.solid(), tuning);
    if (!centre) centre = nearest_free_place(at, max_coordinate_px, around, {}, tuning);
    if (is_buried) centre = safe_place(centre.value_or(at), at, build, around);
    const bool frozen = character.state.frozen;
    character.state = standing_at(centre.value_or(at), around, tuning);
    character.state.frozen = frozen;
    character.velocity_px_per_s = {};
    sync_body(context, character);
}

bool hurt(const CharacterContext& context, Character& character, int hit_points, const std::string& by,
          std::optional<WeaponIndex> weapon) {
    const auto is_harmless = [&] { return !character.alive || hit_points <= 0 || context.round.over; };
    const Character* attacker = find_character(context.characters, by);
    const bool by_another = attacker != nullptr && attacker != &character;
    const bool by_a_mate = by_another && character.team != 0 && attacker->team == character.team;
    if (is_harmless() || (by_a_mate && !context.settings.match.friendly_fire)) return true;
    if (context.vetoes.filter_hit) {
        const std::optional<int> judged =
            context.vetoes.filter_hit({character.name, 0, by, weapon, character.state.centre, hit_points});
        hit_points = judged.value_or(0);
        if (is_harmless()) return judged.has_value();
    }
    if (by_another) {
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
    return true;
}

void knock(Character& character, Vec2 px_per_s) {
    if (!character.alive) return;
    character.state.velocity =
        limited_speed(character.state.velocity + rounded(px_per_s * (subpixels_per_px * step_seconds)));
}

void tune(const CharacterContext& context, Character& character, const CharacterSettings& own,
          double gravity_scale) {
    MoveState& state = character.state;
    const int soles = character_box(state, context.settings).bottom();
    if (character.health == character.settings.health) character.health = own.health;
    character.settings = own;
    character.extra_health = own.health - context.settings.character.health;
    character.gravity_scale = gravity_scale;
    state.tuning = tuning_for(context.settings, own, gravity_scale);
    if (!character.alive) return;
    if (const int sunk = character_box(state, context.settings).bottom() - soles; sunk != 0) {
        state.centre.y -= sunk;
        state.support = 0;
        state.anchor = {};
    }
    if (!is_free(state.centre, context.surroundings(), state.tuning)) place(context, character, state.centre);
    sync_body(context, character);
}

void step_characters(const CharacterContext& context) {
    for (Character& character : context.characters) {
        if (!character.alive) {
            character.trail.clear();
            if (context.tick >= character.respawns_at) spawn(context, character);
            continue;
        }
        const MoveState before = character.state;
        character.trail.insert(character.trail.begin(), before.centre);
        if (character.trail.size() > ticks_in(context.settings.network.rewind)) character.trail.pop_back();
        character.state = move(before, character.input, context.surroundings());
        character.velocity_px_per_s = velocity_between(before, character.state);
        character.move = before.frozen ? std::int8_t{0} : character.input.move;
        sync_body(context, character);
        push_props(context.bodies, character, context.settings);
        weigh_on_support(context.bodies, character, before, context.settings);
        if (is_out_of_bounds(context.world, to_vec(character.state.centre))) fall_out(context, character);
    }
    free_characters(context);
}

void free_characters(const CharacterContext& context) {
    for (Character& character : context.characters) {
        if (character.alive &&
            !is_free(character.state.centre, context.surroundings(), character.state.tuning)) {
            place(context, character, character.state.centre);
        }
    }
}

}  // namespace rubble
