#include "server/sim/rules/records.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/core/polygon.h"
#include "common/world/entity_lookup.h"
#include "common/world/fields/input_fields.h"
#include "common/world/fields/kinds.h"
#include "server/sim/characters/players.h"
#include "server/sim/seesaws/seesaws.h"

namespace rubble {
namespace {

ScriptValue weapon_name_or_nil(const ReadingContext& context, WeaponIndex weapon) {
    const std::vector<Weapon>& weapons = context.settings.weapons;
    return weapon < weapons.size() ? weapons[weapon].name : ScriptValue();
}

ScriptRecord area_record(const std::string& name, Rect area) {
    return {{"name", name}, {"x", area.x}, {"y", area.y}, {"width", area.width}, {"height", area.height}};
}

ScriptValue script_value_of_field(FieldValue value) {
    ScriptValue result;
    std::visit([&](auto& held) { result.held = std::move(held); }, value);
    return result;
}

/// The fields that its kind's table shows to rules. `own` adds what a view lacks, and the exact values of
/// what a view rounds.
template <typename Entity>
ScriptRecord entity_record(const ReadingContext& context, const Entity& entity, ScriptRecord own) {
    const auto own_count = std::ssize(own);
    FieldValues fields = field_values(entity, field_use::rules, context.settings);
    own.reserve(own.size() + fields.size());
    for (auto& field : fields) {
        const auto is_the_same = [&](const auto& other) { return other.first == field.first; };
        if (std::none_of(own.begin(), own.begin() + own_count, is_the_same))
            own.emplace_back(field.first, script_value_of_field(std::move(field.second)));
    }
    return own;
}

ScriptRecord properties_record(const LevelObject& object) {
    ScriptRecord record;
    for (const Property& property : object.properties)
        record.emplace_back(property.name, script_value_of(property.value));
    return record;
}

ScriptValue plain_number(float number) {
    return script_value_of(double{number});
}

}  // namespace

ScriptValue script_value_of(const PublishedValue& value) {
    constexpr double largest_exact = 0x1p53;
    const auto* number = std::get_if<double>(&value);
    if (number != nullptr && *number == std::floor(*number) && std::abs(*number) <= largest_exact)
        return static_cast<std::int64_t>(*number);
    return std::visit([](const auto& held) { return ScriptValue(held); }, value);
}

ScriptValue touched_target(const Touch& touch) {
    return touch.player.empty() ? ScriptValue(touch.other != 0 ? touch.other : touch.character)
                                : touch.player;
}

ScriptValue text_or_nil(const std::string& text) {
    return text.empty() ? ScriptValue() : text;
}

ScriptValue id_or_nil(EntityId id) {
    return id == 0 ? ScriptValue() : id;
}

ScriptRecord player_record(const ReadingContext& context, const Player& player) {
    ScriptRecord own{{"name", player.name},
                     {"account", player.account.empty() ? player.name : player.account},
                     {"character", id_or_nil(player.character)}};
    if (player.is_bot) own.push_back({"bot", true});
    if (player.character != 0)
        return entity_record(context, view_of(player, context.characters), std::move(own));
    own.insert(own.end(),
               {{"alive", false}, {"team", player.team}, {"score", player.score}, {"deaths", player.deaths}});
    return own;
}

ScriptRecord character_record(const ReadingContext& context, const Character& character, ScriptValue name) {
    return entity_record(
        context, NpcView{character},
        {{"id", character.id}, {"name", std::move(name)}, {"player", text_or_nil(character.name)}});
}

ScriptRecord input_record(const ReadingContext& context, const Input& input) {
    const Input in_range = normalised(input);
    ScriptRecord record;
    record.reserve(input_fields.size());
    for (const ViewField<Input>& field : input_fields) {
        if ((field.uses & field_use::rules) == 0) continue;
        record.emplace_back(
            field.name, script_value_of_field(user_value(field.unit, field.get(in_range), context.settings)));
    }
    return record;
}

ScriptRecord prop_record(const ReadingContext& context, const Prop& prop) {
    const Vec2 velocity = to_px(prop.body->GetLinearVelocity());
    ScriptRecord record = entity_record<PropView>(context, prop,
                                                  {{"id", prop.id},
                                                   {"name", name_of(prop, context.world)},
                                                   {"class", class_of(prop, context.world.level())},
                                                   {"x", prop.pose.position().x},
                                                   {"y", prop.pose.position().y},
                                                   {"vx", velocity.x},
                                                   {"vy", velocity.y}});
    if (const Character* carrier =
            prop.carrier != 0 ? find_component(context.characters, prop.holder) : nullptr)
        record.emplace_back("carrier", carrier->name);
    return record;
}

ScriptRecord seesaw_record(const ReadingContext& context, const Seesaw& seesaw) {
    return entity_record(context, view_of(seesaw),
                         {{"id", seesaw.id},
                          {"name", seesaw.definition->name},
                          {"x", seesaw.pivot.x},
                          {"y", seesaw.pivot.y},
                          {"angle", wrap_degrees(seesaw.swing.angle_deg)},
                          {"speed", seesaw.swing.speed_deg_per_s}});
}

ScriptRecord projectile_record(const ReadingContext& context, const Projectile& shot) {
    return entity_record(context, view_of(shot),
                         {{"id", shot.id},
                          {"by", text_or_nil(shot.owner)},
                          {"x", shot.position.x},
                          {"y", shot.position.y},
                          {"vx", shot.velocity_px_per_s.x},
                          {"vy", shot.velocity_px_per_s.y}});
}

ScriptRecord joint_record(const ReadingContext& context, const JointView& joint) {
    return entity_record(context, joint,
                         {{"id", joint.id},
                          {"name", name_of(joint, context.world)},
                          {"kind", std::string(name_of(joint.kind))}});
}

ScriptRecord zone_record(const Zone& zone) {
    return area_record(zone.name, bounds_of(zone.outline));
}

ScriptRecord zone_record(const ZoneView& zone, const std::string& name) {
    const auto px = [](int subpixels) {
        return plain_number(static_cast<float>(subpixels) / subpixels_per_px);
    };
    return {{"id", zone.id},
            {"name", name},
            {"x", px(zone.corner.x)},
            {"y", px(zone.corner.y)},
            {"width", px(zone.size.x)},
            {"height", px(zone.size.y)}};
}

ScriptRecord object_record(const LevelObject& object, EntityId entity) {
    static constexpr std::array shapes{"rectangle", "ellipse",  "capsule", "point",
                                       "polygon",   "polyline", "text"};
    ScriptList points;
    for (const Vec2 point : object.points)
        points.emplace_back(ScriptRecord{{"x", plain_number(point.x)}, {"y", plain_number(point.y)}});
    return {{"id", object.id},
            {"name", object.name},
            {"class", object.class_name},
            {"layer", object.layer},
            {"shape", shapes.at(static_cast<std::size_t>(object.shape))},
            {"x", plain_number(object.position.x)},
            {"y", plain_number(object.position.y)},
            {"width", plain_number(object.size.x)},
            {"height", plain_number(object.size.y)},
            {"rotation", plain_number(object.rotation_deg)},
            {"points", points.empty() ? ScriptValue() : std::move(points)},
            {"properties", properties_record(object)},
            {"entity", id_or_nil(entity)}};
}

ScriptRecord level_record(const Level& level) {
    ScriptRecord record = area_record(level.name, level.bounds);
    record.insert(record.end(), {{"tile_width", level.tile_width}, {"tile_height", level.tile_height}});
    return record;
}

ScriptRecord round_record(const ReadingContext& context) {
    const RoundView& round = context.round;
    return {{"number", round.number},
            {"over", round.over},
            {"tick", context.tick},
            {"wind", round.wind},
            {"team_scores", ScriptList(round.team_scores.begin(), round.team_scores.end())}};
}

ScriptRecord ray_record(const ReadingContext& context, Vec2 from, Vec2 to, const RayHit& hit) {
    const Vec2 at = from + (to - from) * hit.share;
    ScriptRecord record{{"x", at.x}, {"y", at.y}, {"normal_x", hit.normal.x}, {"normal_y", hit.normal.y}};
    if (hit.body != nullptr && hit.body->kind == BodyKind::character) {
        const std::string& name = find_component(context.characters, hit.body->id)->name;
        record.insert(record.end(), {{"kind", name.empty() ? "character" : "player"},
                                     {"player", text_or_nil(name)},
                                     {"character", hit.body->id}});
    } else if (hit.body != nullptr) {
        const char* loose = hit.body->kind == BodyKind::piece ? "piece" : "prop";
        const char* kind = hit.body->kind == BodyKind::seesaw ? "seesaw" : loose;
        record.insert(record.end(), {{"kind", kind}, {kind, hit.body->id}});
    } else if (const auto tile = breakable_tile_at(context.world, *hit.pixel)) {
        record.insert(record.end(), {{"kind", "tile"}, {"column", tile->cell.x}, {"row", tile->cell.y}});
    } else {
        record.emplace_back("kind", context.world.solid().at(*hit.pixel) ? "solid" : "terrain");
    }
    return record;
}

ScriptRecord harm_record(const Event& event, EntityId subject) {
    const bool is_a_character = !event.player.empty() || event.character != 0;
    return {{"player", text_or_nil(event.player)},
            {is_a_character ? "character" : "prop", id_or_nil(subject)},
            {"by", text_or_nil(event.by)},
            {"x", event.at.x},
            {"y", event.at.y},
            {"hit_points", event.type == EventType::hit ? event.amount : ScriptValue()}};
}

ScriptRecord coming_hit_record(const ReadingContext& context, const ComingHit& hit) {
    ScriptRecord record = harm_record({.type = EventType::hit,
                                       .player = hit.player,
                                       .by = hit.by,
                                       .at = hit.at,
                                       .amount = hit.hit_points,
                                       .character = hit.character},
                                      hit.prop != 0 ? hit.prop : hit.character);
    if (hit.weapon) record.emplace_back("weapon", weapon_name_or_nil(context, *hit.weapon));
    return record;
}

ScriptRecord visit_record(const Level& level, const ZoneVisit& visit) {
    const EntityId added = visit.added_zone(level);
    return {{"zone", visit.zone < level.zones.size() ? level.zones[visit.zone].name : visit.added_name},
            {"zone_id", id_or_nil(added)},
            {"player", text_or_nil(visit.player)},
            {"character", id_or_nil(visit.character)},
            {"prop", id_or_nil(visit.prop)}};
}

}  // namespace rubble
