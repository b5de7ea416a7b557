#pragma once

#include <span>
#include <type_traits>

#include "server/sim/joints/joints.h"
#include "server/sim/match/round.h"
#include "server/sim/match/zones.h"
#include "server/sim/rules/attribute_store.h"
#include "server/sim/seesaws/seesaw.h"
#include "server/sim/weapons/explosions.h"

namespace rubble {

/// What a script may look at.
struct ReadingContext {
    const Settings& settings;
    const World& world;
    Tick tick;
    const RoundView& round;
    const Bodies& bodies;
    std::span<const Character> characters;
    std::span<const Player> players;
    std::span<const Seesaw> seesaws;
    std::span<const Prop> props;
    std::span<const Projectile> projectiles;
    std::size_t blocks;
    std::span<const ZoneView> added_zones;
};

struct ZoneContext {
    Zones& zones;
    Ids& ids;
    /// Wakes the bodies and the debris in some areas.
    std::function<void(const std::vector<Rect>&)> wake;
};

struct BotsContext;

struct AttributeContext {
    AttributeStore& attributes;
};

struct CueContext {
    CueTable& cues;
};

/// What the rules can reach. A call names the parts that it needs as its parameters, and is given only those.
/// Spans would not survive what a call adds, so they are made afresh for each.
class RulesHost {
public:
    virtual ~RulesHost() = default;

    virtual ReadingContext get(std::type_identity<ReadingContext>) = 0;
    virtual RoundContext get(std::type_identity<RoundContext>) = 0;
    virtual CharacterContext get(std::type_identity<CharacterContext>) = 0;
    virtual PropContext get(std::type_identity<PropContext>) = 0;
    virtual GroundContext get(std::type_identity<GroundContext>) = 0;
    virtual LaunchContext get(std::type_identity<LaunchContext>) = 0;
    virtual ExplosionContext get(std::type_identity<ExplosionContext>) = 0;
    virtual AttributeContext get(std::type_identity<AttributeContext>) = 0;
    virtual CueContext get(std::type_identity<CueContext>) = 0;
    virtual JointContext get(std::type_identity<JointContext>) = 0;
    virtual ZoneContext get(std::type_identity<ZoneContext>) = 0;
    virtual BotsContext get(std::type_identity<BotsContext>) = 0;

    template <typename Context>
    Context context() {
        return get(std::type_identity<Context>{});
    }
};

}  // namespace rubble
