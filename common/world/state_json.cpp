#include "common/world/state_json.h"

#include <nlohmann/json.hpp>

#include "common/core/hash.h"
#include "common/world/blocks.h"

namespace rubble {
namespace {

using Json = nlohmann::ordered_json;

template <typename Items, typename Describe>
Json list_json(const Items& items, Describe describe) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(describe(item));
    return list;
}

std::string weapon_name(const Settings& settings, WeaponIndex weapon) {
    return weapon < settings.weapons.size() ? settings.weapons[weapon].name : "";
}

double px_of(std::int32_t subpixels) {
    return static_cast<double>(subpixels) / subpixels_per_px;
}

Json character_json(const CharacterView& character, const Settings& settings) {
    return {{"player", character.name},      {"x", character.state.centre.x},
            {"y", character.state.centre.y}, {"grounded", character.state.grounded},
            {"health", character.health},    {"alive", character.alive},
            {"team", character.team},        {"score", character.score},
            {"deaths", character.deaths},    {"weapon", weapon_name(settings, character.weapon)}};
}

Json seesaws_json(const View& view, const Level& level) {
    Json list = Json::array();
    for (std::size_t i = 0; i < std::min(view.seesaws.size(), level.seesaws.size()); ++i) {
        const SeesawView& seesaw = view.seesaws[i];
        list.push_back({{"name", level.seesaws[i].name},
                        {"x", px_of(seesaw.pose.x)},
                        {"y", px_of(seesaw.pose.y)},
                        {"angle", seesaw.pose.degrees()},
                        {"speed", static_cast<double>(seesaw.speed) / angle_steps_per_degree}});
    }
    return list;
}

Json prop_json(const PropView& prop, const Level& level) {
    const bool defined =
        prop.definition >= 0 && static_cast<std::size_t>(prop.definition) < level.props.size();
    Json json{{"name", defined ? level.props[prop.definition].name : ""},
              {"class", prop.kind == PropClass::enemy ? "enemy" : "crate"},
              {"x", px_of(prop.pose.x)},
              {"y", px_of(prop.pose.y)},
              {"angle", prop.pose.degrees()}};
    if (prop.kind == PropClass::enemy) json["health"] = prop.health;
    return json;
}

Json debris_json(const View& view, const Level& level, const Settings& settings) {
    const std::vector<DebrisSettings> by_kind = debris_settings_by_kind(level, settings);
    Json list = Json::array();
    for (const BurstView& burst : view.bursts) {
        const DebrisSettings& debris = by_kind.at(burst.tile_kind);
        const float alpha = block_alpha(debris, static_cast<double>(view.tick) - burst.born);
        for (const BlockView& block : burst.blocks) {
            const Rect source =
                part_source(level.tile_kinds[burst.tile_kind], debris.blocks_per_side, block.part);
            list.push_back({{"x", static_cast<double>(block.x) / block_steps_per_px},
                            {"y", static_cast<double>(block.y) / block_steps_per_px},
                            {"angle", wrap_degrees(block.angle * 360.0 / block_angle_steps)},
                            {"alpha", alpha},
                            {"source", {source.x, source.y, source.width, source.height}}});
        }
    }
    return list;
}

/// What an event's general fields are called; null for those that its type does not use.
struct EventKeys {
    const char* x = "x";
    const char* y = "y";
    const char* amount = nullptr;
    const char* text = "name";
};

EventKeys keys_of(EventType type) {
    switch (type) {
        case EventType::fired: return {.text = "weapon"};
        case EventType::carved:
        case EventType::filled:
        case EventType::explosion: return {.amount = "radius"};
        case EventType::tile_broken: return {.x = "column", .y = "row", .text = "layer"};
        case EventType::hit: return {.amount = "hit_points"};
        case EventType::round_started:
        case EventType::round_ended: return {.x = nullptr, .amount = "round", .text = "winner"};
        case EventType::joined:
        case EventType::left:
        case EventType::message:
        case EventType::script_error: return {.x = nullptr, .text = "text"};
        default: return {};
    }
}

Json event_json(const Event& event) {
    const EventKeys keys = keys_of(event.type);
    Json json{{"tick", event.tick}, {"type", name_of(event.type)}};
    if (!event.player.empty()) json["player"] = event.player;
    if (!event.by.empty()) json["by"] = event.by;
    if (keys.x != nullptr) {
        json[keys.x] = event.at.x;
        json[keys.y] = event.at.y;
    }
    if (keys.amount != nullptr) json[keys.amount] = event.amount;
    if (!event.text.empty()) json[keys.text] = event.text;
    return json;
}

}  // namespace

nlohmann::ordered_json state_json(const StateReport& report) {
    const View& view = report.view;
    const World& world = report.world;
    const Level& level = world.level();
    Json state{{"tick", view.tick}};
    if (report.hash) state["hash"] = hash_text(*report.hash);
    state["terrain"] = {{"width", level.bounds.width},
                        {"height", level.bounds.height},
                        {"solid_pixels", world.terrain_pixels()},
                        {"checksum", hash_text(world.terrain_checksum())}};
    state["tiles"] = {{"solid", world.solid_tiles()}, {"breakable", world.breakable_tiles()}};
    state["round"] = {{"number", view.round.number},
                      {"over", view.round.over},
                      {"winner", view.round.winner},
                      {"wind", view.round.wind},
                      {"team_scores", view.round.team_scores}};
    state["characters"] =
        list_json(view.characters, [&](const auto& c) { return character_json(c, report.settings); });
    state["seesaws"] = seesaws_json(view, level);
    state["props"] = list_json(view.props, [&](const PropView& prop) { return prop_json(prop, level); });
    state["projectiles"] = list_json(view.projectiles, [&](const ProjectileView& shot) {
        return Json{{"weapon", weapon_name(report.settings, shot.weapon)},
                    {"x", px_of(shot.position.x)},
                    {"y", px_of(shot.position.y)}};
    });
    state["debris"] = debris_json(view, level, report.settings);
    state["values"] = Json::object();
    for (const auto& [key, value] : view.values) {
        state["values"][key] = std::visit([](const auto& held) { return Json(held); }, value);
    }
    state["events"] = list_json(report.events, event_json);
    return state;
}

std::string state_text(const StateReport& report) {
    return state_json(report).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace rubble
