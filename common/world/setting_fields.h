#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "common/world/settings.h"

namespace rubble {

/// The one declaration of a setting. Parsing, `--set`, errors, files and the reference page come from it.
template <typename Owner>
struct Field {
    using Place = std::variant<int*, double*, bool*>;

    std::string_view key;
    Place (*place)(Owner&);
    double default_value;
    double min;
    double max;
    std::string_view unit;
    std::string_view help;
    bool even_only = false;
    /// What a recording that lacks the key was made with, where that is not the default.
    std::optional<double> value_when_missing;

    bool is_flag() const;
    bool is_whole() const;
    /// Flags read and write as 0 and 1.
    double get(const Owner& owner) const;
    /// Throws an InputError that gives the key and the range.
    void set(Owner& owner, double value) const;
    /// The same for text as people type it: "30", "30.0", "true", "TRUE".
    void set(Owner& owner, std::string_view text) const;
    /// The inverse of that: "30" or "true".
    std::string text_of(double value) const;
    /// Such as "from 0 to 600" or "true or false".
    std::string range_text() const;
};

/// Keys such as "debris.lifetime".
std::span<const Field<Settings>> setting_fields();

/// Keys such as "carve_radius". A weapon's `fragment` is a name, and the only key that is not here.
std::span<const Field<Weapon>> weapon_fields();

/// In any letter case. Throws an InputError that suggests the nearest key.
const Field<Settings>& setting_field(std::string_view key);
const Field<Weapon>& weapon_field(std::string_view key);

/// Keys of a scenario that no longer mean anything. Files that have them still load.
inline constexpr auto retired_keys =
    std::to_array<std::string_view>({"revision", "debris.solver", "debris.rigid_budget"});

/// Sets "debris.lifetime" or "weapons.NAME.KEY", adding the weapon if it is new. Throws InputError. Call
/// check_weapons() after the last.
void set_setting(Settings& settings, std::string_view key, std::string_view text);

}  // namespace rubble
