#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "common/world/match_setup.h"
#include "server/sim/bots/bots.h"
#include "server/sim/debris/debris.h"
#include "server/sim/joints/joints.h"
#include "server/sim/pieces/pieces.h"
#include "server/sim/rules/rules.h"
#include "server/sim/seesaws/seesaws.h"
#include "server/sim/settling/settling.h"
#include "server/sim/stress/stress.h"
#include "server/sim/terrain/colliders.h"

// Only the files at the top of this folder and in checkpoint/ include this. A feature sees a context: the
// part of the state that it reads and writes.
namespace rubble {

/// What lasts for one round.
struct RoundState {
    RoundState(const Settings& settings, const World& world)
        : physics(make_physics(settings.physics.gravity)),
          bodies(*physics),
          colliders(*physics, world),
          field(world.blocked()),
          zones(world.level()) {}

    std::unique_ptr<b2World> physics;
    Bodies bodies;
    Colliders colliders;
    DistanceField field;
    Zones zones;

    /// Components, each in order of creation.
    std::vector<Seesaw> seesaws;
    std::vector<Prop> props;
    std::vector<Projectile> projectiles;
    Joints joints;
    Pieces pieces;
    Debris debris;
    Settling settling;
    /// With terrain.stress, from when the round's ground first settles.
    std::optional<Stress> stress;
    /// Until then, the last round's, to make it from.
    std::optional<Stress> last_stress;

    PendingChanges pending;
};

/// The whole state of a match.
struct MatchState final : RulesHost {
    explicit MatchState(MatchSetup match_setup);

    ReadingContext get(std::type_identity<ReadingContext>) override;
    RoundContext get(std::type_identity<RoundContext>) override;
    CharacterContext get(std::type_identity<CharacterContext>) override;
    PropContext get(std::type_identity<PropContext>) override;
    GroundContext get(std::type_identity<GroundContext>) override;
    LaunchContext get(std::type_identity<LaunchContext>) override;
    ExplosionContext get(std::type_identity<ExplosionContext>) override;
    AttributeContext get(std::type_identity<AttributeContext> /*which*/) override { return {attributes}; }
    CueContext get(std::type_identity<CueContext> /*which*/) override { return {cues}; }
    JointContext get(std::type_identity<JointContext>) override;
    ZoneContext get(std::type_identity<ZoneContext>) override;
    BotsContext get(std::type_identity<BotsContext> /*which*/) override {
        return {bots, context<CharacterContext>()};
    }
    SeesawContext seesaw_context();
    FlightContext flight_context();
    DebrisContext debris_context();
    PieceContext piece_context();
    SettlingContext settling_context();

    /// All of the view but the bursts, which are the dear part.
    void describe(View& view) const;

    const MatchSetup setup;
    const std::vector<DebrisSettings> debris_by_kind;
    const bool can_settle = has_settling(setup.settings, *setup.level, debris_by_kind);

    /// During a step, the tick that it leads to.
    Tick tick = 0;
    Random random;
    Ids ids;
    GroundState ground;
    std::unique_ptr<RoundState> round_state;
    std::vector<Character> characters;
    /// Oldest first.
    std::vector<Player> players;
    Bots bots;
    std::size_t next_spawn = 0;
    RoundView round;
    std::map<std::string, PublishedValue> values;
    AttributeStore attributes;
    CueTable cues;
    std::int64_t blocks_lost = 0;
    EventLog log;
    Vetoes vetoes;
    /// Null in a match without any.
    std::unique_ptr<Rules> rules;
    /// In a match without rules, the `rubble.state` that it inherited, for the next level that has some.
    Bytes rules_state;
};

}  // namespace rubble
