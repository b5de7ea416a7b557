#include <algorithm>
#include <array>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/sim/props/handling.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_spawn = 1'000;
/// Each hit is an event that every client is sent.
constexpr std::int64_t steps_per_hit = 400;
/// Box2D's work grows with the square of the number of bodies in one place.
constexpr int max_props_overlapped = 8;

/// A character or a prop. Both are null if it has gone, or is dead.
struct Actor {
    Character* character = nullptr;
    Prop* prop = nullptr;

    int* health() const {
        if (character != nullptr) return &character->health;
        return prop != nullptr && prop->kind == PropClass::enemy ? &prop->health : nullptr;
    }
};

Actor read_actor(const CharacterContext& context, const PropContext& props, ScriptCall& call) {
    call.spend(std::ssize(context.players) / 4);
    const Target target = read_target(call);
    Character* character = character_of(context, target);
    const auto* id = std::get_if<EntityId>(&target);
    return {character != nullptr && character->alive ? character : nullptr,
            id != nullptr ? find_prop(props.props, *id) : nullptr};
}

bool is_crowded(const Bodies& bodies, Vec2 centre, Pixel size, EntityId ignored = 0) {
    const Rect box = Rect{-size.x / 2, -size.y / 2, size.x, size.y}.moved(rounded(centre));
    int overlapped = 0;
    bodies.query(box, {BodyKind::prop}, [&](const Body& body) {
        if (body.id != ignored && overlap(bodies.obstacle(body.id).bounds, box)) ++overlapped;
    });
    return overlapped > max_props_overlapped;
}

std::optional<Pixel> read_size(ScriptCall& call) {
    if (call.skips()) return std::nullopt;
    return Pixel{round_to_int(call.number("width", 2, 1024)), round_to_int(call.number("height", 2, 1024))};
}

ScriptValue spawn_box(ScriptCall& call, const PropContext& context, PropClass kind) {
    const Vec2 centre = read_point(call);
    const Level& level = context.world.level();
    const Pixel size = read_size(call).value_or(
        Pixel{std::clamp(level.tile_width, 2, 1024), std::clamp(level.tile_height, 2, 1024)});

    call.spend(steps_per_spawn + std::ssize(context.props) + size.x * size.y / 16);
    if (is_crowded(context.bodies, centre, size)) return {};
    return id_or_nil(make_box_prop(context, kind, centre, size));
}

ScriptValue call_spawn(ScriptCall& call, const PropContext& context) {
    const std::string_view name = call.text("class");
    if (name == "crate" || name == "enemy")
        return spawn_box(call, context, name == "crate" ? PropClass::crate : PropClass::enemy);
    const std::vector<EntityKind>& kinds = context.world.level().kinds;
    if (kinds.empty()) throw InputError(R"(class must be "crate" or "enemy")");

    std::vector<std::string_view> names;
    names.reserve(kinds.size());
    for (const EntityKind& kind : kinds) names.emplace_back(kind.name);
    names.insert(names.end(), {"crate", "enemy"});
    call.spend(std::ssize(names));
    const std::size_t index = place_of_word("class", lower_case(name), names);
    if (index >= kinds.size()) throw InputError(R"(class must be "{}", in lower case)", names[index]);
    const Vec2 centre = read_point(call);
    const Pixel own_size = read_size(call).value_or(Pixel{});
    const Pixel size = own_size != Pixel{} ? own_size : rounded(kinds[index].size);
    const bool is_solid = kinds[index].body != KindBody::none;
    call.spend((is_solid ? steps_per_spawn + std::int64_t{size.x} * size.y / 16 : steps_per_handling) +
               std::ssize(context.props));
    if (is_solid && is_crowded(context.bodies, centre, size)) return {};
    return id_or_nil(make_entity(context, static_cast<std::uint32_t>(index), centre, own_size));
}

ScriptValue call_remove(ScriptCall& call, const PropContext& context, const AttributeContext& store,
                        const CharacterContext& people, const LaunchContext& shots) {
    const EntityId id = read_body_id(call);
    if (find_component(shots.projectiles, id) != nullptr) {
        call.spend(steps_per_handling + std::ssize(shots.projectiles) / 4);
        shots.projectiles.erase(component_position(shots.projectiles, id));
        return true;
    }
    if (Character* character = character_of(people, id)) {
        call.spend(steps_per_handling);
        remove_character(people, *character);
        store.attributes.erase(id);
        return true;
    }
    if (find_prop(context.props, id) == nullptr) return false;
    call.spend(200 + std::ssize(context.props));
    remove_prop(context, id);
    store.attributes.erase(id);
    return true;
}

ScriptValue move_entity(ScriptCall& call, const PropContext& context, Prop* prop, Vec2 centre) {
    call.spend(steps_per_handling + std::ssize(context.props) / 4);
    const Rect box = context.bodies.obstacle(prop->id).bounds;
    const bool is_solid = context.bodies.find(prop->id)->kind == BodyKind::prop;
    return !(is_solid && is_crowded(context.bodies, centre, {box.width, box.height}, prop->id)) &&
           move_prop(context, *prop, centre);
}

ScriptValue call_move(ScriptCall& call, const CharacterContext& context, const PropContext& props) {
    const auto [character, prop] = read_actor(context, props, call);
    const Vec2 centre = read_point(call);
    if (prop != nullptr) return move_entity(call, props, prop, centre);
    if (character == nullptr) return false;
    const Pixel wanted = rounded(centre);
    place(context, *character, wanted);
    pay_for_placing(call, context, character->state.centre - wanted);
    return true;
}

ScriptValue call_freeze(ScriptCall& call, const CharacterContext& context) {
    Character* character = read_character(context, call);
    const bool frozen = call.flag("frozen");
    if (character != nullptr) character->state.frozen = frozen;
    return character != nullptr;
}

ScriptValue call_push(ScriptCall& call, const CharacterContext& context, const PropContext& props) {
    const Actor actor = read_actor(context, props, call);
    const Vec2 velocity = read_velocity(call);
    if (actor.character != nullptr) knock(*actor.character, velocity);
    if (actor.prop != nullptr) add_velocity(*actor.prop->body, velocity);
    return actor.character != nullptr || actor.prop != nullptr;
}

ScriptValue call_hurt(ScriptCall& call, const CharacterContext& context, const PropContext& props,
                      const ReadingContext& scene) {
    const Actor actor = read_actor(context, props, call);
    const int hit_points = round_to_int(call.number("hit_points", 0, max_scripted_health));
    const Culprit by = read_culprit(scene, call, "by");
    if (actor.health() == nullptr) return false;
    call.spend(steps_per_hit);
    if (actor.character != nullptr) hurt(context, *actor.character, hit_points, by.player, {}, by.character);
    if (actor.prop != nullptr) hurt_prop(props, actor.prop->id, hit_points, by.player);
    return true;
}

ScriptValue call_set_health(ScriptCall& call, const CharacterContext& context, const PropContext& props) {
    int* health = read_actor(context, props, call).health();
    const int wanted = round_to_int(call.number("health", 1, max_scripted_health));
    if (health != nullptr) *health = wanted;
    return health != nullptr;
}

}  // namespace

std::span<const RulesFunction> actor_functions() {
    static constexpr std::array functions{rules_function<call_spawn>("spawn"),
                                          rules_function<call_remove>("remove"),
                                          rules_function<call_move>("move"),
                                          rules_function<call_freeze>("freeze"),
                                          rules_function<call_push>("push"),
                                          rules_function<call_hurt>("hurt"),
                                          rules_function<call_set_health>("set_health")};
    return functions;
}

}  // namespace rubble
