#include "common/world/state_json.h"

#include <nlohmann/json.hpp>

#include "common/core/hash.h"
#include "common/world/blocks.h"
#include "common/world/cues.h"
#include "common/world/entity_lookup.h"
#include "common/world/fields/kinds.h"

namespace rubble {
namespace {

using Json = nlohmann::ordered_json;

template <typename Items, typename Describe>
Json list_json(const Items& items, Describe describe) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(describe(item));
    return list;
}

Json value_json(const PublishedValue& value) {
    return std::visit([](const auto& held) { return Json(held); }, value);
}

Json attributes_json(const View& view, const Target& target) {
    Json json = Json::object();
    if (const AttributeSet* set = view.attributes.find(target)) {
        for (const auto& [key, attribute] : set->values) json[key] = value_json(attribute.value);
    }
    return json;
}

/// The keys that come before an entity's fields: what the level and the world know of it.
template <typename Entity>
Json identity_json(const Entity& /*entity*/, std::size_t /*place*/, const World& /*world*/) {
    return Json::object();
}

Json identity_json(const SeesawView& /*seesaw*/, std::size_t place, const World& world) {
    return {{"name", world.level().seesaws.at(place).name}};
}

Json identity_json(const PropView& prop, std::size_t /*place*/, const World& world) {
    return {{"name", name_of(prop, world)}, {"class", class_of(prop, world.level())}, {"id", prop.id}};
}

Json identity_json(const PieceView& view, std::size_t /*place*/, const World& world) {
    const std::shared_ptr<const Piece> piece = world.piece(view.id);
    const Vec2 centre = view.pose.frame().to_world(piece ? piece->centre_of_mass : Vec2{});
    const Vec2 quantised = Pose::of(centre, 0).position();
    return {{"id", view.id}, {"x", quantised.x}, {"y", quantised.y}, {"pixels", piece ? piece->pixels : 0}};
}

Json identity_json(const JointView& joint, std::size_t /*place*/, const World& world) {
    return {{"name", name_of(joint, world)}, {"kind", name_of(joint.kind)}, {"id", joint.id}};
}

template <typename Entity>
void add_fields(Json& json, const Entity& entity, const Settings& settings) {
    const auto field_json = []<typename Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::monostate>) {
            return Json();
        } else {
            return Json(value);
        }
    };
    for (const auto& [name, value] : field_values(entity, field_use::json, settings))
        json[std::string(name)] = std::visit(field_json, value);
}

Json id_json(EntityId id) {
    return id != 0 ? Json(id) : Json();
}

/// Oldest first, so that each keeps its place as control passes. A player's attributes show on their
/// character too.
Json characters_json(const StateReport& report) {
    std::vector<const CharacterView*> characters;
    for_each_character(report.view,
                       [&](const CharacterView& character) { characters.push_back(&character); });
    std::ranges::stable_sort(characters, {}, &CharacterView::id);
    return list_json(characters, [&](const CharacterView* character) {
        Json json{{"player", character->name},
                  {"id", id_json(character->id)},
                  {"name", name_of(*character, report.view)}};
        add_fields(json, *character, report.settings);
        json["attributes"] = attributes_json(report.view, character->name);
        json["attributes"].update(attributes_json(report.view, character->id));
        return json;
    });
}

Json players_json(const View& view) {
    return list_json(view.characters, [&](const CharacterView& player) {
        return Json{{"name", player.name},
                    {"team", player.team},
                    {"score", player.score},
                    {"deaths", player.deaths},
                    {"character", id_json(player.id)},
                    {"attributes", attributes_json(view, player.name)}};
    });
}

template <typename Entity>
Json entities_json(const Kind<Entity>& kind, const StateReport& report) {
    std::size_t place = 0;
    return list_json(report.view.*kind.list, [&](const Entity& entity) {
        Json json = identity_json(entity, place++, report.world);
        if constexpr (std::is_same_v<Entity, ZoneView>)
            json = {{"name", name_of(entity, report.view)}, {"id", entity.id}};
        add_fields(json, entity, report.settings);
        if constexpr (std::is_same_v<Entity, PropView>)
            json["attributes"] = attributes_json(report.view, entity.id);
        return json;
    });
}

Json debris_json(const View& view, const World& world, const Settings& settings) {
    const Level& level = world.level();
    const std::vector<DebrisSettings> by_kind = debris_settings_by_kind(level, settings);
    Json list = Json::array();
    for (const BurstView& burst : view.bursts) {
        const DebrisSettings& debris = debris_of(by_kind, burst.tile_kind);

        for (const BlockView& block : burst.blocks) {
            const Rect source =
                is_crumb_kind(level, burst.tile_kind)
                    ? crumb_source(level, burst.tile_kind, block.part)
                    : part_source(level.tile_kinds[burst.tile_kind], debris.blocks_per_side, block.part);
            list.push_back({{"x", static_cast<double>(block.x) / block_steps_per_px},
                            {"y", static_cast<double>(block.y) / block_steps_per_px},
                            {"angle", wrap_degrees(block.angle * 360.0 / block_angle_steps)},
                            {"alpha", block_alpha(world, debris, burst, block.part, view.tick)},
                            {"source", {source.x, source.y, source.width, source.height}}});
        }
    }
    return list;
}

/// Null if it is malformed. What is nested deeper than the rules can nest is left out.
Json document_json(const std::string& text) {
    const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
        return depth < 32;
    };
    Json json = Json::parse(text, is_shallow, false);
    return json.is_discarded() ? Json() : std::move(json);
}

Json event_json(const Event& event) {
    const EventKind& kind = kind_of(event.type);
    Json json{{"tick", event.tick}, {"type", kind.name}};
    const auto put_place = [&](const char* x, const char* y, Pixel place) {
        json[x] = place.x;
        json[y] = place.y;
    };
    if (!event.player.empty()) json["player"] = event.player;
    if (event.character != 0) json["character"] = event.character;
    if (!event.by.empty()) json[std::string(kind.by_key)] = event.by;
    if (kind.extent == EventExtent::cell) {
        put_place("column", "row", event.at);
        if (event.at2) put_place("x", "y", *event.at2);
    } else if (has_place(event)) {
        put_place("x", "y", event.at);
        if (kind.extent == EventExtent::path && event.at2) put_place("x2", "y2", *event.at2);
    }
    if (!kind.amount_key.empty()) json[std::string(kind.amount_key)] = event.amount;
    if (!event.text.empty())
        json[std::string(kind.text_key)] =
            kind.is(event_trait::document) ? document_json(event.text) : Json(event.text);
    return json;
}

}  // namespace

nlohmann::ordered_json cues_json(const View& view, std::string_view viewer) {
    Json json{{"camera", nullptr}, {"labels", Json::array()}, {"panels", Json::object()}};
    for (const Cue* cue : cues_for(view.cues, viewer, CueKind::camera)) {
        json["camera"] = document_json(cue->json);
        if (json["camera"].is_object()) json["camera"].erase("shaken_at");
    }
    for (const Cue* cue : cues_for(view.cues, viewer, CueKind::label)) {
        Json label{{"target", std::visit([](const auto& target) { return Json(target); }, cue->key.subject)}};
        if (const Json spec = document_json(cue->json); spec.is_object()) label.update(spec);
        json["labels"].push_back(std::move(label));
    }
    for (const Cue* cue : cues_for(view.cues, viewer, CueKind::panel))
        json["panels"][std::get<std::string>(cue->key.subject)] = document_json(cue->json);
    return json;
}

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
    state["players"] = players_json(view);
    state["characters"] = characters_json(report);
    for_each_kind([&]<typename Entity>(const Kind<Entity>& kind) {
        if constexpr (!std::is_base_of_v<CharacterView, Entity>)
            state[std::string(kind.name)] = entities_json(kind, report);
    });

    state["debris"] = debris_json(view, report.world, report.settings);
    state["values"] = Json::object();
    for (const auto& [key, value] : view.values) state["values"][key] = value_json(value);
    state.update(cues_json(view, report.viewer));
    state["events"] = list_json(report.events, event_json);
    return state;
}

std::string state_text(const StateReport& report) {
    return state_json(report).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace rubble
