#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rubble {

using WeaponIndex = std::uint8_t;
inline constexpr std::size_t max_weapons = 64;

/// Units, ranges, defaults and help are in setting_fields.cpp.
struct Weapon {
    /// A weapon with every default: a plain bullet.
    explicit Weapon(std::string weapon_name);
    bool operator==(const Weapon&) const = default;

    std::string name;
    double speed = 0;
    double gravity = 0;
    double wind = 0;
    double bounce = 0;
    double fuse = 0;
    double spread = 0;
    int count = 0;
    int carve_radius = 0;
    int fill_radius = 0;
    int shatter_radius = 0;
    int blast_radius = 0;
    int drill = 0;
    int hit_points = 0;
    double knockback = 0;
    double reload = 0;
    int fragments = 0;
    bool selectable = false;
    bool hitscan = false;
    /// The name of the weapon that its fragments are.
    std::string fragment = "bullet";
};

/// bullet, bazooka, grenade, cluster, drill, builder, and the cluster's bomblet.
std::vector<Weapon> builtin_weapons();

/// In any letter case.
std::optional<WeaponIndex> find_weapon(const std::vector<Weapon>& weapons, std::string_view name);

/// The same, but throws an InputError that suggests the nearest name.
WeaponIndex weapon_named(const std::vector<Weapon>& weapons, std::string_view name);

/// Throws InputError if the list is empty or too long, or a weapon's fragments are unknown or lead back to
/// it.
void check_weapons(const std::vector<Weapon>& weapons);

}  // namespace rubble
