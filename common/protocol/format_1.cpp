#include "common/protocol/format_1.h"

#include "common/protocol/layout.h"
#include "common/world/limits.h"

namespace rubble::v1 {
namespace {

static_assert(static_cast<int>(fb::EditKind::MAX) == static_cast<int>(EditKind::restore));

Pose read_pose(const fb::Pose* pose) {
    return pose == nullptr ? Pose() : Pose{pose->x(), pose->y(), pose->angle()};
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

SeesawView read_seesaw(const fb::SeesawView& from) {
    return {read_pose(&from.pose()), from.speed(), {from.velocity_x(), from.velocity_y()}};
}

PropView read_prop(const fb::PropView& from) {
    return {.id = from.id(),
            .kind = static_cast<PropClass>(from.kind()),
            .definition = from.definition(),
            .size = {from.width(), from.height()},
            .pose = read_pose(from.pose()),
            .health = from.health()};
}

ProjectileView read_projectile(const fb::ProjectileView& from) {
    return {from.id(), from.weapon(), {from.x(), from.y()}, from.heading()};
}

}  // namespace

void read_entities(const fb::View& from, View& view) {
    view.characters = flat::read_list(from.characters(), max_characters, read_character);
    view.seesaws = flat::read_list(from.seesaws(), max_seesaws, read_seesaw);
    view.props = flat::read_list(from.props(), max_props, read_prop);
    view.projectiles = flat::read_list(from.projectiles(), max_projectiles, read_projectile);
}

std::vector<Edit> read_edits(const flatbuffers::Vector<const fb::Edit*>* edits) {
    constexpr std::size_t max_edits = 1 << 20;
    return flat::read_list(edits, max_edits, [](const fb::Edit& from) {
        if (from.kind() > fb::EditKind::MAX) throw InputError("an edit is of an unknown kind");
        return Edit{static_cast<EditKind>(from.kind()), {from.x(), from.y()}, from.radius(), from.layer()};
    });
}

}  // namespace rubble::v1

namespace rubble {

const Layout& Layout::v1() {
    using enum Predict;
    using enum Unit;
    // clang-format off
    static const Layout layout({
        {KindNumber::characters, "characters", 8, {
            {"x", px, linear}, {"y", px, linear}, {"fraction_x", subpixel, restless},
            {"fraction_y", subpixel, restless}, {"fall", subpixel_per_tick, restless}, {"aim", aim, restless},
            {"push", subpixel_per_tick}, {"grounded", flag}, {"frozen", flag}, {"riding", entity},
            {"anchor_x", subpixel}, {"anchor_y", subpixel}, {"move"}, {"weapon", weapon}, {"alive", flag},
            {"health"}, {"team"}, {"score"}, {"deaths"}}},
        {KindNumber::seesaws, "seesaws", 16, {
            {"x", subpixel, linear}, {"y", subpixel, linear}, {"angle", angle_step, linear},
            {"speed", angle_step_per_s, restless}, {"vx", subpixel_per_s}, {"vy", subpixel_per_s}}},
        {KindNumber::projectiles, "projectiles", 32, {
            {"x", subpixel, linear}, {"y", subpixel, linear}, {"heading", aim, restless}, {"weapon", weapon}}},
        {KindNumber::props, "props", 16, {
            {"x", subpixel, linear}, {"y", subpixel, linear}, {"angle", angle_step, linear}, {"class"},
            {"definition"}, {"width", px}, {"height", px}, {"health"}}},
    }, true);
    // clang-format on
    return layout;
}

}  // namespace rubble
