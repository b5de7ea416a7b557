#include "common/world/fields/kinds.h"

#include <array>

#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr FieldRange either_way(std::int32_t most) {
    return {-most, most};
}

/// Bodies are seen for a tick beyond the edge at which they leave the world.
constexpr FieldRange place_px = either_way(2 * max_coordinate_px);
constexpr FieldRange place_subpixels = either_way(place_px.most * subpixels_per_px);
constexpr FieldRange half_turn = either_way(180 * angle_steps_per_degree);
constexpr FieldRange size_px{0, max_coordinate_px};
constexpr FieldRange push_subpixels = either_way(max_speed_px_per_s * subpixels_per_px / 10);
constexpr FieldRange tuned_subpixels = either_way(max_speed_subpixels);
constexpr FieldRange rope_subpixels{0, max_rope_px* subpixels_per_px};

/// A later version may add to the choices. A reader treats one that it does not know as the first.
constexpr FieldRange open_choice{0, UINT8_MAX};

template <typename Character>
bool is_on_a_rope(const Character& character) {
    return character.state.rope.length != 0;
}

template <typename Character>
bool is_mounted(const Character& character) {
    return character.state.mounted;
}

template <typename Character>
bool is_out_of_sight(const Character& character) {
    return character.out_of_sight;
}

bool is_an_enemy(const PropView& prop) {
    return prop.kind == PropClass::enemy;
}

using enum Predict;
using field_use::blended, field_use::internal, field_use::shown;

// A row hashes, replicates, records, checks, compares, interpolates and prints its field. Add rows at the end
// of a table, and let 0 mean what was so before. The columns are the name, member, unit, prediction, uses
// and range.
// clang-format off
template <typename Character>
constexpr auto character_fields = std::to_array<ViewField<Character>>({
    {"x", RUBBLE_MEMBER(state.centre.x), Unit::px, linear, shown | blended, place_px},
    {"y", RUBBLE_MEMBER(state.centre.y), Unit::px, linear, shown | blended, place_px},
    {"grounded", RUBBLE_MEMBER(state.grounded), Unit::flag},
    {"health", RUBBLE_MEMBER(health)},
    {"alive", RUBBLE_MEMBER(alive), Unit::flag},
    {"team", RUBBLE_MEMBER(team), Unit::count, hold, shown, {0, max_teams}},
    {"score", RUBBLE_MEMBER(score)},
    {"deaths", RUBBLE_MEMBER(deaths)},
    {"weapon", RUBBLE_MEMBER(weapon), Unit::weapon},
    {"aim", RUBBLE_MEMBER(aim), Unit::aim, restless, field_use::rules | blended},
    {"move", RUBBLE_MEMBER(move), Unit::count, hold, internal, either_way(1)},
    // It is seldom 0, and the plain encoding leaves out only the zeros at the end of a row.
    {"id", RUBBLE_MEMBER(id), Unit::entity, rare, internal},
    {"frozen", RUBBLE_MEMBER(state.frozen), Unit::flag, hold, field_use::rules},
    {"riding", RUBBLE_MEMBER(state.support), Unit::entity, hold, field_use::rules},
    {"anchor_x", RUBBLE_MEMBER(state.anchor.x), Unit::subpixel, hold, internal, place_subpixels},
    {"anchor_y", RUBBLE_MEMBER(state.anchor.y), Unit::subpixel, hold, internal, place_subpixels},
    {"fraction_x", RUBBLE_MEMBER(state.remainder.x), Unit::subpixel, restless, internal, either_way(255)},
    {"fraction_y", RUBBLE_MEMBER(state.remainder.y), Unit::subpixel, restless, internal, either_way(255)},
    {"push", RUBBLE_MEMBER(state.velocity.x), Unit::subpixel_per_tick, hold, internal, push_subpixels},
    {"fall", RUBBLE_MEMBER(state.velocity.y), Unit::subpixel_per_tick, restless, internal, push_subpixels},
    {"rope_x", RUBBLE_MEMBER(state.rope.point.x), Unit::px, rare, shown, place_px, is_on_a_rope},
    {"rope_y", RUBBLE_MEMBER(state.rope.point.y), Unit::px, rare, shown, place_px, is_on_a_rope},
    {"rope_length", RUBBLE_MEMBER(state.rope.length), Unit::subpixel, rare, shown, rope_subpixels, is_on_a_rope},
    {"rope_holds_ground", RUBBLE_MEMBER(state.rope.holds_ground), Unit::flag, rare, internal},
    {"extra_width", RUBBLE_MEMBER(state.tuning.width), Unit::px, rare, internal, either_way(256)},
    {"extra_height", RUBBLE_MEMBER(state.tuning.height), Unit::px, rare, internal, either_way(256)},
    {"extra_step", RUBBLE_MEMBER(state.tuning.max_step), Unit::px, rare, internal, either_way(64)},
    {"extra_walk", RUBBLE_MEMBER(state.tuning.walk), Unit::subpixel_per_tick, rare, internal, tuned_subpixels},
    {"extra_jump", RUBBLE_MEMBER(state.tuning.jump), Unit::subpixel_per_tick, rare, internal, tuned_subpixels},
    {"extra_gravity", RUBBLE_MEMBER(state.tuning.gravity), Unit::count, rare, internal, tuned_subpixels},
    {"weapons_low", RUBBLE_MEMBER(weapon_exceptions[0]), Unit::count, rare, internal},
    {"weapons_high", RUBBLE_MEMBER(weapon_exceptions[1]), Unit::count, rare, internal},
    {"extra_health", RUBBLE_MEMBER(extra_health), Unit::count, rare, internal, either_way(1'000'000)},
    {"vx", RUBBLE_MEMBER(velocity_px_per_s.x), Unit::px_per_s},
    {"vy", RUBBLE_MEMBER(velocity_px_per_s.y), Unit::px_per_s, linear},
    {"may_fire_at", RUBBLE_MEMBER(may_fire_at), Unit::count, hold, internal},
    {"may_carve_at", RUBBLE_MEMBER(may_carve_at), Unit::count, hold, internal},
    {"out_of_sight", RUBBLE_MEMBER(out_of_sight), Unit::flag, rare, field_use::json, {0, 1}, is_out_of_sight},
    {"rope_body", RUBBLE_MEMBER(state.rope.body), Unit::entity, rare, internal},
    {"rope_anchor_x", RUBBLE_MEMBER(state.rope.anchor.x), Unit::subpixel, rare, internal, either_way(max_rope_anchor)},
    {"rope_anchor_y", RUBBLE_MEMBER(state.rope.anchor.y), Unit::subpixel, rare, internal, either_way(max_rope_anchor)},
    {"bodiless", RUBBLE_MEMBER(is_bodiless), Unit::flag, rare, internal},
    {"mounted", RUBBLE_MEMBER(state.mounted), Unit::flag, rare, shown, {0, 1}, is_mounted},
});

constexpr auto seesaw_fields = std::to_array<ViewField<SeesawView>>({
    {"x", RUBBLE_MEMBER(pose.x), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"y", RUBBLE_MEMBER(pose.y), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"angle", RUBBLE_MEMBER(pose.angle), Unit::angle_step, linear, shown | blended, half_turn},
    {"speed", RUBBLE_MEMBER(speed), Unit::angle_step_per_s, restless},
    {"vx", RUBBLE_MEMBER(velocity.x), Unit::subpixel_per_s, hold, internal},
    {"vy", RUBBLE_MEMBER(velocity.y), Unit::subpixel_per_s, hold, internal},
});

constexpr auto prop_fields = std::to_array<ViewField<PropView>>({
    {"x", RUBBLE_MEMBER(pose.x), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"y", RUBBLE_MEMBER(pose.y), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"angle", RUBBLE_MEMBER(pose.angle), Unit::angle_step, linear, shown | blended, half_turn},
    {"class", RUBBLE_MEMBER(kind), Unit::count, hold, internal, open_choice},
    {"definition", RUBBLE_MEMBER(definition), Unit::count, hold, internal, {-1, INT32_MAX}},
    {"width", RUBBLE_MEMBER(size.x), Unit::px, hold, internal, size_px},
    {"height", RUBBLE_MEMBER(size.y), Unit::px, hold, internal, size_px},
    {"health", RUBBLE_MEMBER(health), Unit::count, hold, shown, {}, is_an_enemy},
    {"user_kind", RUBBLE_MEMBER(user_kind), Unit::count, hold, internal, {0, INT32_MAX}},
    {"carrier", RUBBLE_MEMBER(carrier), Unit::count, hold, internal, {0, max_characters}},
    {"attached_to", RUBBLE_MEMBER(attached_to), Unit::entity, hold, field_use::rules},
});

constexpr auto projectile_fields = std::to_array<ViewField<ProjectileView>>({
    {"weapon", RUBBLE_MEMBER(weapon), Unit::weapon},
    {"x", RUBBLE_MEMBER(position.x), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"y", RUBBLE_MEMBER(position.y), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"heading", RUBBLE_MEMBER(heading), Unit::aim, restless, blended},
    {"shooter", RUBBLE_MEMBER(shooter), Unit::count, hold, internal, {0, max_characters}},
    {"fired_at", RUBBLE_MEMBER(fired_at), Unit::count, hold, internal},
});

constexpr auto piece_fields = std::to_array<ViewField<PieceView>>({
    {"frame_x", RUBBLE_MEMBER(pose.x), Unit::subpixel, linear, blended, place_subpixels},
    {"frame_y", RUBBLE_MEMBER(pose.y), Unit::subpixel, linear, blended, place_subpixels},
    {"angle", RUBBLE_MEMBER(pose.angle), Unit::angle_step, linear, shown | blended, half_turn},
});

constexpr auto joint_fields = std::to_array<ViewField<JointView>>({
    {"type", RUBBLE_MEMBER(kind), Unit::count, hold, internal, open_choice},
    {"definition", RUBBLE_MEMBER(definition), Unit::count, hold, internal, {-1, INT32_MAX}},
    {"x1", RUBBLE_MEMBER(a.x), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"y1", RUBBLE_MEMBER(a.y), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"x2", RUBBLE_MEMBER(b.x), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"y2", RUBBLE_MEMBER(b.y), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"length", RUBBLE_MEMBER(length_px), Unit::px, hold, internal, {0, 4 * max_coordinate_px}},
});

constexpr auto zone_fields = std::to_array<ViewField<ZoneView>>({
    {"x", RUBBLE_MEMBER(corner.x), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"y", RUBBLE_MEMBER(corner.y), Unit::subpixel, linear, shown | blended, place_subpixels},
    {"width", RUBBLE_MEMBER(size.x), Unit::subpixel, linear, shown | blended, {0, place_subpixels.most}},
    {"height", RUBBLE_MEMBER(size.y), Unit::subpixel, linear, shown | blended, {0, place_subpixels.most}},
    {"gravity_scale", RUBBLE_MEMBER(gravity_scale), Unit::subpixel, hold, shown, either_way(10 * subpixels_per_px)},
    {"drag", RUBBLE_MEMBER(drag), Unit::subpixel, hold, shown, {0, 60 * subpixels_per_px}},
    {"buoyancy", RUBBLE_MEMBER(buoyancy), Unit::subpixel, hold, shown, {0, 10 * subpixels_per_px}},
    {"climb", RUBBLE_MEMBER(climb), Unit::flag},
    {"draw", RUBBLE_MEMBER(drawn), Unit::flag},
});
// clang-format on

/// A character's fields, less those that are its player's and the id that numbers the row.
constexpr auto npc_fields = [] {
    constexpr auto left_out =
        std::to_array<std::string_view>({"score", "deaths", "out_of_sight", "id", "bodiless"});
    std::array<ViewField<NpcView>, character_fields<NpcView>.size() - left_out.size()> fields{};
    std::ranges::copy_if(character_fields<NpcView>, fields.begin(), [&](const ViewField<NpcView>& field) {
        return std::ranges::find(left_out, field.name) == left_out.end();
    });
    return fields;
}();

}  // namespace

template <>
const Kind<CharacterView>& kind_of() {
    static constexpr Kind<CharacterView> kind{
        KindNumber::characters,         "characters", "character", &View::characters, max_characters, 8,
        character_fields<CharacterView>};
    return kind;
}

template <>
const Kind<SeesawView>& kind_of() {
    static constexpr Kind<SeesawView> kind{KindNumber::seesaws, "seesaws", "seesaw",     &View::seesaws,
                                           max_seesaws,         16,        seesaw_fields};
    return kind;
}

template <>
const Kind<PropView>& kind_of() {
    static constexpr Kind<PropView> kind{KindNumber::props, "props", "prop",     &View::props,
                                         max_props,         16,      prop_fields};
    return kind;
}

template <>
const Kind<ProjectileView>& kind_of() {
    static constexpr Kind<ProjectileView> kind{KindNumber::projectiles, "projectiles",   "projectile",
                                               &View::projectiles,      max_projectiles, 32,
                                               projectile_fields};
    return kind;
}

template <>
const Kind<PieceView>& kind_of() {
    static constexpr Kind<PieceView> kind{KindNumber::pieces, "pieces", "piece",     &View::pieces,
                                          max_pieces,         16,       piece_fields};
    return kind;
}

template <>
const Kind<JointView>& kind_of() {
    static constexpr Kind<JointView> kind{KindNumber::joints, "joints", "joint",     &View::joints,
                                          max_joints,         16,       joint_fields};
    return kind;
}

template <>
const Kind<NpcView>& kind_of() {
    static constexpr Kind<NpcView> kind{KindNumber::npcs,          "npcs", "character", &View::npcs,
                                        max_npcs + max_characters, 8,      npc_fields};
    return kind;
}

template <>
const Kind<ZoneView>& kind_of() {
    static constexpr Kind<ZoneView> kind{KindNumber::zones, "zones", "zone",     &View::zones,
                                         max_added_zones,   16,      zone_fields};
    return kind;
}

}  // namespace rubble
