#include "server/sim/v1/hashes.h"

#include "server/sim/match_state.h"

namespace rubble::v1 {
namespace {

std::uint64_t hash_characters(std::span<const Character> characters) {
    Hasher hasher;
    for (const Character& c : characters) {
        const MoveState& state = c.state;
        hasher.add(c.slot, c.name, c.team, c.score, c.deaths, c.alive, c.health, c.move, c.aim, c.weapon);
        hasher.add(state.centre, state.remainder, state.velocity, state.grounded, state.frozen, state.support,
                   state.anchor);
        hasher.add(c.may_fire_at, c.may_carve_at, c.respawns_at, c.last_attacked_at);
    }
    return hasher.value();
}

std::uint64_t hash_seesaws(std::span<const Seesaw> seesaws) {
    Hasher hasher;
    for (const Seesaw& seesaw : seesaws) {
        hasher.add(seesaw.swing.angle_deg, seesaw.swing.speed_deg_per_s, seesaw.travelled_px);
        hash_body(hasher, *seesaw.body);
    }
    return hasher.value();
}

std::uint64_t hash_props(std::span<const Prop> props) {
    Hasher hasher;
    for (const Prop& prop : props) hash_body(hasher.add(prop.id, prop.health), *prop.body);
    return hasher.value();
}

std::uint64_t hash_projectiles(std::span<const Projectile> shots) {
    Hasher hasher;
    for (const Projectile& shot : shots)
        hasher.add(shot.id, shot.weapon, shot.position, shot.velocity_px_per_s, shot.age, shot.drilled_px);
    return hasher.value();
}

}  // namespace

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

TickHashes hash_match(const MatchState& match) {
    const RoundState& now = *match.round_state;
    return {{match.ground.world.terrain_checksum(), match.ground.world.tiles_checksum(),
             hash_characters(match.characters), hash_seesaws(now.seesaws), hash_props(now.props),
             hash_projectiles(now.projectiles), hash_debris(now.debris), hash_round(match)}};
}

}  // namespace rubble::v1
