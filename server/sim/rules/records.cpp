#include "server/sim/rules/records.h"

#include <cmath>

#include "common/core/polygon.h"

namespace rubble {
namespace {

ScriptValue weapon_name_or_nil(const ReadingContext& context, WeaponIndex weapon) {
    const std::vector<Weapon>& weapons = context.settings.weapons;
    return weapon < weapons.size() ? weapons[weapon].name : ScriptValue();
}

ScriptRecord area_record(const std::string& name, Rect area) {
    return {{"name", name}, {"x", area.x}, {"y", area.y}, {"width", area.width}, {"height", area.height}};
}

}  // namespace

ScriptValue script_value_of(const PublishedValue& value) {
    constexpr double largest_exact = 0x1p53;
    const auto* number = std::get_if<double>(&value);
    if (number != nullptr && *number == std::floor(*number) && std::abs(*number) <= largest_exact)
        return static_cast<std::int64_t>(*number);
    return std::visit([](const auto& held) { return ScriptValue(held); }, value);
}

ScriptValue text_or_nil(const std::string& text) {
    return text.empty() ? ScriptValue() : text;
}

ScriptValue id_or_nil(BodyId id) {
    return id == 0 ? ScriptValue() : id;
}

ScriptRecord player_record(const ReadingContext& context, const Character& character) {
    const MoveState& state = character.state;
    return {{"name", character.name},
            {"x", state.centre.x},
            {"y", state.centre.y},
            {"alive", character.alive},
            {"health", character.health},
            {"team", character.team},
            {"score", character.score},
            {"deaths", character.deaths},
            {"grounded", state.grounded},
            {"riding", id_or_nil(state.support)},
            {"frozen", state.frozen},
            {"aim", degrees_of(character.aim)},
            {"weapon", weapon_name_or_nil(context, character.weapon)}};
}

ScriptRecord input_record(const ReadingContext& context, const Input& input) {
    return {{"move", input.move},
            {"jump", input.jump},
            {"fire", input.fire},
            {"carve", input.carve},
            {"aim", degrees_of(input.aim)},
            {"weapon", weapon_name_or_nil(context, input.weapon)},
            {"target_x", std::clamp(input.target.x, -max_coordinate_px, max_coordinate_px)},
            {"target_y", std::clamp(input.target.y, -max_coordinate_px, max_coordinate_px)}};
}

ScriptRecord prop_record(const ReadingContext& context, const Prop& prop) {
    const bool is_enemy = prop.kind == PropClass::enemy;
    const Vec2 velocity = to_px(prop.body->GetLinearVelocity());
    return {{"id", prop.id},
            {"name", prop.definition < 0 ? "" : context.world.level().props[prop.definition].name},
            {"class", is_enemy ? "enemy" : "crate"},
            {"x", prop.pose.position().x},
            {"y", prop.pose.position().y},
            {"vx", velocity.x},
            {"vy", velocity.y},
            {"angle", prop.pose.degrees()},
            {"health", is_enemy ? prop.health : ScriptValue()}};
}

ScriptRecord seesaw_record(const Seesaw& seesaw) {
    return {{"id", seesaw.id},
            {"name", seesaw.definition->name},
            {"x", seesaw.pivot.x},
            {"y", seesaw.pivot.y},
            {"angle", wrap_degrees(seesaw.swing.angle_deg)},
            {"speed", seesaw.swing.speed_deg_per_s}};
}

ScriptRecord projectile_record(const ReadingContext& context, const Projectile& shot) {
    return {{"id", shot.id},
            {"weapon", weapon_name_or_nil(context, shot.weapon)},
            {"by", text_or_nil(shot.owner)},
            {"x", shot.position.x},
            {"y", shot.position.y},
            {"vx", shot.velocity_px_per_s.x},
            {"vy", shot.velocity_px_per_s.y}};
}

ScriptRecord zone_record(const Zone& zone) {
    return area_record(zone.name, bounds_of(zone.outline));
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
        const std::string& name = find_component(context.characters, hit.body->entity)->name;
        record.insert(record.end(), {{"kind", "player"}, {"player", name}});
    } else if (hit.body != nullptr) {
        const char* kind = hit.body->kind == BodyKind::seesaw ? "seesaw" : "prop";
        record.insert(record.end(), {{"kind", kind}, {kind, hit.body->number}});
    } else if (const auto tile = breakable_tile_at(context.world, *hit.pixel)) {
        record.insert(record.end(), {{"kind", "tile"}, {"column", tile->cell.x}, {"row", tile->cell.y}});
    } else {
        record.emplace_back("kind", context.world.level().solid.at(*hit.pixel) ? "solid" : "terrain");
    }
    return record;
}

ScriptRecord harm_record(const Event& event, BodyId prop) {
    return {{"player", text_or_nil(event.player)},
            {"prop", id_or_nil(prop)},
            {"by", text_or_nil(event.by)},
            {"x", event.at.x},
            {"y", event.at.y},
            {"hit_points", event.type == EventType::hit ? event.amount : ScriptValue()}};
}

ScriptRecord visit_record(const Level& level, const ZoneVisit& visit) {
    return {{"zone", level.zones[visit.zone].name},
            {"player", text_or_nil(visit.player)},
            {"prop", id_or_nil(visit.prop)}};
}

}  // namespace rubble
