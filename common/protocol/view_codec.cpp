#include "common/protocol/view_codec.h"

#include "common/world/limits.h"

namespace rubble {
namespace {

/// ViewChecker has the exact limits. This one only keeps a hostile buffer from costing much to read.
constexpr std::size_t max_read_text_bytes = 1024;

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
            .name = flat::read_text(from.name(), max_read_text_bytes),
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

auto write_burst(flat::Builder& builder, const BurstView& from) {
    const auto blocks = flat::write_list(builder, from.blocks, [](const BlockView& block) {
        return fb::BlockView(block.x, block.y, block.angle, block.part);
    });
    return fb::CreateBurstView(builder, from.id, from.layer, from.tile_kind, from.born, blocks);
}

BurstView read_burst(const fb::BurstView& from) {
    return {from.id(), from.layer(), from.tile_kind(), from.born(),
            flat::read_list(from.blocks(), max_blocks_per_side * max_blocks_per_side,
                            [](const fb::BlockView& block) {
                                return BlockView{block.x(), block.y(), block.angle(), block.part()};
                            })};
}

flatbuffers::Offset<fb::RoundView> write_round(flat::Builder& builder, const RoundView& from) {
    if (from == RoundView()) return {};
    const auto winner = flat::write_text(builder, from.winner);
    const auto scores = flat::write_list(builder, from.team_scores, [](int score) { return score; });
    return fb::CreateRoundView(builder, from.number, from.over, from.ends_at, winner, from.wind, scores);
}

RoundView read_round(const fb::RoundView* from) {
    if (from == nullptr) return {};
    RoundView round{from->number(), from->over(), from->ends_at(),
                    flat::read_text(from->winner(), max_read_text_bytes), from->wind()};
    if (const auto* scores = from->team_scores()) round.team_scores.assign(scores->begin(), scores->end());
    return round;
}

auto write_published(flat::Builder& builder, const std::string& name, const PublishedValue& value) {
    const auto key = builder.CreateString(name);
    if (const auto* text = std::get_if<std::string>(&value)) {
        return fb::CreatePublishedValue(builder, key, fb::PublishedKind::Text, 0,
                                        flat::write_text(builder, *text));
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return fb::CreatePublishedValue(builder, key, fb::PublishedKind::Number, *number);
    }
    return fb::CreatePublishedValue(builder, key, fb::PublishedKind::Flag, std::get<bool>(value) ? 1 : 0);
}

std::pair<std::string, PublishedValue> read_published(const fb::PublishedValue& from) {
    PublishedValue value = from.number();
    if (from.kind() == fb::PublishedKind::Flag) value = from.number() != 0;
    if (from.kind() == fb::PublishedKind::Text) value = flat::read_text(from.text(), max_read_text_bytes);
    return {flat::read_text(from.key(), max_read_text_bytes), value};
}

}  // namespace

flatbuffers::Offset<fb::View> write_view(flat::Builder& builder, const View& view) {
    const auto round = write_round(builder, view.round);
    const auto characters = flat::write_list(
        builder, view.characters, [&](const auto& character) { return write_character(builder, character); });
    const auto seesaws = flat::write_list(builder, view.seesaws, write_seesaw);
    const auto props =
        flat::write_list(builder, view.props, [&](const auto& prop) { return write_prop(builder, prop); });
    const auto projectiles = flat::write_list(builder, view.projectiles, write_projectile);
    const auto bursts = flat::write_list(builder, view.bursts,
                                         [&](const auto& burst) { return write_burst(builder, burst); });
    const auto values = flat::write_list(builder, view.values, [&](const auto& entry) {
        return write_published(builder, entry.first, entry.second);
    });
    return fb::CreateView(builder, view.tick, view.edit_count, round, characters, seesaws, props, projectiles,
                          bursts, values);
}

View read_unchecked_view(const fb::View& view) {
    const auto values = flat::read_list(view.values(), max_published_values, read_published);
    return {.tick = view.tick(),
            .edit_count = view.edit_count(),
            .round = read_round(view.round()),
            .characters = flat::read_list(view.characters(), max_characters, read_character),
            .seesaws = flat::read_list(view.seesaws(), max_seesaws, read_seesaw),
            .props = flat::read_list(view.props(), max_props, read_prop),
            .projectiles = flat::read_list(view.projectiles(), max_projectiles, read_projectile),
            .bursts = flat::read_list(view.bursts(), max_debris_blocks, read_burst),
            .values = {values.begin(), values.end()}};
}

View read_view(const fb::View& view, const ViewChecker& checker) {
    View result = read_unchecked_view(view);
    checker.check(result);
    return result;
}

}  // namespace rubble
