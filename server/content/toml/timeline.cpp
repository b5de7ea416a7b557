#include <algorithm>
#include <bitset>

#include "common/core/text.h"
#include "common/world/arguments.h"
#include "common/world/fields/input_fields.h"
#include "common/world/limits.h"
#include "server/content/toml/held_inputs.h"
#include "server/content/toml/scenario_parts.h"

namespace rubble {
namespace {

constexpr std::size_t expect_action = action_names.size() - 1;

void allow_entry_keys(const Attributes& entry, std::vector<std::string_view> keys) {
    keys.insert(keys.end(), {"tick", "do"});
    entry.allow_only(keys);
}

std::string read_player(const Attributes& entry) {
    const std::string_view name = entry.text("player");
    if (name.empty() || name.size() > max_name_bytes) {
        entry.origin_of("player").fail("player must be a name of 1 to {} bytes", max_name_bytes);
    }
    return std::string(name);
}

Pixel read_pixel(const Attributes& entry) {
    return {entry.whole("x", -max_coordinate_px, max_coordinate_px),
            entry.whole("y", -max_coordinate_px, max_coordinate_px)};
}

/// By name or by its place in the list. A client may ask for a place that holds none, and so may its replay.
WeaponIndex read_weapon(const Attributes& entry, const Settings& settings) {
    if (!entry.has("weapon")) return 0;
    const std::string_view name = trimmed(entry.text("weapon"));
    if (!find_weapon(settings.weapons, name) && parse_number(name)) {
        return static_cast<WeaponIndex>(entry.whole("weapon", 0, UINT8_MAX));
    }
    return entry.origin_of("weapon").blame([&] { return weapon_named(settings.weapons, name); });
}

Join read_join(const Attributes& entry) {
    allow_entry_keys(entry, {"player", "x", "y", "team", "account", "bot"});
    Join join{.player = read_player(entry), .team = entry.whole("team", 0, max_teams, 0)};
    if (entry.has("x") || entry.has("y")) join.at = read_pixel(entry);
    join.is_bot = entry.flag("bot", false);
    if (entry.has("account")) join.account = entry.text("account");
    if (join.account.size() > max_name_bytes)
        entry.origin_of("account").fail("account must be a text of at most {} bytes", max_name_bytes);
    return join;
}

using GivenKeys = std::bitset<input_fields.size()>;

std::int32_t read_control(const Attributes& entry, const ViewField<Input>& field, const Settings& settings) {
    switch (field.unit) {
        case Unit::flag: return entry.flag(field.name, false) ? 1 : 0;
        case Unit::aim: return aim_of_degrees(entry.number(field.name, -1e6, 1e6, 0));
        case Unit::weapon: return read_weapon(entry, settings);
        // A target out of reach is not clamped: it carves nothing, as it does in a recording.
        case Unit::px: return entry.whole(field.name, INT32_MIN, INT32_MAX, 0);
        default: return entry.whole(field.name, field.range.least, field.range.most, 0);
    }
}

SetInput read_input(const Attributes& entry, const Settings& settings) {
    std::vector<std::string_view> keys{"player"};
    for (const ViewField<Input>& field : input_fields) keys.push_back(field.name);
    allow_entry_keys(entry, std::move(keys));
    SetInput set{read_player(entry)};
    for (const ViewField<Input>& field : input_fields)
        field.set(set.input, read_control(entry, field, settings));
    return set;
}

/// The controls that an entry gives, and the others as they were held.
Input changed_input(Input held, const Input& entry, GivenKeys given) {
    for (std::size_t i = 0; i < input_fields.size(); ++i) {
        if (given[i]) input_fields[i].set(held, input_fields[i].get(entry));
    }
    return held;
}

template <typename Disc>
Disc read_disc(const Attributes& entry) {
    allow_entry_keys(entry, {"x", "y", "radius"});
    return {read_pixel(entry), entry.whole("radius", 0, max_radius_px)};
}

Shatter read_shatter(const Attributes& entry) {
    allow_entry_keys(entry, {"column", "row", "columns", "rows"});
    return {{entry.whole("column", -max_coordinate_px, max_coordinate_px),
             entry.whole("row", -max_coordinate_px, max_coordinate_px),
             entry.whole("columns", 1, max_coordinate_px, 1), entry.whole("rows", 1, max_coordinate_px, 1)}};
}

Shoot read_shoot(const Attributes& entry, const Settings& settings) {
    allow_entry_keys(entry, {"x", "y", "vx", "vy", "weapon"});
    const auto speed = [&](std::string_view key) {
        return static_cast<float>(entry.number(key, -max_speed_px_per_s, max_speed_px_per_s));
    };
    const Shoot shoot{{entry.coordinate("x"), entry.coordinate("y")},
                      {speed("vx"), speed("vy")},
                      read_weapon(entry, settings)};
    if (shoot.weapon >= settings.weapons.size())
        entry.origin_of("weapon").fail("there is no weapon number {}", shoot.weapon);
    return shoot;
}

Signal read_name_and_arguments(const Attributes& entry, const toml::node& table) {
    Signal signal{std::string(entry.text("name"))};
    entry.origin_of("name").blame([&] { check_command_name(signal.name); });
    if (entry.has("args"))
        signal.args = read_arguments(*member_of(table, "args", entry.origin), entry.origin_of("args"));
    return signal;
}

Command read_command(std::string_view action, const Attributes& entry, const toml::node& table,
                     const Settings& settings) {
    if (action == "join") return read_join(entry);
    if (action == "input") return read_input(entry, settings);
    if (action == "carve") return read_disc<Carve>(entry);
    if (action == "fill") return read_disc<Fill>(entry);
    if (action == "shatter") return read_shatter(entry);
    if (action == "shoot") return read_shoot(entry, settings);
    if (action == "leave") {
        allow_entry_keys(entry, {"player"});
        return Leave{read_player(entry)};
    }
    if (action == "command") {
        allow_entry_keys(entry, {"player", "name", "args"});
        const Signal said = read_name_and_arguments(entry, table);
        return PlayerCommand{read_player(entry), said.name, said.args};
    }
    if (action == "signal") {
        allow_entry_keys(entry, {"name", "args"});
        return read_name_and_arguments(entry, table);
    }
    allow_entry_keys(entry, {});
    return Restart{};
}

Expectation read_expectation(Tick tick, const Attributes& entry, const toml::node& table) {
    allow_entry_keys(entry, {"path", "value", "tolerance", "player"});
    Expectation expectation{.tick = tick,
                            .path = std::string(trimmed(entry.text("path"))),
                            .value = std::string(entry.text("value")),
                            .tolerance = entry.number("tolerance", 0, 1e15, 0),
                            .origin = entry.origin.text(),
                            .player = std::string(entry.text("player", ""))};
    for (const auto& [key, node] : members_of(table, entry.origin)) {
        if (lower_case(key) != "value") continue;
        if (node->is_boolean()) expectation.value = entry.flag("value", false);
        if (node->is_number()) expectation.value = entry.number("value", -1e300, 1e300);
        if (const auto* integer = node->as_integer()) expectation.value = published_integer(integer->get());
    }
    return expectation;
}

/// Why a command will do nothing, if that can be told from the file.
std::optional<std::string> futility_of(const TimedCommand& timed, const Scenario& scenario,
                                       const HeldInputs& held) {
    if (scenario.ticks && timed.tick >= *scenario.ticks) {
        return fmt::format("the match ends at tick {}, before this applies; raise `ticks`", *scenario.ticks);
    }
    if (const auto* join = std::get_if<Join>(&timed.command);
        join != nullptr && held.has_joined(join->player)) {
        return fmt::format("player {} has joined already", in_quotes(join->player));
    }
    if (std::holds_alternative<Signal>(timed.command) && !scenario.setup.rules)
        return "there are no `rules` to hear this signal";
    const std::string* player = nullptr;
    if (const auto* leave = std::get_if<Leave>(&timed.command)) player = &leave->player;
    if (const auto* set = std::get_if<SetInput>(&timed.command)) player = &set->player;
    if (const auto* said = std::get_if<PlayerCommand>(&timed.command)) player = &said->player;
    // A checkpoint has players of its own.
    if (player == nullptr || held.has_joined(*player) || scenario.checkpoint) return {};
    return fmt::format("no player {} has joined by tick {}; check the name, or add a `join`",
                       in_quotes(*player), timed.tick);
}

/// A command as its entry gives it. Inputs are completed once all are in order of tick.
struct WrittenCommand {
    TimedCommand timed;
    GivenKeys given;
    const Origin* file = nullptr;
    int line = 0;
};

void read_entry(const toml::node& table, int lines_before, const Origin& file,
                std::vector<WrittenCommand>& commands, Scenario& scenario) {
    const Attributes entry = attributes_of(table, file.at_line(lines_before + origin_of(table, file).line),
                                           lines_before, std::array<std::string_view, 1>{"args"});
    const auto tick = static_cast<Tick>(entry.wide("tick", 0, UINT32_MAX));
    const std::size_t action = entry.choice("do", action_names);
    if (action != expect_action) {
        GivenKeys given;
        for (std::size_t i = 0; i < input_fields.size(); ++i) given[i] = entry.has(input_fields[i].name);
        commands.push_back({{tick, read_command(action_names[action], entry, table, scenario.setup.settings)},
                            given,
                            &file,
                            entry.origin.line});
    } else if (scenario.ticks && tick > *scenario.ticks) {
        entry.origin.fail("the match ends at tick {}, so this would never be checked; raise `ticks`",
                          *scenario.ticks);
    } else {
        scenario.expectations.push_back(read_expectation(tick, entry, table));
    }
}

void read_entries(const ScenarioFile& source, std::vector<WrittenCommand>& commands, Scenario& scenario) {
    const Origin& file = source.values.origin;
    for (const toml::node& table : source.entries("at")) read_entry(table, 0, file, commands, scenario);
    for (const TomlPiece& piece : source.timeline()) {
        const toml::table root = parse_toml(piece, file);
        const toml::array* entry = root.size() == 1 ? root.cbegin()->second.as_array() : nullptr;
        if (entry == nullptr || entry->size() != 1)
            file.at_line(piece.lines_before + 1).fail("the entry's heading must be [[at]]");
        read_entry(entry->front(), piece.lines_before, file, commands, scenario);
    }
    if (commands.size() + scenario.expectations.size() > max_timeline_entries + max_scenario_values)
        file.fail("with this file the scenario has more than {} [[at]] entries", max_timeline_entries);
}

}  // namespace

void read_timeline(const ScenarioFiles& files, Scenario& scenario) {
    std::vector<WrittenCommand> commands;
    for (const auto& file : files.all()) read_entries(*file, commands, scenario);
    std::ranges::stable_sort(scenario.expectations, {}, &Expectation::tick);
    std::ranges::stable_sort(commands, {}, [](const WrittenCommand& command) { return command.timed.tick; });

    HeldInputs held;
    scenario.commands.reserve(commands.size());
    for (auto& [timed, given, file, line] : commands) {
        if (auto* set = std::get_if<SetInput>(&timed.command))
            set->input = changed_input(held.of(set->player), set->input, given);
        if (const auto cause = futility_of(timed, scenario, held))
            add_warning(scenario.warnings, file->at_line(line), *cause);
        held.follow(timed.command);
        if (held.player_count() > max_characters) {
            file->at_line(line).fail(
                "player {} cannot join at tick {}: a match holds at most {} players; let one `leave` first",
                in_quotes(std::get<Join>(timed.command).player), timed.tick, max_characters);
        }
        scenario.commands.push_back(std::move(timed));
    }
}

}  // namespace rubble
