#include "common/core/polygon.h"
#include "common/world/setting_fields.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_shot = 200;
constexpr std::int64_t steps_per_explosion = 1'000;

std::int64_t steps_for_disc(std::int64_t radius_px) {
    return radius_px * radius_px / 16;
}

std::int64_t steps_for_going_off(const Weapon& weapon) {
    return steps_per_shot * weapon.fragments +
           steps_for_disc(weapon.carve_radius + weapon.fill_radius + weapon.shatter_radius);
}

template <typename Disc, void (*Apply)(const GroundContext&, const Disc&, const std::string&)>
ScriptValue call_with_disc(ScriptCall& call, const GroundContext& context, const ReadingContext& scene) {
    const Pixel centre = rounded(read_point(call));
    const int radius_px = round_to_int(call.number("radius", 0, max_radius_px));
    const std::string by = std::is_same_v<Disc, Carve> ? read_culprit(scene, call, "by").player : "";
    call.spend(50 + steps_for_disc(radius_px));
    return pay_for_edits(context.ground, call, [&] { Apply(context, {centre, radius_px}, by); }) > 0;
}

ScriptValue call_shatter(ScriptCall& call, const GroundContext& context) {
    Rect cells;
    cells.x = call.whole("column", -max_coordinate_px, max_coordinate_px);
    cells.y = call.whole("row", -max_coordinate_px, max_coordinate_px);
    cells.width = call.skips() ? 1 : call.whole("columns", 1, max_coordinate_px);
    cells.height = call.skips() ? 1 : call.whole("rows", 1, max_coordinate_px);
    for (const Layer& layer : context.ground.world.level().layers) {
        const Rect visited = layer.role == Role::breakable ? intersection(cells, layer.grid) : Rect{};
        call.spend(1 + (std::int64_t{visited.width} + 1) * visited.height);
    }
    return pay_for_edits(context.ground, call, [&] { shatter(context, {cells}); });
}

ScriptValue call_explode(ScriptCall& call, const ExplosionContext& context, const ReadingContext& scene) {
    Explosion explosion{.weapon = read_weapon_name(context.settings.weapons, call), .at = read_point(call)};
    const Culprit by = read_culprit(scene, call, "by");
    explosion.by = by.player;
    explosion.by_character = by.character;
    const Weapon& weapon = context.settings.weapons[explosion.weapon];

    const std::size_t bodies = scene.characters.size() + scene.props.size();
    call.spend(steps_per_explosion + steps_for_going_off(weapon) +
               static_cast<std::int64_t>(4 * bodies + scene.blocks / 4));
    pay_for_edits(context.ground.ground, call, [&] { explode(context, explosion); });
    return {};
}

/// Null if the table changes nothing. What it adds to the shot's work is paid for now.
std::shared_ptr<const Weapon> read_own_weapon(ScriptCall& call, const std::vector<Weapon>& weapons,
                                              WeaponIndex index) {
    if (call.skips()) return nullptr;
    auto weapon = std::make_shared<Weapon>(weapons[index]);
    call.fields("keys", [&](std::string_view key, ScriptCall& value) {
        call.spend(20);
        if (key == "fragment") {
            weapon->fragment = weapons[read_weapon_name(weapons, value)].name;
            return;
        }
        const Field<Weapon>& field = weapon_field(key);
        field.set(*weapon, field.is_flag() ? static_cast<double>(value.flag(key))
                                           : value.number(key, field.min, field.max));
    });
    if (*weapon == weapons[index]) return nullptr;
    call.spend(std::max<std::int64_t>(0, steps_for_going_off(*weapon) - steps_for_going_off(weapons[index])));
    return weapon;
}

ScriptValue call_shoot(ScriptCall& call, const LaunchContext& context, const ReadingContext& scene) {
    const WeaponIndex weapon = read_weapon_name(context.settings.weapons, call);
    const Shoot shot{read_point(call), read_velocity(call), weapon};
    const Culprit by = read_culprit(scene, call, "by");
    std::shared_ptr<const Weapon> own_weapon = read_own_weapon(call, context.settings.weapons, weapon);
    call.spend(steps_per_shot);
    const std::uint32_t id = context.ids.next_entity;
    launch(context, shot, by.player);
    if (context.ids.next_entity == id) return {};
    context.projectiles.back().trigger.character = by.character;
    context.projectiles.back().own_weapon = std::move(own_weapon);
    return id;
}

ScriptValue call_cast_ray(ScriptCall& call, const ReadingContext& context) {
    const Vec2 from = read_point(call, "x1", "y1");
    const Vec2 to = read_point(call, "x2", "y2");
    const EntityId ignored = read_culprit(context, call, "ignored").character;
    const Character* viewer = find_component(context.characters, ignored);
    const int lag = viewer == nullptr ? 0 : viewer->allowed_lag(context.settings);
    // In the past, a body may have been anywhere.
    const Rect area = lag != 0 ? everywhere : bounds_of(Polygon{from, to}).grown(2);
    std::int64_t parts = 0;
    context.bodies.query(area, shootable_kinds, [&](const Body& body) {
        parts += body.kind == BodyKind::character ? 1 : std::ssize(context.bodies.obstacle(body.id).parts);
    });
    call.spend(20 + parts + round_to_int(length(to - from)) / 2);
    const std::optional<RayHit> hit = cast_ray(
        {context.world.blocked(), context.bodies, context.characters, false, lag}, from, to, ignored);
    return hit ? ray_record(context, from, to, *hit) : ScriptValue();
}

}  // namespace

std::span<const RulesFunction> world_functions() {
    static constexpr std::array functions{rules_function<call_with_disc<Carve, carve>>("carve"),
                                          rules_function<call_with_disc<Fill, fill>>("fill"),
                                          rules_function<call_shatter>("shatter"),
                                          rules_function<call_explode>("explode"),
                                          rules_function<call_shoot>("shoot"),
                                          rules_function<call_cast_ray>("cast_ray")};
    return functions;
}

}  // namespace rubble
