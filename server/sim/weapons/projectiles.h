#pragma once

#include <string>
#include <vector>

#include "common/world/command.h"
#include "common/world/view.h"

namespace rubble {

struct Stage;

struct Projectile {
    std::uint32_t id = 0;
    WeaponIndex weapon = 0;
    /// A player's name, or empty.
    std::string owner;
    Vec2 position;
    Vec2 velocity_px_per_s;
    Tick age = 0;
    int drilled_px = 0;
};

/// Some projectiles at a weapon's speed, scattered by its spread.
struct Volley {
    WeaponIndex weapon = 0;
    int count = 1;
    Vec2 from;
    double aim_deg = 0;
};

/// Does nothing if a value is out of range, or max_projectiles are in flight.
void launch(Stage& stage, const Shoot& shot, const std::string& owner);
void launch_volley(Stage& stage, const Volley& volley, const std::string& owner);

/// Flies them for a tick. Those that go off leave an explosion pending.
void step_projectiles(Stage& stage);

std::uint64_t hash_projectiles(const Stage& stage);
void show_projectiles(const Stage& stage, std::vector<ProjectileView>& views);

}  // namespace rubble
