#pragma once

#include <string>
#include <vector>

#include "common/core/random.h"
#include "common/world/command.h"
#include "common/world/medium.h"
#include "common/world/view.h"
#include "server/sim/characters/character.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/entities/event_log.h"
#include "server/sim/weapons/pending.h"

namespace rubble {

/// Of a shot that a character fired.
struct Trigger {
    /// As in ProjectileView.
    std::uint8_t shooter = 0;
    Tick tick = 0;
    /// The ticks by which a hitscan shot is judged in the past.
    int lag = 0;
    /// The character that fired it, or 0. It passes through that, and through what that is mounted on.
    EntityId character = 0;
};

struct Projectile {
    std::uint32_t id = 0;
    WeaponIndex weapon = 0;
    /// A player's name, or empty.
    std::string owner;
    Vec2 position;
    Vec2 velocity_px_per_s;
    Tick age = 0;
    int drilled_px = 0;
    Trigger trigger;
    /// Set only if the rules gave it keys that differ from its weapon's.
    std::shared_ptr<const Weapon> own_weapon;

    const Weapon& weapon_in(const Settings& settings) const {
        return own_weapon ? *own_weapon : settings.weapons[weapon];
    }
};

/// Some projectiles at a weapon's speed, scattered by its spread.
struct Volley {
    WeaponIndex weapon = 0;
    int count = 1;
    Vec2 from;
    double aim_deg = 0;
    Trigger trigger;
};

struct LaunchContext {
    const Settings& settings;
    std::vector<Projectile>& projectiles;
    Ids& ids;
    Random& random;
};

struct FlightContext {
    const Settings& settings;
    const World& world;
    const Bodies& bodies;

    std::span<const Character> characters;
    int wind;
    Indexed<ActiveZone> zones;
    PendingChanges& pending;
    EventLog& events;
};

/// Does nothing if a value is out of range, or max_projectiles are in flight.
void launch(const LaunchContext& context, const Shoot& shot, const std::string& owner);
void launch_volley(const LaunchContext& context, const Volley& volley, const std::string& owner);

/// Flies them for a tick. Those that go off leave an explosion pending.
void step_projectiles(const FlightContext& context, std::vector<Projectile>& shots);

ProjectileView view_of(const Projectile& shot);

}  // namespace rubble
