#include "server/content/level_warnings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "server/content/level/object_classes.h"
#include "server/content/script_modules.h"

namespace rubble {
namespace {

bool has_tiles(const Layer& layer) {
    return std::ranges::any_of(layer.cells, std::identity{});
}

bool is_floor_kind(const EntityKind& kind) {
    return kind.body == KindBody::fixed || kind.body == KindBody::kinematic;
}

bool rules_may_build(const MatchSetup& setup) {
    if (!setup.rules) return false;
    return mentions(*setup.rules, "fill") || mentions(*setup.rules, "set_tile") ||
           (mentions(*setup.rules, "spawn") && std::ranges::any_of(setup.level->kinds, is_floor_kind));
}

bool has_footing(const Level& level) {
    const auto has_pixels = [](const Mask* mask) { return mask->any(mask->area()); };
    const auto is_floor = [&](const PropDefinition& prop) {
        const EntityKind* kind = level.kind_of(prop);
        return kind != nullptr && is_floor_kind(*kind);
    };
    return std::ranges::any_of(std::array{&level.terrain, &level.solid, &level.platforms}, has_pixels) ||
           !level.seesaws.empty() || std::ranges::any_of(level.props, is_floor) ||
           std::ranges::any_of(level.layers, [](const Layer& layer) {
               return layer.role == Role::breakable && has_tiles(layer);
           });
}

/// Higher for a layer that is likelier to be what its author meant players to stand on.
int footing_likelihood(const Layer& layer) {
    const std::string name = lower_case(layer.name);
    const auto says = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    constexpr auto backdrops = std::to_array<std::string_view>({"back", "bg", "sky", "cloud", "deco"});
    if (layer.parallax != Vec2{1, 1} || std::ranges::any_of(backdrops, says)) return 0;
    if (layer.kind == LayerKind::tiles && !has_tiles(layer)) return 0;
    constexpr auto words = std::to_array<std::string_view>(
        {"colli", "solid", "ground", "terrain", "platform", "floor", "wall", "block"});
    const int for_tiles = layer.kind == LayerKind::tiles ? 2 : 1;
    if (says("foreground")) return for_tiles;
    return 2 * static_cast<int>(words.end() - std::ranges::find_if(words, says)) + for_tiles;
}

std::string footing_warning(const Level& level) {
    std::vector<std::string> names;
    const Layer* likeliest = nullptr;
    for (const Layer& layer : level.layers) {
        if (layer.kind == LayerKind::generated) continue;
        names.push_back(in_quotes(layer.name));
        if (likeliest == nullptr || footing_likelihood(layer) > footing_likelihood(*likeliest))
            likeliest = &layer;
    }
    if (likeliest == nullptr)
        return "there is nothing to stand on; add an [[object]] of class terrain, solid or breakable";
    return fmt::format(
        "there is nothing to stand on. The layers are {0}. Make one terrain, breakable or solid: with "
        "--layer {1}=solid, with {1} = \"solid\" under [layers] in a scenario, or by its class or name in "
        "Tiled",
        fmt::join(names, ", "), in_quotes(likeliest->name));
}

/// A test that says where each of its players starts needs no spawn.
bool places_every_player(const Scenario& scenario) {
    bool has_joins = false;
    for (const TimedCommand& timed : scenario.commands) {
        const auto* join = std::get_if<Join>(&timed.command);
        if (join != nullptr && !join->at) return false;
        has_joins = has_joins || join != nullptr;
    }
    return has_joins && scenario.ticks;
}

void warn_of_steep_seesaws(Scenario& scenario, const Origin& file) {
    for (const SeesawDefinition& seesaw : scenario.setup.level->seesaws) {
        const SeesawSettings settings = with_overrides(scenario.setup.settings, seesaw.overrides).seesaw;
        if (settings.free || std::abs(seesaw.angle_deg) <= settings.max_angle) continue;
        add_warning(
            scenario.warnings, file,
            fmt::format(
                "seesaw {} is rotated by {} degrees, past its max_angle of {}; rotate it less or raise that",
                in_quotes(seesaw.name), seesaw.angle_deg, settings.max_angle));
    }
}

/// One warning for each class in each layer. Rules may read such objects, so with rules only a slip is
/// reported.
void warn_of_idle_objects(const LevelDraft& draft, Scenario& scenario) {
    const std::vector<std::string_view> classes = class_names_in(*scenario.setup.level);
    using Group = std::pair<std::string_view, std::string_view>;
    std::map<Group, int> counts;
    for (const LevelDraft::IdleObject& object : draft.idle_objects)
        ++counts[{object.layer, object.class_name}];
    for (const LevelDraft::IdleObject& object : draft.idle_objects) {
        const int count = std::exchange(counts[{object.layer, object.class_name}], 0);
        if (count == 0 || object.class_name == "decoration" || scenario.warnings.size() >= max_warnings)
            continue;
        const std::string near = suggestion(object.class_name, classes);
        if (scenario.setup.rules && near.empty()) continue;
        add_warning(
            scenario.warnings, object.origin,
            fmt::format(
                "it is left out{}, as {}{}",
                count > 1 ? fmt::format(" with {} more in layer {}", count - 1, in_quotes(object.layer)) : "",
                object.class_name.empty() ? "it has no class"
                                          : "its class " + in_quotes(object.class_name) + " is unknown",
                near.empty()
                    ? "; give it one of Rubble's classes, in Tiled or under [classes], or its layer a role"
                    : near));
    }
}

}  // namespace

void warn_about_level(const LevelDraft& draft, Scenario& scenario) {
    const Level& level = *scenario.setup.level;
    if (!has_footing(level) && !rules_may_build(scenario.setup)) {
        add_warning(scenario.warnings, draft.origin, footing_warning(level));
    } else if (level.spawns.empty() && scenario.setup.settings.match.spawn_players &&
               !places_every_player(scenario)) {
        add_warning(
            scenario.warnings, draft.origin,
            "the level has no spawn, so Rubble picks where players start; add an object of class \"spawn\"");
    }
    scenario.warnings.insert(scenario.warnings.end(), draft.warnings.begin(), draft.warnings.end());
    for (const Attributes::Entry& entry : draft.classes.entries()) {
        if (draft.classes_used.contains(entry.key)) continue;
        add_warning(scenario.warnings, draft.classes.origin_of(entry.key),
                    fmt::format("no object of the map has the class or the name {}", in_quotes(entry.key)));
    }
    warn_of_steep_seesaws(scenario, draft.origin);
    warn_of_idle_objects(draft, scenario);
}

}  // namespace rubble
