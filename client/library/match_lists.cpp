#include "client/library/handle.h"
#include "client/scene/positions.h"
#include "common/world/state_json.h"

namespace rubble {
namespace {

std::vector<RubbleBody> bodies_of(const RubbleClient& client) {
    const Level& level = client.source->world().level();
    const View& view = client.source->view();
    std::vector<RubbleBody> bodies;
    for (std::uint32_t i = 0; i < view.seesaws.size(); ++i) {
        const Pose pose = view.seesaws[i].pose;
        bodies.push_back({level.seesaws.at(i).name.c_str(), i + 1, RUBBLE_SEESAW, c_point(pose.position()),
                          static_cast<float>(pose.degrees()), 0});
    }
    for (const PropView& prop : view.props) {
        bodies.push_back({prop.definition < 0 ? "" : level.props[prop.definition].name.c_str(), prop.id,
                          prop.kind == PropClass::enemy ? RUBBLE_ENEMY : RUBBLE_CRATE,
                          c_point(prop.pose.position()), static_cast<float>(prop.pose.degrees()),
                          prop.health});
    }
    return bodies;
}

RubbleCharacter c_character(const CharacterView& character) {
    return {.name = character.name.c_str(),
            .centre = c_point(position_of(character)),
            .aim_degrees = static_cast<float>(degrees_of(character.aim)),
            .slot = character.slot,
            .team = character.team,
            .score = character.score,
            .deaths = character.deaths,
            .alive = character.alive,
            .health = character.health,
            .grounded = character.state.grounded,
            .move = character.move,
            .weapon = character.weapon};
}

RubbleProjectile c_projectile(const ProjectileView& projectile) {
    return {projectile.id, projectile.weapon, c_point(position_of(projectile)),
            static_cast<float>(degrees_of(projectile.heading))};
}

RubbleWeapon c_weapon(const Weapon& weapon) {
    return {.name = weapon.name.c_str(),
            .selectable = weapon.selectable,
            .speed = static_cast<float>(weapon.speed),
            .gravity = static_cast<float>(weapon.gravity),
            .wind = static_cast<float>(weapon.wind),
            .reload_s = static_cast<float>(weapon.reload),
            .blast_radius = weapon.blast_radius};
}

RubbleEvent c_event(const Event& event) {
    // The names are string literals, so each ends in a zero.
    return {name_of(event.type).data(),
            event.player.c_str(),
            event.by.c_str(),
            event.text.c_str(),
            event.tick,
            event.at.x,
            event.at.y,
            event.amount};
}

RubbleValue c_value(const std::pair<const std::string, PublishedValue>& entry) {
    const char* const key = entry.first.c_str();
    if (const bool* truth = std::get_if<bool>(&entry.second))
        return {key, "", *truth ? 1.0 : 0.0, RUBBLE_BOOLEAN};
    if (const double* number = std::get_if<double>(&entry.second)) return {key, "", *number, RUBBLE_NUMBER};
    return {key, std::get<std::string>(entry.second).c_str(), 0, RUBBLE_TEXT};
}

/// Picks a list of the view for copy_list().
template <typename List>
auto view_member(List View::*member) {
    return [=](const RubbleClient& client) -> const List& { return client.source->view().*member; };
}

}  // namespace
}  // namespace rubble

using namespace rubble;

int32_t rubble_get_match(RubbleClient* client, RubbleMatch* out, size_t size) {
    return with_client(client, [&](const RubbleClient& self) {
        const Level& level = match_of(self).world().level();
        const Settings& settings = self.source->setup().settings;
        const RoundView& round = self.source->view().round;
        copy_out(RubbleMatch{.level_name = level.name.c_str(),
                             .winner = round.winner.c_str(),
                             .bounds = c_rect(level.bounds),
                             .parallax_origin = c_point(level.parallax_origin),
                             .character_size =
                                 c_point(to_vec({settings.character.width, settings.character.height})),
                             .background = c_color(level.background.value_or(Color{})),
                             .picture_count = static_cast<int32_t>(level.pictures.size()),
                             .full_health = settings.character.health,
                             .gravity = static_cast<float>(settings.physics.gravity),
                             .wind = static_cast<float>(round.wind),
                             .round = round.number,
                             .round_over = round.over,
                             .round_ends_at_tick = round.ends_at},
                 out, size);
        return 0;
    });
}

int32_t rubble_get_team_scores(RubbleClient* client, int32_t* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size},
        [](const RubbleClient& self) { return self.source->view().round.team_scores; }, std::identity());
}

int32_t rubble_get_characters(RubbleClient* client, RubbleCharacter* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::characters), c_character);
}

int32_t rubble_get_bodies(RubbleClient* client, RubbleBody* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, bodies_of, std::identity());
}

int32_t rubble_get_projectiles(RubbleClient* client, RubbleProjectile* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::projectiles), c_projectile);
}

int32_t rubble_get_weapons(RubbleClient* client, RubbleWeapon* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size},
        [](const RubbleClient& self) { return std::span(self.source->setup().settings.weapons); }, c_weapon);
}

int32_t rubble_get_events(RubbleClient* client, RubbleEvent* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, std::mem_fn(&RubbleClient::events), c_event);
}

int32_t rubble_get_values(RubbleClient* client, RubbleValue* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::values), c_value);
}

const char* rubble_state_json(RubbleClient* client) {
    return guarded<const char*>(nullptr, [&] {
        const Source& source = match_of(required(client, "the client"));
        client->json = state_text(
            {source.setup().settings, source.world(), source.view(), source.hash(), client->events});
        return client->json.c_str();
    });
}
