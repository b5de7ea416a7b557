#include "client/library/handle.h"
#include "client/paint/palette.h"
#include "client/scene/characters.h"
#include "client/scene/positions.h"
#include "common/core/polygon.h"
#include "common/world/entity_lookup.h"
#include "common/world/medium.h"
#include "common/world/obstacle.h"
#include "common/world/state_json.h"

namespace rubble {
namespace {

static_assert(RUBBLE_ROPE == static_cast<int>(JointKind::rope) &&
              RUBBLE_SLIDER == static_cast<int>(JointKind::slider));

RubbleBody placed_body(EntityId id, RubbleBodyKind kind, const char* class_name, Pose pose) {
    return {.name = "",
            .id = id,
            .kind = kind,
            .origin = c_point(pose.position()),
            .angle_degrees = static_cast<float>(pose.degrees()),
            .class_name = class_name,
            .carrier = -1};
}

RubbleRect c_bounds(const std::vector<Polygon>& parts) {
    Rect bounds;
    for (const Polygon& part : parts) bounds = enclosing(bounds, bounds_of(part));
    return c_rect(bounds);
}

RubbleBody c_prop(const PropView& prop, const World& world) {
    const RubbleBodyKind built_in = prop.kind == PropClass::enemy ? RUBBLE_ENEMY : RUBBLE_CRATE;
    RubbleBody body = placed_body(prop.id, prop.user_kind != 0 ? RUBBLE_ENTITY : built_in,
                                  class_of(prop, world.level()).c_str(), prop.pose);
    const auto shape = shape_of(prop, world);
    body.name = name_of(prop, world).c_str();
    body.health = prop.health;
    body.carrier = prop.carrier - 1;
    body.front = is_in_front(prop, world.level());
    body.animated = prop.user_kind != 0 && world.level().kinds[prop.user_kind - 1].sheet;
    body.bounds = shape != nullptr ? c_bounds(shape->parts) : c_bounds(plain_box_parts(prop.size));
    return body;
}

std::vector<RubbleBody> bodies_of(const RubbleClient& client) {
    const World& world = client.source->world();
    const View& view = client.source->view();
    std::vector<RubbleBody> bodies;
    for (std::uint32_t i = 0; i < view.seesaws.size(); ++i) {
        const SeesawDefinition& seesaw = world.level().seesaws.at(i);
        RubbleBody& body =
            bodies.emplace_back(placed_body(i + 1, RUBBLE_SEESAW, "seesaw", view.seesaws[i].pose));
        body.name = seesaw.name.c_str();
        body.bounds = c_bounds(seesaw.shape.parts);
    }
    for (const PropView& prop : view.props) bodies.push_back(c_prop(prop, world));
    for (const PieceView& placed : view.pieces) {
        const auto piece = world.piece(placed.id);
        if (!piece) continue;
        RubbleBody& body = bodies.emplace_back(placed_body(placed.id, RUBBLE_PIECE, "piece", placed.pose));
        body.bounds = c_rect(picture_area(*piece, world.level()).moved(Pixel{} - piece->origin));
        body.revision = static_cast<std::uint32_t>(piece->checksum());
    }
    return bodies;
}

RubbleCharacter c_character(const CharacterView& character, const Source& source) {
    const CharacterSettings settings = settings_of(character, source.setup().settings);
    const std::optional<Vec2> rope_end = rope_end_of(character);
    std::uint64_t weapons = 0;
    for (std::size_t weapon = 0; weapon < source.setup().settings.weapons.size(); ++weapon) {
        if (character.may_select(source.setup().settings.weapons, weapon))
            weapons |= std::uint64_t{1} << weapon;
    }
    return {.name = name_of(character, source.view()).c_str(),
            .centre = c_point(position_of(character)),
            .aim_degrees = static_cast<float>(degrees_of(character.aim)),
            .slot = character.name.empty() ? -1 : character.slot,
            .team = character.team,
            .score = character.score,
            .deaths = character.deaths,
            .alive = character.alive,
            .health = character.health,
            .grounded = character.state.grounded,
            .move = character.move,
            .weapon = character.weapon,
            .velocity = c_point(to_vec(character.velocity_px_per_s)),
            .size = c_point(to_vec({settings.width, settings.height})),
            .full_health = settings.health,
            .climbing = is_on_ladder(character, source.world().level()),
            .on_rope = rope_end.has_value(),
            .rope_end = c_point(rope_end.value_or(Vec2{})),
            .has_sprite = sheet_of(character, source.view(), source.world().level()) != nullptr,
            .weapons = weapons,
            .out_of_sight = character.out_of_sight,
            .player = character.name.c_str(),
            .id = character.id,
            .mount = character.state.mounted ? character.state.support : 0,
            .color = c_color(color_of(character, source.world().level()))};
}

std::vector<std::reference_wrapper<const CharacterView>> characters_of(const RubbleClient& client) {
    std::vector<std::reference_wrapper<const CharacterView>> characters;
    for_each_character(client.source->view(),
                       [&](const CharacterView& character) { characters.emplace_back(character); });
    return characters;
}

RubblePlayer c_player(const CharacterView& player) {
    return {player.name.c_str(), player.slot, player.team, player.score, player.deaths, player.id};
}

RubbleJoint c_joint(const JointView& joint, const Source& source) {
    const auto [a, b] = ends_of(joint);
    return {name_of(joint, source.world()).c_str(),
            joint.id,
            static_cast<int32_t>(joint.kind),
            c_point(a),
            c_point(b),
            static_cast<float>(joint.length_px)};
}

RubbleAddedZone c_added_zone(const ZoneView& view, const Source& source) {
    const Zone zone = zone_of(view);
    return {.id = view.id,
            .name = name_of(view, source.view()).c_str(),
            .corner = c_point(to_vec(view.corner) * (1.0F / subpixels_per_px)),
            .size = c_point(to_vec(view.size) * (1.0F / subpixels_per_px)),
            .climb = zone.climb,
            .gravity_scale = zone.gravity_scale,
            .drag = zone.drag,
            .buoyancy = zone.buoyancy,
            .drawn = zone.drawn};
}

RubbleZone c_zone(const Zone& zone) {
    return {.name = zone.name.c_str(),
            .outline = reinterpret_cast<const RubblePoint*>(zone.outline.data()),
            .outline_count = static_cast<int32_t>(zone.outline.size()),
            .climb = zone.climb,
            .gravity_scale = zone.gravity_scale,
            .drag = zone.drag,
            .buoyancy = zone.buoyancy,
            .drawn = zone.drawn};
}

RubbleProjectile c_projectile(const ProjectileView& projectile) {
    return {projectile.id, projectile.weapon, c_point(position_of(projectile)),
            static_cast<float>(degrees_of(projectile.heading))};
}

RubbleWeapon c_weapon(const Weapon& weapon, const Source& source) {
    return {.name = weapon.name.c_str(),
            .selectable = weapon.selectable,
            .speed = static_cast<float>(weapon.speed),
            .gravity = static_cast<float>(weapon.gravity),
            .wind = static_cast<float>(weapon.wind),
            .reload_s = static_cast<float>(weapon.reload),
            .blast_radius = weapon.blast_radius,
            .hitscan = weapon.hitscan,
            .has_sprite = sheet_of(weapon, SheetUse::weapon, source.world().level()) != nullptr,
            .has_shot_sprite = sheet_of(weapon, SheetUse::shot, source.world().level()) != nullptr};
}

RubbleValue c_value(const std::string& key, const PublishedValue& value) {
    RubbleValue out{.key = key.c_str(), .text = "", .player = "", .label = ""};
    if (const bool* truth = std::get_if<bool>(&value)) {
        out.kind = RUBBLE_BOOLEAN;
        out.number = *truth ? 1 : 0;
    } else if (const double* number = std::get_if<double>(&value)) {
        out.kind = RUBBLE_NUMBER;
        out.number = *number;
    } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        out.kind = RUBBLE_NUMBER;
        out.number = static_cast<double>(*integer);
    } else {
        out.kind = RUBBLE_TEXT;
        out.text = std::get<std::string>(value).c_str();
    }
    out.integer = integer_of(value).value_or(0);
    return out;
}

std::vector<RubbleValue> attributes_of(const RubbleClient& client) {
    const std::vector<DisplayItem>& display = client.source->world().level().display;
    std::vector<RubbleValue> values;
    for (const auto& [target, set] : client.source->view().attributes.sets()) {
        for (const auto& [key, attribute] : set->values) {
            RubbleValue& value = values.emplace_back(c_value(key, attribute.value));
            if (const EntityId* id = std::get_if<EntityId>(&target)) {
                value.body = *id;
                continue;
            }
            value.player = std::get<std::string>(target).c_str();
            const auto item = std::ranges::find(display, key, &DisplayItem::attribute);
            if (item == display.end()) continue;
            value.label = item->label.c_str();
            value.display_order = static_cast<int32_t>(item - display.begin()) + 1;
        }
    }
    return values;
}

/// Binds the match to a conversion that needs it, so that copy_list() can call it with an item alone.
template <typename Convert>
auto in_match(const RubbleClient* client, Convert convert) {
    return [=](const auto& item) { return convert(item, *client->source); };
}

/// Picks a list of the view for copy_list().
template <typename List>
auto view_member(List View::*member) {
    return [=](const RubbleClient& client) -> const List& { return client.source->view().*member; };
}

}  // namespace

RubbleEvent c_event(const Event& event) {
    // The names are string literals, so each ends in a zero.
    return {name_of(event.type).data(),
            event.player.c_str(),
            event.by.c_str(),
            event.text.c_str(),
            event.tick,
            event.at.x,
            event.at.y,
            event.amount,
            event.at2.value_or(event.at).x,
            event.at2.value_or(event.at).y,
            event.character};
}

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
                             .picture_count = static_cast<int32_t>(self.source->world().picture_count()),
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
    return copy_list(client, {out, capacity, size}, characters_of, in_match(client, c_character));
}

int32_t rubble_get_players(RubbleClient* client, RubblePlayer* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::characters), c_player);
}

int32_t rubble_get_bodies(RubbleClient* client, RubbleBody* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, bodies_of, std::identity());
}

int32_t rubble_get_joints(RubbleClient* client, RubbleJoint* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::joints), in_match(client, c_joint));
}

int32_t rubble_get_zones(RubbleClient* client, RubbleZone* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size},
        [](const RubbleClient& self) { return std::span(self.source->world().level().zones); }, c_zone);
}

int32_t rubble_get_added_zones(RubbleClient* client, RubbleAddedZone* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::zones),
                     in_match(client, c_added_zone));
}

int32_t rubble_get_projectiles(RubbleClient* client, RubbleProjectile* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::projectiles), c_projectile);
}

int32_t rubble_get_weapons(RubbleClient* client, RubbleWeapon* out, size_t capacity, size_t size) {
    return copy_list(
        client, {out, capacity, size},
        [](const RubbleClient& self) { return std::span(self.source->setup().settings.weapons); },
        in_match(client, c_weapon));
}

int32_t rubble_get_events(RubbleClient* client, RubbleEvent* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, std::mem_fn(&RubbleClient::events), c_event);
}

int32_t rubble_get_values(RubbleClient* client, RubbleValue* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, view_member(&View::values),
                     [](const auto& entry) { return c_value(entry.first, entry.second); });
}

int32_t rubble_get_attributes(RubbleClient* client, RubbleValue* out, size_t capacity, size_t size) {
    return copy_list(client, {out, capacity, size}, attributes_of, std::identity());
}

const char* rubble_state_json(RubbleClient* client) {
    return guarded<const char*>(nullptr, [&] {
        const Source& source = match_of(required(client, "the client"));
        const std::string viewer =
            client->presented ? client->presented->viewer() : std::string(source.player());
        client->json = state_text(
            {source.setup().settings, source.world(), source.view(), source.hash(), client->events, viewer});
        return client->json.c_str();
    });
}
