#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/core/random.h"
#include "common/world/event.h"
#include "common/world/match_setup.h"
#include "common/world/obstacle.h"
#include "common/world/tick_hashes.h"
#include "common/world/world.h"
#include "server/sim/characters/characters.h"
#include "server/sim/debris/debris.h"
#include "server/sim/match/round.h"
#include "server/sim/props/props.h"
#include "server/sim/rules/rules.h"
#include "server/sim/seesaws/seesaws.h"
#include "server/sim/terrain/colliders.h"
#include "server/sim/terrain/distance_field.h"
#include "server/sim/terrain/ground.h"
#include "server/sim/weapons/explosions.h"
#include "server/sim/weapons/projectiles.h"

namespace rubble {

/// What lasts for one round.
struct Arena {
    Arena(const Settings& settings, const Mask& blocked)
        : physics(make_physics(settings.physics.gravity)), colliders(*physics, blocked), field(blocked) {}

    std::unique_ptr<b2World> physics;
    Colliders colliders;
    DistanceField field;
    std::vector<Seesaw> seesaws;
    std::vector<Prop> props;
    /// One for each seesaw, then one for each prop.
    std::vector<Obstacle> obstacles;
    Debris debris;
    std::vector<Projectile> projectiles;
    /// What will change the ground once everything has moved, in the order that it was asked for.
    std::vector<std::variant<Carve, Fill, Shatter, Explosion>> pending;
};

/// The whole state of a match. Each feature's folder has the functions that step, hash and show its part.
struct Stage {
    explicit Stage(MatchSetup match_setup);

    const Level& level() const { return *setup.level; }
    const Settings& settings() const { return setup.settings; }
    Surroundings surroundings() const { return {settings(), world.blocked(), arena->obstacles}; }

    /// `prop` is the one that the event is about, which only the rules are told.
    void report(Event event, BodyId prop = 0) {
        event.tick = tick;
        if (rules) rules->note(event, prop);
        events.push_back(std::move(event));
    }

    const MatchSetup setup;
    const std::vector<DebrisSettings> debris_by_kind;
    /// During a step, the tick that it leads to.
    Tick tick = 0;
    Random random;
    World world;
    std::uint32_t edit_count = 0;
    std::unique_ptr<Arena> arena;
    std::vector<Character> characters;
    RoundView round;
    std::map<std::string, PublishedValue> values;
    /// Null in a match without any.
    std::unique_ptr<Rules> rules;

    BodyId next_prop_id;
    std::uint32_t next_burst_id = 1;
    std::uint32_t next_projectile_id = 1;
    std::size_t next_spawn = 0;
    std::int64_t blocks_lost = 0;

    /// Of this step.
    std::vector<Edit> edits;
    std::vector<Event> events;
    /// Where the ground has changed since settle_ground().
    std::vector<Rect> edited;

    TickHashes hashes;
    View view;
    bool view_is_current = false;
};

}  // namespace rubble
