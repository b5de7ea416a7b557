#include "server/content/scenario_writer.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "common/world/fields/input_fields.h"
#include "common/world/setting_fields.h"
#include "server/content/toml/held_inputs.h"

namespace rubble {
namespace {

std::string toml_string(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (letter == '"' || letter == '\\') result += '\\';
        result += code < 0x20 || code == 0x7F ? fmt::format("\\u{:04X}", code) : std::string(1, letter);
    }
    return result + '"';
}

std::string toml_key(std::string_view name) {
    const bool is_bare =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
    return is_bare ? std::string(name) : toml_string(name);
}

class ScenarioWriter {
public:
    explicit ScenarioWriter(const ScenarioDraft& draft) : draft_(draft) {}

    std::string write() {
        line("level", toml_string(draft_.level_file));
        if (draft_.rules_file) line("rules", toml_string(*draft_.rules_file));
        if (draft_.checkpoint_file) line("checkpoint", toml_string(*draft_.checkpoint_file));
        const std::string seed = std::to_string(draft_.seed);
        line("seed", draft_.seed > INT64_MAX ? toml_string(seed) : seed);
        line("ticks", draft_.ticks);

        write_settings();
        write_weapons();
        for (const auto& [tick, command] : draft_.commands) {
            text_ += "\n[[at]]\n";
            line("tick", tick);
            line("do", toml_string(action_names[command.index()]));
            std::visit([this](const auto& action) { write_keys(action); }, command);
            held_.follow(command);
        }
        return std::move(text_);
    }

private:
    template <typename Value>
    void line(std::string_view key, const Value& value) {
        fmt::format_to(std::back_inserter(text_), "{} = {}\n", key, value);
    }

    /// The shortest digits that read back to the same bits. As an integer, -0 would lose its sign.
    void exact_line(std::string_view key, double value) {
        const std::string digits = fmt::to_string(value);
        line(key, digits == "-0" ? "-0.0" : digits);
    }

    template <typename Owner>
    void field_line(std::string_view key, const Field<Owner>& field, const Owner& owner) {
        if (field.is_flag()) return line(key, field.get(owner) != 0);
        exact_line(key, field.get(owner));
    }

    void write_settings() {
        std::string_view open_section;
        for (const Field<Settings>& field : setting_fields()) {
            if (field.get(draft_.settings) == field.default_value) continue;
            const std::string_view section = field.key.substr(0, field.key.find('.'));
            if (std::exchange(open_section, section) != section)
                text_ += fmt::format("\n[settings.{}]\n", section);
            field_line(field.key.substr(section.size() + 1), field, draft_.settings);
        }
    }

    void write_weapons() {
        const std::vector<Weapon> builtin = builtin_weapons();
        for (const Weapon& weapon : draft_.settings.weapons) {
            const std::optional<WeaponIndex> known = find_weapon(builtin, weapon.name);
            const Weapon base = known ? builtin[*known] : Weapon(weapon.name);
            if (known && weapon == base) continue;
            text_ += fmt::format("\n[weapons.{}]\n", toml_key(weapon.name));
            for (const Field<Weapon>& field : weapon_fields()) {
                if (field.get(weapon) != field.get(base)) field_line(field.key, field, weapon);
            }
            if (weapon.fragment != base.fragment) line("fragment", toml_string(weapon.fragment));
        }
    }

    void weapon_line(WeaponIndex index) {
        const std::vector<Weapon>& weapons = draft_.settings.weapons;
        line("weapon", index < weapons.size() ? toml_string(weapons[index].name) : std::to_string(index));
    }

    void pixel_lines(Pixel pixel) {
        line("x", pixel.x);
        line("y", pixel.y);
    }

    void write_keys(const Join& join) {
        line("player", toml_string(join.player));
        if (join.at) pixel_lines(*join.at);
        if (join.team != 0) line("team", join.team);
        if (!join.account.empty()) line("account", toml_string(join.account));
        if (join.is_bot) line("bot", true);
    }

    void write_keys(const Leave& leave) { line("player", toml_string(leave.player)); }

    void control_line(const ViewField<Input>& field, std::int32_t steps) {
        switch (field.unit) {
            case Unit::flag: return line(field.name, steps != 0);
            // A step of aim is 0.0055 degrees, so three decimals name it.
            case Unit::aim:
                return line(field.name, fmt::format("{:.3f}", degrees_of(static_cast<Aim>(steps))));
            case Unit::weapon: return weapon_line(static_cast<WeaponIndex>(steps));
            case Unit::px: return line(field.name, steps);
            default: return line(field.name, std::clamp(steps, field.range.least, field.range.most));
        }
    }

    void write_keys(const SetInput& set) {
        const Input before = held_.of(set.player);
        line("player", toml_string(set.player));
        for (const ViewField<Input>& field : input_fields) {
            if (field.get(set.input) != field.get(before)) control_line(field, field.get(set.input));
        }
    }

    template <typename Disc>
        requires std::same_as<Disc, Carve> || std::same_as<Disc, Fill>
    void write_keys(const Disc& disc) {
        pixel_lines(disc.centre);
        line("radius", disc.radius_px);
    }

    void write_keys(const Shatter& shatter) {
        line("column", shatter.cells.x);
        line("row", shatter.cells.y);
        if (shatter.cells.width != 1) line("columns", shatter.cells.width);
        if (shatter.cells.height != 1) line("rows", shatter.cells.height);
    }

    void write_keys(const Shoot& shoot) {
        exact_line("x", shoot.from.x);
        exact_line("y", shoot.from.y);
        exact_line("vx", shoot.velocity_px_per_s.x);
        exact_line("vy", shoot.velocity_px_per_s.y);
        if (shoot.weapon != 0) weapon_line(shoot.weapon);
    }

    void write_keys(const Restart&) {}

    void write_keys(const PlayerCommand& command) {
        line("player", toml_string(command.player));
        write_keys(Signal{command.name, command.args});
    }

    /// The arguments stay JSON, which has values that TOML lacks.
    void write_keys(const Signal& signal) {
        line("name", toml_string(signal.name));
        const bool needs_escapes = signal.args.find_first_of("'\x7F") != std::string::npos;
        if (signal.args != "{}")
            line("args", needs_escapes ? toml_string(signal.args) : "'" + signal.args + "'");
    }

    const ScenarioDraft& draft_;
    HeldInputs held_;
    std::string text_;
};

}  // namespace

std::string scenario_text(const ScenarioDraft& draft) {
    return ScenarioWriter(draft).write();
}

}  // namespace rubble
