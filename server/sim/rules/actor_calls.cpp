#include "common/core/error.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

namespace rubble {
namespace {

constexpr int max_scripted_health = 1'000'000;
constexpr std::int64_t steps_per_spawn = 1'000;
/// Each hit is an event that every client is sent.
constexpr std::int64_t steps_per_hit = 400;
/// Box2D's work grows with the square of the number of bodies in one place.
constexpr int max_props_overlapped = 8;

/// A player by name or a prop by id. Both are null if it has gone, or is dead.
struct Actor {
    Character* character = nullptr;
    Prop* prop = nullptr;

    int* health() const {
        if (character != nullptr) return &character->health;
        return prop != nullptr && prop->kind == PropClass::enemy ? &prop->health : nullptr;
    }
};

Actor read_actor(const CharacterContext& context, const PropContext& props, ScriptCall& call) {
    if (call.next_is_number()) return {.prop = find_prop(props.props, read_body_id(call))};
    if (!call.next_is_text()) call.refuse_next("target", "a player's name or a prop's id");
    Character* character = read_character(context.characters, call);
    return {.character = character != nullptr && character->alive ? character : nullptr};
}

ScriptValue call_spawn(ScriptCall& call, const PropContext& context) {
    const std::string_view kind = call.text("class");
    if (kind != "crate" && kind != "enemy") throw InputError(R"(class must be "crate" or "enemy")");
    const Vec2 centre = read_point(call);
    const Pixel size{round_to_int(call.number("width", 2, 1024)),
                     round_to_int(call.number("height", 2, 1024))};

    call.spend(steps_per_spawn + std::ssize(context.props) + size.x * size.y / 16);
    const Rect box = Rect{-size.x / 2, -size.y / 2, size.x, size.y}.moved(rounded(centre));
    int overlapped = 0;
    context.bodies.query(box, loose_kinds, [&](const Body& body) {
        if (overlap(context.bodies.obstacle(body.number).bounds, box)) ++overlapped;
    });
    if (overlapped > max_props_overlapped) return {};
    return id_or_nil(
        make_box_prop(context, kind == "crate" ? PropClass::crate : PropClass::enemy, centre, size));
}

ScriptValue call_remove(ScriptCall& call, const PropContext& context, const AttributeContext& store) {
    const BodyId id = read_body_id(call);
    if (find_prop(context.props, id) == nullptr) return false;
    call.spend(200 + std::ssize(context.props));
    remove_prop(context, id);
    store.attributes.erase(id);
    return true;
}

ScriptValue call_move(ScriptCall& call, const CharacterContext& context) {
    Character* character = read_character(context.characters, call);
    const Pixel wanted = rounded(read_point(call));
    if (character == nullptr || !character->alive) return false;
    place(context, *character, wanted);
    // The search for a free place goes through every nearer one.
    const auto searched_px = static_cast<std::int64_t>(length(to_vec(character->state.centre - wanted)));
    call.spend(100 + std::ssize(context.bodies.obstacles()) + searched_px * searched_px);
    return true;
}

ScriptValue call_freeze(ScriptCall& call, const CharacterContext& context) {
    Character* character = read_character(context.characters, call);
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

ScriptValue call_hurt(ScriptCall& call, const CharacterContext& context, const PropContext& props) {
    const Actor actor = read_actor(context, props, call);
    const int hit_points = round_to_int(call.number("hit_points", 0, max_scripted_health));
    const std::string by = read_credit(call, "by");
    if (actor.health() == nullptr) return false;
    call.spend(steps_per_hit);
    if (actor.character != nullptr) hurt(context, *actor.character, hit_points, by);
    if (actor.prop != nullptr) hurt_prop(props, actor.prop->id, hit_points, by);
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
