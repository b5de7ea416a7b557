#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/world/weapon.h"

// Each setting's name, unit, range, default and help are declared once, in setting_fields.cpp.
namespace rubble {

struct PhysicsSettings {
    double gravity;
    double wind;
    int substeps;
    bool operator==(const PhysicsSettings&) const = default;
};

struct TerrainSettings {
    int click_radius;
    int click_reach;
    double click_reload;
    int speck_size;
    bool collapse;
    int crumble_size;
    int max_pieces;
    bool stress;
    double strength;
    double settle;
    bool operator==(const TerrainSettings&) const = default;
};

struct CharacterSettings {
    int width;
    int height;
    int max_step;
    double walk_speed;
    double jump_speed;
    double weight;
    int health;
    double respawn_delay;
    bool operator==(const CharacterSettings&) const = default;
};

struct DebrisSettings {
    int blocks_per_side;
    double impulse;
    double gravity_scale;
    double spin;
    double bounce;
    double lifetime;
    double hold;
    double fade;
    bool one_way;
    bool debug;
    bool settle;

    int max_blocks;

    bool operator==(const DebrisSettings&) const = default;
};

struct SeesawSettings {
    double sensitivity;
    double dead_zone;
    double slowdown;
    double max_angle;
    bool free;
    bool operator==(const SeesawSettings&) const = default;
};

struct MatchSettings {
    int teams;
    bool friendly_fire;
    int score_limit;
    double round_time;
    double intermission;
    bool shelter;
    bool spawn_players;
    bool operator==(const MatchSettings&) const = default;
};

/// How a room serves its clients. The simulation reads only `rewind` and `predict_shots`.
struct NetworkSettings {
    int max_players;
    int max_spectators;
    int snapshot_rate;
    int bandwidth;
    int view_width;
    int view_height;
    bool open_spectating;
    double rewind;
    bool predict_shots;
    bool operator==(const NetworkSettings&) const = default;
};

struct Settings {
    /// Every default, and the built-in weapons.
    Settings();
    bool operator==(const Settings&) const = default;

    PhysicsSettings physics{};
    TerrainSettings terrain{};
    CharacterSettings character{};
    DebrisSettings debris{};
    SeesawSettings seesaw{};
    MatchSettings match{};
    NetworkSettings network{};
    /// Inputs and views name a weapon by its place here. The first is always `bullet`.
    std::vector<Weapon> weapons;
};

/// One setting given another value for a single tile or seesaw, such as {"debris.impulse", 200}.
struct Override {
    std::string key;
    double value = 0;
    bool operator==(const Override&) const = default;
};

/// Throws InputError for an unknown key or a value out of range.
Settings with_overrides(Settings settings, const std::vector<Override>& overrides);

}  // namespace rubble
