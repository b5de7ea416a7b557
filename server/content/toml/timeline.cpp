#include "server/content/toml/timeline.h"

#include <algorithm>

#include "common/core/text.h"
#include "common/world/limits.h"
#include "server/content/toml/held_inputs.h"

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
WeaponIndex read_weapon(const Attributes& entry, const Settings& settings, WeaponIndex fallback) {
    if (!entry.has("weapon")) return fallback;
    const std::string_view name = trimmed(entry.text("weapon"));
    if (!find_weapon(settings.weapons, name) && parse_number(name)) {
        return static_cast<WeaponIndex>(entry.whole("weapon", 0, UINT8_MAX));
    }
    return entry.origin_of("weapon").blame([&] { return weapon_named(settings.weapons, name); });
}

Join read_join(const Attributes& entry) {
    allow_entry_keys(entry, {"player", "x", "y", "team"});
    Join join{.player = read_player(entry), .team = entry.whole("team", 0, max_teams, 0)};
    if (entry.has("x") || entry.has("y")) join.at = read_pixel(entry);
    return join;
}

SetInput read_input(const Attributes& entry, const Settings& settings, const HeldInputs& held) {
    allow_entry_keys(entry,
                     {"player", "move", "jump", "fire", "aim", "weapon", "carve", "target_x", "target_y"});
    std::string player = read_player(entry);
    Input input = held.of(player);
    input.move = static_cast<std::int8_t>(entry.whole("move", -1, 1, input.move));
    input.jump = entry.flag("jump", input.jump);
    input.fire = entry.flag("fire", input.fire);
    input.carve = entry.flag("carve", input.carve);
    if (entry.has("aim")) input.aim = aim_of_degrees(entry.number("aim", -1e6, 1e6));
    input.weapon = read_weapon(entry, settings, input.weapon);
    input.target = {entry.whole("target_x", INT32_MIN, INT32_MAX, input.target.x),
                    entry.whole("target_y", INT32_MIN, INT32_MAX, input.target.y)};
    return {std::move(player), input};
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
                      read_weapon(entry, settings, 0)};
    if (shoot.weapon >= settings.weapons.size())
        entry.origin_of("weapon").fail("there is no weapon number {}", shoot.weapon);
    return shoot;
}

Command read_command(std::string_view action, const Attributes& entry, const Settings& settings,
                     const HeldInputs& held) {
    if (action == "join") return read_join(entry);
    if (action == "input") return read_input(entry, settings, held);
    if (action == "carve") return read_disc<Carve>(entry);
    if (action == "fill") return read_disc<Fill>(entry);
    if (action == "shatter") return read_shatter(entry);
    if (action == "shoot") return read_shoot(entry, settings);
    if (action == "leave") {
        allow_entry_keys(entry, {"player"});
        return Leave{read_player(entry)};
    }
    allow_entry_keys(entry, {});
    return Restart{};
}

Expectation read_expectation(Tick tick, const Attributes& entry, const toml::node& table) {
    allow_entry_keys(entry, {"path", "value", "tolerance"});
    Expectation expectation{.tick = tick,
                            .path = std::string(trimmed(entry.text("path"))),
                            .value = std::string(entry.text("value")),
                            .tolerance = entry.number("tolerance", 0, 1e15, 0),
                            .origin = entry.origin.text()};
    for (const auto& [key, node] : members_of(table, entry.origin)) {
        if (lower_case(key) != "value") continue;
        if (node->is_boolean()) expectation.value = entry.flag("value", false);
        if (node->is_number()) expectation.value = entry.number("value", -1e300, 1e300);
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
    const std::string* player = nullptr;
    if (const auto* leave = std::get_if<Leave>(&timed.command)) player = &leave->player;
    if (const auto* set = std::get_if<SetInput>(&timed.command)) player = &set->player;
    if (player == nullptr || held.has_joined(*player)) return {};
    return fmt::format("no player {} has joined by tick {}; check the name, or add a `join`",
                       in_quotes(*player), timed.tick);
}

}  // namespace

void read_timeline(const toml::array& entries, const Origin& file, Scenario& scenario) {
    const auto attributes_at = [&](const toml::node& table) {
        return attributes_of(table, origin_of(table, file));
    };
    std::vector<std::pair<Tick, const toml::node*>> order;
    for (const toml::node& table : entries) {
        order.emplace_back(static_cast<Tick>(attributes_at(table).wide("tick", 0, UINT32_MAX)), &table);
    }
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });

    HeldInputs held;
    for (const auto& [tick, table] : order) {
        const Attributes entry = attributes_at(*table);
        const std::size_t action = entry.choice("do", action_names);
        if (action == expect_action) {
            if (scenario.ticks && tick > *scenario.ticks) {
                entry.origin.fail("the match ends at tick {}, so this would never be checked; raise `ticks`",
                                  *scenario.ticks);
            }
            scenario.expectations.push_back(read_expectation(tick, entry, *table));
            continue;
        }
        const TimedCommand& timed = scenario.commands.emplace_back(
            TimedCommand{tick, read_command(action_names[action], entry, scenario.setup.settings, held)});
        if (const auto cause = futility_of(timed, scenario, held))
            add_warning(scenario.warnings, entry.origin, *cause);
        held.follow(timed.command);
    }
}

}  // namespace rubble
