#include "common/protocol/v1/entities.h"

#include "common/world/limits.h"

namespace rubble::v1 {
namespace {

fb::Pose write_pose(Pose pose) {
    return {pose.x, pose.y, pose.angle};
}

Pose read_pose(const fb::Pose* pose) {
    return pose == nullptr ? Pose() : Pose{pose->x(), pose->y(), pose->angle()};
}

auto write_character(flat::Builder& builder, const CharacterView& from) {
    const MoveState& state = from.state;
    return fb::CreateCharacterView(
        builder, from.slot, flat::write_text(builder, from.name), from.team, from.score, from.deaths,
        from.alive, from.health, state.centre.x, state.centre.y, static_cast<std::int16_t>(state.remainder.x),
        static_cast<std::int16_t>(state.remainder.y), state.velocity.x, state.velocity.y, state.grounded,
        state.frozen, state.support, state.anchor.x, state.anchor.y, from.move, from.aim, from.weapon);
}

CharacterView read_character(const fb::CharacterView& from) {
    return {.slot = from.slot(),
            .name = flat::read_text(from.name(), max_name_bytes),
            .team = from.team(),
            .score = from.score(),
            .deaths = from.deaths(),
            .alive = from.alive(),
            .health = from.health(),
            .state = {.centre = {from.x(), from.y()},
                      .remainder = {from.remainder_x(), from.remainder_y()},
                      .velocity = {from.velocity_x(), from.velocity_y()},
                      .grounded = from.grounded(),
                      .frozen = from.frozen(),
                      .support = from.support(),
                      .anchor = {from.anchor_x(), from.anchor_y()}},
            .move = from.move(),
            .aim = from.aim(),
            .weapon = from.weapon()};
}

fb::SeesawView write_seesaw(const SeesawView& from) {
    return {write_pose(from.pose), from.speed, from.velocity.x, from.velocity.y};
}

SeesawView read_seesaw(const fb::SeesawView& from) {
    return {read_pose(&from.pose()), from.speed(), {from.velocity_x(), from.velocity_y()}};
}

auto write_prop(flat::Builder& builder, const PropView& from) {
    const fb::Pose pose = write_pose(from.pose);
    return fb::CreatePropView(builder, from.id, static_cast<std::uint8_t>(from.kind), from.definition,
                              from.size.x, from.size.y, &pose, from.health);
}

PropView read_prop(const fb::PropView& from) {
    return {.id = from.id(),
            .kind = static_cast<PropClass>(from.kind()),
            .definition = from.definition(),
            .size = {from.width(), from.height()},
            .pose = read_pose(from.pose()),
            .health = from.health()};
}

fb::ProjectileView write_projectile(const ProjectileView& from) {
    return {from.id, from.position.x, from.position.y, from.heading, from.weapon};
}

ProjectileView read_projectile(const fb::ProjectileView& from) {
    return {from.id(), from.weapon(), {from.x(), from.y()}, from.heading()};
}

}  // namespace

EntityLists write_entities(flat::Builder& builder, const View& view) {
    return {
        flat::write_list(builder, view.characters,
                         [&](const auto& character) { return write_character(builder, character); }),
        flat::write_list(builder, view.seesaws, write_seesaw),
        flat::write_list(builder, view.props, [&](const auto& prop) { return write_prop(builder, prop); }),
        flat::write_list(builder, view.projectiles, write_projectile)};
}

void read_entities(const fb::View& from, View& view) {
    view.characters = flat::read_list(from.characters(), max_characters, read_character);
    view.seesaws = flat::read_list(from.seesaws(), max_seesaws, read_seesaw);
    view.props = flat::read_list(from.props(), max_props, read_prop);
    view.projectiles = flat::read_list(from.projectiles(), max_projectiles, read_projectile);
}

}  // namespace rubble::v1
