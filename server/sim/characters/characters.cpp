#include "server/sim/characters/characters.h"

#include <bitset>
#include <utility>

#include "common/world/limits.h"
#include "server/sim/characters/equipment.h"
#include "server/sim/characters/placement.h"
#include "server/sim/characters/players.h"
#include "server/sim/match/round.h"
#include "server/sim/physics/stepper.h"
#include "server/sim/terrain/ground.h"

namespace rubble {
namespace {

const Obstacle* solid_body(const CharacterContext& context, EntityId id) {
    const std::span<const Obstacle> obstacles = context.bodies.obstacles();
    return find_component(obstacles, id);
}

Pixel velocity_between(const MoveState& before, const MoveState& after) {
    const Vec2 fraction = to_vec(after.remainder - before.remainder) * (1.0F / subpixels_per_px);
    const Pixel velocity = rounded((to_vec(after.centre - before.centre) + fraction) * ticks_per_second);
    // Only a rider of something that was put far away gets near the limit.
    return {std::clamp(velocity.x, -max_speed_px_per_s, max_speed_px_per_s),
            std::clamp(velocity.y, -max_speed_px_per_s, max_speed_px_per_s)};
}

void die(const CharacterContext& context, Character& character, const std::string& by) {
    context.bodies.remove(character.id);
    character.alive = false;
    character.health = 0;
    character.move = 0;
    character.velocity_px_per_s = {};
    character.state = {
        .centre = character.state.centre, .frozen = character.state.frozen, .tuning = character.state.tuning};

    character.respawns_at = context.tick + ticks_in(character.settings.respawn_delay);
    Event death = character.event(EventType::death);
    death.by = by;
    context.events.report(std::move(death), character.id);
    Player* victim = find_by_name(context.players, character.name);
    if (victim == nullptr) return;
    ++victim->deaths;
    if (Player* killer = find_by_name(context.players, by)) score_kill(context.round, *killer, *victim);
}

/// For a death by falling or crushing, which goes to the credit of whoever hurt it last, if that was lately.
void die_by_accident(const CharacterContext& context, Character& character) {
    const bool was_pushed = context.tick - character.last_attacked_at <= ticks_in(5);
    die(context, character, was_pushed ? character.last_attacker : "");
}

void put_at_rest(const CharacterContext& context, Character& character, Pixel centre) {
    const bool frozen = character.state.frozen;
    character.state = standing_at(centre, context.surroundings(), character.state.tuning);
    character.state.frozen = frozen;
    character.velocity_px_per_s = {};
    sync_body(context, character);
}

/// Brings its box to the size in its settings. It shrinks at once, and grows when there is room.
void resize(const CharacterContext& context, Character& character) {
    MoveState& state = character.state;
    const Pixel size{character.settings.width, character.settings.height};
    const Rect old = character_box(state, context.settings);
    if (size == Pixel{old.width, old.height} || state.mounted) return;
    const int width = std::min(old.width, size.x);
    const int height = std::min(old.height, size.y);
    const Rect shrunk{state.centre.x - width / 2, old.bottom() - height, width, height};
    const Rect box = grown_box(shrunk, size, context.surroundings()).value_or(shrunk);
    if (box == old) return;
    state.tuning.width += box.width - old.width;
    state.tuning.height += box.height - old.height;
    state.centre = {box.x + box.width / 2, box.y + box.height / 2};
    if (state.support != 0) {
        const MoveState stood = standing_at(state.centre, context.surroundings(), state.tuning);
        state.support = stood.support;
        state.anchor = stood.anchor;
    }
    sync_body(context, character);
}

// Characters are not Box2D bodies, so what they do to bodies is applied by hand.

/// Shoves the props and pieces that a character is walking into.
void push_props(Bodies& bodies, const Character& character, const Settings& settings) {
    if (character.move == 0) return;
    // A little further than a stride, so that a prop is pushed along evenly and not in knocks.
    const int reach_px = 1 + static_cast<int>(character.settings.walk_speed * tick_seconds);
    const Rect ahead = character_box(character.state, settings).moved({character.move * reach_px, 0});
    const auto side = static_cast<float>(character.move);
    bodies.query(ahead.grown(1), loose_kinds, [&](const Body& prop) {
        if (prop.id == character.state.support || !bodies.obstacle(prop.id).overlaps(ahead)) return;
        b2Body& body = *prop.rigid;
        constexpr float pushing_pace = 0.7F;
        const float lacking = static_cast<float>(character.settings.walk_speed) * pushing_pace -
                              to_px(body.GetLinearVelocity()).x * side;
        // Enough to slide about five plain crates.
        constexpr float strongest_push = 50;
        const float impulse = std::clamp(lacking * body.GetMass(), 0.0F, strongest_push);
        body.SetAwake(true);
        body.ApplyLinearImpulseToCenter(to_metres({impulse * side, 0}), false);
    });
}

/// Box2D cannot hold up a load that is very much heavier than what bears it.
float borne_mass(const Character& character, const b2Body& bearer) {
    return std::min(static_cast<float>(character.settings.weight), 4 * bearer.GetMass());
}

/// `force` is in px/s² times a mass, and `point` in metres.
Burden burden_on(const Body& body, Vec2 force, b2Vec2 point) {
    // Otherwise whoever stood on a ball would drive it like a treadmill.
    const b2Vec2 arm =
        is_round(*body.rigid->GetFixtureList()) ? b2Vec2(0, 0) : point - body.rigid->GetWorldCenter();
    return {body.id, force * (1 / px_per_metre), b2Cross(arm, to_metres(force))};
}

/// Presses on the body underfoot, and harder on landing.
void weigh_on_support(const CharacterContext& context, const Character& character, const MoveState& before,
                      std::vector<Burden>& burdens) {
    const Body* support = context.bodies.find_rigid(character.state.support);
    if (support == nullptr || support->rigid->GetType() != b2_dynamicBody) return;
    b2Body* body = support->rigid;
    const float mass = borne_mass(character, *body);
    const Vec2 weight{0, mass * static_cast<float>(context.settings.physics.gravity)};
    if (character.state.mounted) {
        // At where the seat will be: a force that lags behind it would keep the body rocking.
        const b2Vec2 seat = to_metres(to_vec(character.state.anchor) * (1.0F / subpixels_per_px));
        const b2Vec2 ahead =
            body->GetWorldPoint(seat) +
            step_seconds * (body->GetLinearVelocityFromLocalPoint(seat) - body->GetLinearVelocity());
        return burdens.push_back(burden_on(*support, weight, ahead));
    }
    const b2Vec2 feet = to_metres(
        to_vec({character.state.centre.x, character_box(character.state, context.settings).bottom()}));
    burdens.push_back(burden_on(*support, weight, feet));
    if (character.move != 0) body->SetAwake(true);
    if (before.grounded || !is_a(*body, category::seesaw)) return;
    const float falling_px_per_s = static_cast<float>(before.velocity.y) / (subpixels_per_px * step_seconds);
    wake_quietly(*body);
    body->ApplyLinearImpulse(to_metres({0, mass * std::max(falling_px_per_s, 0.0F) / 2}), feet, false);
}

/// A jump gives the body underfoot a reason to move. A landing does not, since that may follow from the
/// body's own rocking, over and over.
void push_off(Bodies& bodies, const Character& character, const MoveState& before) {
    if (!character.input.jump || before.mounted || character.state.support == before.support) return;
    const Body* left = bodies.find_rigid(before.support);
    if (left != nullptr && is_dynamic(*left->rigid)) left->rigid->SetAwake(true);
}

/// Pulls on the body that a character hangs from, with the part of its weight that lies along the rope.
void weigh_on_rope(const CharacterContext& context, const Character& character,
                   std::vector<Burden>& burdens) {
    const Rope& rope = character.state.rope;
    const Body* holder = context.bodies.find_rigid(rope.body);
    if (holder == nullptr || holder->rigid->GetType() != b2_dynamicBody || character.state.grounded) return;
    const Vec2 arm = to_vec(character.state.centre - rope.point);
    const bool is_taut = (length(arm) + 2) * subpixels_per_px >= static_cast<float>(rope.length);
    if (!is_taut || arm.y <= 0) return;
    const float weight =
        borne_mass(character, *holder->rigid) * static_cast<float>(context.settings.physics.gravity);
    burdens.push_back(
        burden_on(*holder, arm * (weight * arm.y / dot(arm, arm)), to_metres(to_vec(rope.point))));
}

}  // namespace

void sync_body(const CharacterContext& context, const Character& character) {
    context.bodies.put({.id = character.id,
                        .kind = BodyKind::character,
                        .weight = static_cast<float>(character.settings.weight),
                        .is_target = true,
                        .is_mounted = character.state.mounted,
                        .centre = to_vec(character.state.centre),
                        .bounds = character_box(character.state, context.settings)});
}

Character* add_character(const CharacterContext& context) {
    std::vector<Character>& characters = context.characters;
    if (characters.size() == max_listed_characters) return nullptr;
    Character& character = characters.emplace_back();
    character.id = context.ids.create();
    character.alive = false;
    character.settings = context.settings.character;
    hold_usable_weapon(character, context.settings.weapons);
    return &character;
}

void remove_character(const CharacterContext& context, Character& character) {
    context.bodies.remove(character.id);
    character.alive = false;
    character.is_removed = true;
    for (Player& player : context.players) {
        if (player.character == character.id) give_control(context, player, nullptr);
        if (player.own_character == character.id) player.own_character = 0;
    }
}

void sweep_characters(const CharacterContext& context) {
    for (Character& character : context.characters) {
        if (character.is_gone()) remove_character(context, character);
    }
    std::erase_if(context.characters, [](const Character& character) { return character.is_removed; });
}

bool mount(const CharacterContext& context, Character& character, EntityId body, Vec2 seat) {
    const Obstacle* solid = solid_body(context, body);
    if (!character.alive || solid == nullptr) return false;
    const Pixel anchor = rounded(seat * subpixels_per_px);
    MoveState& state = character.state;
    state = {.centre = seat_on(*solid, anchor),
             .grounded = true,
             .frozen = state.frozen,
             .support = body,
             .anchor = anchor,
             .tuning = state.tuning,
             .mounted = true};
    sync_body(context, character);
    return true;
}

bool dismount(const CharacterContext& context, Character& character) {
    if (!character.state.mounted) return false;
    const Pixel velocity = character.velocity_px_per_s;
    place(context, character, character.state.centre);
    if (character.state.support == 0) knock(character, to_vec(velocity));
    return true;
}

void spawn(const CharacterContext& context, Character& character, std::optional<Pixel> at) {
    character.alive = false;
    character.state.tuning = tuning_for(context.settings, character.settings, character.gravity_scale);
    place(context, character, at ? *at : choose_spawn(context, character));
    character.alive = true;
    character.health = character.settings.health;
    character.last_attacker.clear();
    context.events.report(character.event(EventType::spawned), character.id);
}

void place(const CharacterContext& context, Character& character, Pixel at) {
    put_at_rest(context, character, find_place_near(context, at, character.state.tuning));
}

bool hurt(const CharacterContext& context, Character& character, int hit_points, const std::string& by,
          std::optional<WeaponIndex> weapon, EntityId by_character) {
    const auto is_harmless = [&] { return !character.alive || hit_points <= 0 || context.round.over; };
    const Player* attacker = find_by_name(context.players, by);
    const Character* shooter =
        attacker == nullptr ? find_component(context.characters, by_character) : nullptr;
    const bool by_another = attacker != nullptr && attacker->character != character.id;
    const int other_team = by_another                                    ? attacker->team
                           : shooter != nullptr && shooter != &character ? shooter->team
                                                                         : 0;
    const bool by_a_mate = character.team != 0 && other_team == character.team;
    if (is_harmless() || (by_a_mate && !context.settings.match.friendly_fire)) return true;
    if (context.vetoes.filter_hit) {
        const std::optional<int> judged = context.vetoes.filter_hit(
            {character.name, 0, by, weapon, character.state.centre, hit_points, character.id});
        hit_points = judged.value_or(0);
        if (is_harmless()) return judged.has_value();
    }
    if (by_another) {
        character.last_attacker = by;
        character.last_attacked_at = context.tick;
    }
    character.health -= hit_points;
    Event hit = character.event(EventType::hit);
    hit.by = by;
    hit.amount = hit_points;
    context.events.report(std::move(hit), character.id);
    if (character.health <= 0) die(context, character, by);
    return true;
}

void knock(Character& character, Vec2 px_per_s) {
    if (!character.alive || character.state.mounted) return;
    character.state.velocity =
        limited_speed(character.state.velocity + rounded(px_per_s * (subpixels_per_px * step_seconds)));
}

void tune(const CharacterContext& context, Character& character, const CharacterSettings& own,
          double gravity_scale) {
    MoveState& state = character.state;
    if (character.health == character.settings.health) character.health = own.health;
    character.settings = own;
    character.extra_health = own.health - context.settings.character.health;
    character.gravity_scale = gravity_scale;
    const Tuning before = std::exchange(state.tuning, tuning_for(context.settings, own, gravity_scale));
    if (!character.alive) return;
    state.tuning.width = before.width;
    state.tuning.height = before.height;
    resize(context, character);
    sync_body(context, character);
}

void step_characters(const CharacterContext& context) {
    context.bodies.remember_moves(ticks_in(context.settings.network.rewind));
    std::vector<Burden> burdens;
    for (Character& character : context.characters) {
        if (!character.alive) {
            character.trail.clear();
            if (!character.is_gone() && context.tick >= character.respawns_at) spawn(context, character);
            continue;
        }
        const MoveState before = character.state;
        character.trail.insert(character.trail.begin(), character_box(before, context.settings));
        if (character.trail.size() > ticks_in(context.settings.network.rewind)) character.trail.pop_back();
        character.state = move(before, character.input, context.surroundings());
        character.velocity_px_per_s = velocity_between(before, character.state);
        character.move = before.frozen || before.mounted ? std::int8_t{0} : character.input.move;
        sync_body(context, character);
        push_props(context.bodies, character, context.settings);
        push_off(context.bodies, character, before);
        weigh_on_support(context, character, before, burdens);
        weigh_on_rope(context, character, burdens);
        resize(context, character);
        if (!is_out_of_bounds(context.world, to_vec(character.state.centre))) continue;
        context.events.report(character.event(EventType::out_of_bounds), character.id);
        die_by_accident(context, character);
    }
    context.bodies.set_burdens(std::move(burdens));
    if (free_characters(context)) return;
    // Only here, and not whenever the ground settles, so that the rules hear of the death in this tick.
    for (Character& character : context.characters) {
        if (character.alive && !character.state.mounted &&
            !is_free(character.state.centre, context.surroundings(), character.state.tuning))
            die_by_accident(context, character);
    }
}

bool free_characters(const CharacterContext& context) {
    bool are_all_free = true;
    for (Character& character : context.characters) {
        MoveState& state = character.state;
        if (!character.alive) continue;
        if (state.mounted && solid_body(context, state.support) == nullptr) dismount(context, character);
        if (state.mounted) continue;
        if (!is_still_tied(state.rope, context.surroundings())) state.rope = {};
        if (is_free(state.centre, context.surroundings(), state.tuning)) continue;
        const std::optional<Pixel> place = find_way_out(context, state.centre, state.tuning);
        if (place) put_at_rest(context, character, *place);
        are_all_free = are_all_free && place;
    }
    return are_all_free;
}

}  // namespace rubble
