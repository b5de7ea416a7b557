#include "server/sim/match_state.h"

#include <utility>

#include "common/world/blocks.h"
#include "server/sim/characters/players.h"
#include "server/sim/pieces/crumbling.h"

namespace rubble {
namespace {

template <typename Component, typename ComponentView>
void snapshot(const std::vector<Component>& components, std::vector<ComponentView>& views) {
    views.clear();
    for (const Component& component : components) views.push_back(view_of(component));
}

}  // namespace

MatchState::MatchState(MatchSetup match_setup)
    : setup(std::move(match_setup)),
      debris_by_kind(debris_settings_by_kind(*setup.level, setup.settings)),

      random(setup.seed),
      ids{.next_entity = static_cast<EntityId>(setup.level->seesaws.size() + 1)},
      ground{.world = World(setup.level, setup.settings.terrain.speck_size)} {
    // The rules may add a character while a feature holds a pointer to another.
    characters.reserve(max_listed_characters);
}

ReadingContext MatchState::get(std::type_identity<ReadingContext> /*which*/) {
    const RoundState& now = *round_state;
    return {setup.settings,
            ground.world,
            tick,
            round,
            now.bodies,
            characters,
            players,
            now.seesaws,
            now.props,
            now.projectiles,
            now.debris.pile.blocks().count(),
            now.zones.added()};
}

RoundContext MatchState::get(std::type_identity<RoundContext> /*which*/) {
    return {setup.settings, tick, round, values, log};
}

CharacterContext MatchState::get(std::type_identity<CharacterContext> /*which*/) {
    return {setup.settings, ground.world,        tick,  characters, players, ids,
            next_spawn,     round_state->bodies, round, log,        vetoes,  round_state->zones};
}

PropContext MatchState::get(std::type_identity<PropContext> /*which*/) {
    return {ground.world, round_state->props, round_state->bodies, ids, log, vetoes};
}

GroundContext MatchState::get(std::type_identity<GroundContext> /*which*/) {
    return {ground, log, round_state->bodies,
            [this](const PieceTile& tile, const std::optional<PieceMotion>& motion) {
                burst_tile(debris_context(), tile, motion);
            }};
}

LaunchContext MatchState::get(std::type_identity<LaunchContext> /*which*/) {
    return {setup.settings, round_state->projectiles, ids, random};
}

ExplosionContext MatchState::get(std::type_identity<ExplosionContext> /*which*/) {
    return {setup.settings,
            round_state->bodies,
            log,
            context<CharacterContext>(),
            context<PropContext>(),
            context<GroundContext>(),
            context<LaunchContext>(),
            [this](const Blast& blast) { throw_debris(round_state->debris, blast); }};
}

JointContext MatchState::get(std::type_identity<JointContext> /*which*/) {
    return {setup.settings, ground.world, round_state->joints, round_state->bodies, ids, log};
}

ZoneContext MatchState::get(std::type_identity<ZoneContext> /*which*/) {
    return {round_state->zones, ids, [this](const std::vector<Rect>& areas) {
                for (const Rect area : areas)
                    round_state->bodies.query(area, loose_kinds,
                                              [](const Body& body) { body.rigid->SetAwake(true); });
                wake_debris(round_state->debris, areas);
            }};
}

SeesawContext MatchState::seesaw_context() {
    return {setup.settings, ground.world, characters, round_state->bodies};
}

FlightContext MatchState::flight_context() {
    return {setup.settings,       ground.world, round_state->bodies,
            characters,           round.wind,   round_state->zones.active(),
            round_state->pending, log};
}

PieceContext MatchState::piece_context() {
    return {setup.settings.terrain,
            round_state->pieces,
            round_state->bodies,
            ids,
            context<GroundContext>(),
            [this](const Piece& piece, const PieceMotion& motion) {
                burst_terrain(debris_context(), piece, motion);
            },
            [this](std::span<const Obstacle> pieces) { crush_blocks_under(debris_context(), pieces); }};
}

SettlingContext MatchState::settling_context() {
    return {round_state->settling, piece_context(), debris_context(), characters, round_state->props};
}

DebrisContext MatchState::debris_context() {
    RoundState& now = *round_state;
    return {setup.settings, debris_by_kind, ground.world, tick,   now.debris,  now.bodies,
            now.field,      now.seesaws,    ids,          random, blocks_lost, now.zones.active()};
}

void MatchState::describe(View& view) const {
    const RoundState& now = *round_state;
    view.tick = tick;
    view.edit_count = ground.edit_count;
    view.round = round;
    view.values = values;
    view.attributes = attributes.table();
    view.cues = cues;
    view.characters.clear();
    for (const Player& player : players) view.characters.push_back(view_of(player, characters));
    view.npcs.clear();
    for (const Character& character : characters) {
        if (!character.is_controlled()) view.npcs.push_back({character});
    }
    view.props.assign(now.props.begin(), now.props.end());
    view.joints.assign(now.joints.list.begin(), now.joints.list.end());
    view.zones = now.zones.added();
    view.pieces.assign(now.pieces.bodies.begin(), now.pieces.bodies.end());
    snapshot(now.seesaws, view.seesaws);
    snapshot(now.projectiles, view.projectiles);
}

}  // namespace rubble
