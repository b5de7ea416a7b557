#include "common/world/settings.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "common/core/error.h"
#include "common/core/number.h"
#include "common/core/text.h"
#include "common/world/limits.h"
#include "common/world/setting_fields.h"

namespace rubble {
namespace {

template <typename Owner>
const Field<Owner>& field_named(std::span<const Field<Owner>> fields, std::string_view key,
                                std::string_view what) {
    const std::string wanted = lower_case(key);
    std::vector<std::string_view> keys;
    for (const Field<Owner>& field : fields) {
        if (field.key == wanted) return field;
        keys.push_back(field.key);
    }
    throw InputError("unknown {} \"{}\"{}", what, printable(key), suggestion(key, keys));
}

/// An instance for asking a field its type.
template <typename Owner>
Owner& specimen();

template <>
Settings& specimen<Settings>() {
    static Settings settings;
    return settings;
}

template <>
Weapon& specimen<Weapon>() {
    static Weapon weapon("");
    return weapon;
}

void set_weapon_setting(std::vector<Weapon>& weapons, std::string_view name_and_key, std::string_view text) {
    const std::size_t dot = name_and_key.rfind('.');
    if (dot == std::string_view::npos || dot == 0 || dot > max_key_bytes) {
        throw InputError("weapons.{}: expected weapons.NAME.KEY, with a name of 1 to {} bytes",
                         printable(name_and_key), max_key_bytes);
    }
    const std::string_view name = name_and_key.substr(0, dot);
    const std::string_view key = name_and_key.substr(dot + 1);
    if (!find_weapon(weapons, name)) {
        if (weapons.size() == max_weapons) throw InputError("there can be at most {} weapons", max_weapons);
        weapons.emplace_back(std::string(name));
    }
    Weapon& weapon = weapons[weapon_named(weapons, name)];
    if (lower_case(key) == "fragment") {
        weapon.fragment = trimmed(text);
    } else {
        weapon_field(key).set(weapon, text);
    }
}

}  // namespace

template <typename Owner>
bool Field<Owner>::is_flag() const {
    return std::holds_alternative<bool*>(place(specimen<Owner>()));
}

template <typename Owner>
bool Field<Owner>::is_whole() const {
    return std::holds_alternative<int*>(place(specimen<Owner>()));
}

template <typename Owner>
double Field<Owner>::get(const Owner& owner) const {
    return std::visit([](auto* value) { return static_cast<double>(*value); },
                      place(const_cast<Owner&>(owner)));
}

template <typename Owner>
void Field<Owner>::set(Owner& owner, double value) const {
    const Place where = place(owner);
    const double unit_of_choice = even_only ? 2 : 1;
    const bool fits_type = std::holds_alternative<double*>(where) || std::fmod(value, unit_of_choice) == 0;
    if (!(value >= min && value <= max && fits_type))
        throw InputError("{} must be {}, not {}", key, range_text(), value);
    std::visit([&]<typename Value>(Value* target) { *target = static_cast<Value>(value); }, where);
}

template <typename Owner>
void Field<Owner>::set(Owner& owner, std::string_view text) const {
    const std::string word = lower_case(trimmed(text));
    if (is_flag() && (word == "true" || word == "false")) return set(owner, word == "true" ? 1 : 0);

    const std::optional<double> value = parse_double(word.substr(word.starts_with('+') ? 1 : 0));
    if (!value) throw InputError("{} must be {}, not \"{}\"", key, range_text(), printable(text));
    set(owner, *value);
}

template <typename Owner>
std::string Field<Owner>::text_of(double value) const {
    return is_flag() ? fmt::to_string(value != 0) : fmt::to_string(value);
}

template <typename Owner>
std::string Field<Owner>::range_text() const {
    if (is_flag()) return "true or false";
    if (!even_only)
        return fmt::format("a {} from {} to {}", is_whole() ? "whole number" : "number", min, max);
    std::vector<int> evens;
    for (int choice = static_cast<int>(min); choice < max; choice += 2) evens.push_back(choice);
    return fmt::format("{} or {}", fmt::join(evens, ", "), max);
}

template struct Field<Settings>;
template struct Field<Weapon>;

const Field<Settings>& setting_field(std::string_view key) {
    return field_named(setting_fields(), key, "setting");
}

const Field<Weapon>& weapon_field(std::string_view key) {
    return field_named(weapon_fields(), key, "weapon key");
}

void set_setting(Settings& settings, std::string_view key, std::string_view text) {
    constexpr std::string_view prefix = "weapons.";
    key = trimmed(key);
    if (lower_case(key).starts_with(prefix)) {
        set_weapon_setting(settings.weapons, key.substr(prefix.size()), text);
    } else {
        setting_field(key).set(settings, text);
    }
}

Settings::Settings() : weapons(builtin_weapons()) {
    for (const Field<Settings>& field : setting_fields()) field.set(*this, field.default_value);
}

Settings with_overrides(Settings settings, const std::vector<Override>& overrides) {
    for (const Override& override : overrides) setting_field(override.key).set(settings, override.value);
    return settings;
}

}  // namespace rubble
