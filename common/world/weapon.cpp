#include "common/world/weapon.h"

#include <initializer_list>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/world/setting_fields.h"

namespace rubble {
namespace {

Weapon weapon_with(std::string name, std::initializer_list<std::pair<std::string_view, double>> values) {
    Weapon weapon(std::move(name));
    for (const auto& [key, value] : values) weapon_field(key).set(weapon, value);
    return weapon;
}

}  // namespace

Weapon::Weapon(std::string weapon_name) : name(std::move(weapon_name)) {
    for (const Field<Weapon>& field : weapon_fields()) field.set(*this, field.default_value);
}

std::vector<Weapon> builtin_weapons() {
    // clang-format off
    Weapon cluster = weapon_with("cluster",
        {{"speed", 420}, {"gravity", 0.7}, {"bounce", 0.35}, {"fuse", 1.4}, {"carve_radius", 14},
         {"blast_radius", 28}, {"hit_points", 20}, {"knockback", 200}, {"reload", 2.5}, {"fragments", 6}});
    cluster.fragment = "bomblet";
    return {
        Weapon("bullet"),
        weapon_with("bazooka",
            {{"speed", 560}, {"gravity", 0.5}, {"wind", 1}, {"carve_radius", 26}, {"shatter_radius", 22},
             {"blast_radius", 48}, {"hit_points", 45}, {"knockback", 380}, {"reload", 1.2}}),
        weapon_with("grenade",
            {{"speed", 440}, {"gravity", 0.8}, {"bounce", 0.5}, {"fuse", 2}, {"carve_radius", 32},
             {"shatter_radius", 28}, {"blast_radius", 60}, {"hit_points", 55}, {"knockback", 450}, {"reload", 1.5}}),
        cluster,
        weapon_with("drill",
            {{"speed", 300}, {"carve_radius", 14}, {"drill", 96}, {"fuse", 1}, {"hit_points", 15}, {"reload", 1}}),
        weapon_with("builder",
            {{"speed", 380}, {"gravity", 0.6}, {"fill_radius", 18}, {"hit_points", 0}, {"reload", 0.6}}),
        weapon_with("bomblet",
            {{"speed", 260}, {"gravity", 0.8}, {"spread", 110}, {"carve_radius", 12}, {"shatter_radius", 8},
             {"blast_radius", 26}, {"hit_points", 15}, {"knockback", 180}, {"selectable", 0}}),
    };
    // clang-format on
}

std::optional<WeaponIndex> find_weapon(const std::vector<Weapon>& weapons, std::string_view name) {
    const std::string wanted = lower_case(name);
    for (std::size_t i = 0; i < weapons.size(); ++i) {
        if (lower_case(weapons[i].name) == wanted) return static_cast<WeaponIndex>(i);
    }
    return std::nullopt;
}

WeaponIndex weapon_named(const std::vector<Weapon>& weapons, std::string_view name) {
    if (const auto index = find_weapon(weapons, name)) return *index;
    std::vector<std::string_view> names;
    names.reserve(weapons.size());
    for (const Weapon& weapon : weapons) names.emplace_back(weapon.name);
    throw InputError("there is no weapon \"{}\"{}", printable(name), suggestion(name, names));
}

void check_weapons(const std::vector<Weapon>& weapons) {
    if (weapons.empty() || weapons.size() > max_weapons) {
        throw InputError("there are {} weapons; there must be from 1 to {}", weapons.size(), max_weapons);
    }
    for (const Weapon& first : weapons) {
        const Weapon* weapon = &first;
        for (std::size_t depth = 0; weapon->fragments > 0; ++depth) {
            if (depth == weapons.size()) {
                throw InputError(
                    "the fragments of weapons.{} never end; set `fragment` to a weapon that has none",
                    printable(first.name));
            }
            try {
                weapon = &weapons[weapon_named(weapons, weapon->fragment)];
            } catch (const InputError& error) {
                throw InputError("weapons.{}.fragment: {}", printable(weapon->name), error.what());
            }
        }
    }
}

}  // namespace rubble
