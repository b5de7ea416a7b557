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

Actor read_actor(Stage& stage, ScriptCall& call) {
    if (call.next_is_number()) return {.prop = find_prop(stage, read_body_id(call))};
    if (!call.next_is_text()) call.refuse_next("target", "a player's name or a prop's id");
    Character* character = read_character(stage, call);
    return {.character = character != nullptr && character->alive ? character : nullptr};
}

ScriptValue call_spawn(Stage& stage, ScriptCall& call) {
    const std::string_view kind = call.text("class");
    if (kind != "crate" && kind != "enemy") throw InputError(R"(class must be "crate" or "enemy")");
    const Vec2 centre = read_point(call);
    const Pixel size{round_to_int(call.number("width", 2, 1024)),
                     round_to_int(call.number("height", 2, 1024))};
    const Arena& arena = *stage.arena;
    call.spend(steps_per_spawn + std::ssize(arena.props) + size.x * size.y / 16);
    const Rect box = Rect{-size.x / 2, -size.y / 2, size.x, size.y}.moved(rounded(centre));
    const auto overlapped = std::count_if(arena.props.begin(), arena.props.end(), [&](const Prop& prop) {
        return overlap(obstacle_of(stage, prop).bounds, box);
    });
    if (overlapped > max_props_overlapped) return {};
    return id_or_nil(
        make_box_prop(stage, kind == "crate" ? PropClass::crate : PropClass::enemy, centre, size));
}

ScriptValue call_remove(Stage& stage, ScriptCall& call) {
    const BodyId id = read_body_id(call);
    if (find_prop(stage, id) == nullptr) return false;
    call.spend(200 + std::ssize(stage.arena->props));
    remove_prop(stage, id);
    return true;
}

ScriptValue call_move(Stage& stage, ScriptCall& call) {
    Character* character = read_character(stage, call);
    const Pixel wanted = rounded(read_point(call));
    if (character == nullptr || !character->alive) return false;
    place(stage, *character, wanted);
    // The search for a free place goes through every nearer one.
    const auto searched_px = static_cast<std::int64_t>(length(to_vec(character->state.centre - wanted)));
    call.spend(100 + std::ssize(stage.arena->obstacles) + searched_px * searched_px);
    return true;
}

ScriptValue call_freeze(Stage& stage, ScriptCall& call) {
    Character* character = read_character(stage, call);
    const bool frozen = call.flag("frozen");
    if (character != nullptr) character->state.frozen = frozen;
    return character != nullptr;
}

ScriptValue call_push(Stage& stage, ScriptCall& call) {
    const Actor actor = read_actor(stage, call);
    const Vec2 velocity = read_velocity(call);
    if (actor.character != nullptr) knock(*actor.character, velocity);
    if (actor.prop != nullptr) add_velocity(*actor.prop->body, velocity);
    return actor.character != nullptr || actor.prop != nullptr;
}

ScriptValue call_hurt(Stage& stage, ScriptCall& call) {
    const Actor actor = read_actor(stage, call);
    const int hit_points = round_to_int(call.number("hit_points", 0, max_scripted_health));
    const std::string by = read_credit(call, "by");
    if (actor.health() == nullptr) return false;
    call.spend(steps_per_hit);
    if (actor.character != nullptr) hurt(stage, *actor.character, hit_points, by);
    if (actor.prop != nullptr) hurt_prop(stage, actor.prop->id, hit_points, by);
    return true;
}

ScriptValue call_set_health(Stage& stage, ScriptCall& call) {
    int* health = read_actor(stage, call).health();
    const int wanted = round_to_int(call.number("health", 1, max_scripted_health));
    if (health != nullptr) *health = wanted;
    return health != nullptr;
}

}  // namespace

std::span<const RulesFunction> actor_functions() {
    static constexpr std::array<RulesFunction, 7> functions{{{"spawn", call_spawn},
                                                             {"remove", call_remove},
                                                             {"move", call_move},
                                                             {"freeze", call_freeze},
                                                             {"push", call_push},
                                                             {"hurt", call_hurt},
                                                             {"set_health", call_set_health}}};
    return functions;
}

}  // namespace rubble
