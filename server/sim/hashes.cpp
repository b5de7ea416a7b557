#include "server/sim/hashes.h"

#include "common/world/fields/input_fields.h"
#include "common/world/fields/kinds.h"
#include "common/world/setting_fields.h"
#include "server/sim/match_state.h"

namespace rubble {
namespace {

void add_state(Hasher& hasher, const Character& character) {
    const CharacterSettings& own = character.settings;
    hash_fields<CharacterView>(hasher, character);
    hasher.add(character.name, character.respawns_at, character.last_attacker, character.last_attacked_at);
    for (const ViewField<Input>& field : input_fields) hasher.add(field.get(character.input));
    hasher.add(own.walk_speed, own.jump_speed, own.weight, own.health, own.respawn_delay,
               character.gravity_scale);
}

void add_state(Hasher& hasher, const Player& player) {
    hasher.add(player.slot, player.name, player.team, player.score, player.deaths, player.character,
               player.own_character);
    for (const ViewField<Input>& field : input_fields) hasher.add(field.get(player.input));
}

void add_state(Hasher& hasher, const Seesaw& seesaw) {
    hash_fields(hasher, view_of(seesaw));
    hash_body(hasher.add(seesaw.swing.angle_deg, seesaw.swing.speed_deg_per_s, seesaw.travelled_px),
              *seesaw.body);
}

void add_state(Hasher& hasher, const Prop& prop) {
    hash_fields<PropView>(hasher, prop);
    hash_body(hasher.add(prop.offset, prop.velocity_px_per_s, prop.spin_deg_per_s), *prop.body);
}

void add_state(Hasher& hasher, const Joint& joint) {
    hash_fields<JointView>(hasher, joint);
    hasher.add(joint.break_force, joint.ground_pixel.value_or(Pixel{}));
}

void add_state(Hasher& hasher, const ZoneView& zone) {
    hash_fields(hasher, zone);
}

void add_state(Hasher& hasher, const Projectile& shot) {
    if (shot.own_weapon) {
        hasher.add(shot.own_weapon->fragment);
        for (const Field<Weapon>& field : weapon_fields()) hasher.add(field.get(*shot.own_weapon));
    }
    hash_fields(hasher, view_of(shot));
    hasher.add(shot.owner, shot.position, shot.velocity_px_per_s, shot.age, shot.drilled_px);
}

std::uint64_t hash_round(const MatchState& match) {
    const RoundView& round = match.round;
    Hasher hasher;
    hasher.add(match.random.state(), match.next_spawn, round.number, round.over, round.ends_at, round.winner,
               round.wind);
    hasher.add_array<int>(round.team_scores);
    for (const auto& [key, value] : match.values) {
        hasher.add(key, value.index());
        std::visit([&](const auto& held) { hasher.add(held); }, value);
    }
    return hasher.value();
}

template <typename... Lists>
std::uint64_t hash_lists(const Lists&... lists) {
    Hasher hasher;
    const auto add_list = [&](const auto& list) {
        for (const auto& component : list) add_state(hasher, component);
    };
    (add_list(lists), ...);
    return hasher.value();
}

}  // namespace

TickHashes hash_match(const MatchState& match) {
    const RoundState& now = *match.round_state;
    const World& world = match.ground.world;
    return {{world.terrain_checksum() ^ hash_pieces(now.pieces, world), world.tiles_checksum(),
             hash_lists(match.players, match.characters), hash_lists(now.seesaws),
             hash_lists(now.props, now.joints.list, now.zones.added()), hash_lists(now.projectiles),
             hash_debris(now.debris),
             Hasher().add(hash_round(match), match.attributes.hash() + match.cues.hash()).value()}};
}

}  // namespace rubble
