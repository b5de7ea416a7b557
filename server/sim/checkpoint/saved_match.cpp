#include "server/sim/checkpoint/saved_match.h"

#include <algorithm>
#include <limits>

#include "common/world/build.h"
#include "common/world/entity_lookup.h"
#include "common/world/setting_fields.h"
#include "server/sim/checkpoint/checkpoint.h"
#include "server/sim/checkpoint/restore.h"
#include "server/sim/match_state.h"

namespace rubble {
namespace {

bool is_a_characters_setting(std::string_view key) {
    return key.starts_with("character.");
}

void name_what_is_numbered(const MatchSetup& setup, SavedMatch& saved) {
    for (const Weapon& weapon : setup.settings.weapons) saved.weapon_names.push_back(weapon.name);
    for (const EntityKind& kind : setup.level->kinds) saved.kind_names.push_back(kind.name);
    for (const Material& material : setup.level->materials) saved.material_names.push_back(material.name);
}

std::map<std::string, double> tuned_settings(const CharacterSettings& own, const Settings& settings) {
    std::map<std::string, double> tuned;
    if (own == settings.character) return tuned;
    Settings changed{};
    changed.character = own;
    for (const Field<Settings>& field : setting_fields()) {
        if (is_a_characters_setting(field.key) && field.get(changed) != field.get(settings))
            tuned.emplace(field.key, field.get(changed));
    }
    return tuned;
}

SavedProjectile save_projectile(const Projectile& shot, const Settings& settings) {
    SavedProjectile saved{shot.owner, shot.velocity_px_per_s, shot.age, shot.drilled_px,
                          shot.trigger.character};
    if (!shot.own_weapon) return saved;
    const Weapon& usual = settings.weapons[shot.weapon];
    if (shot.own_weapon->fragment != usual.fragment) saved.own_fragment = shot.own_weapon->fragment;
    for (const Field<Weapon>& field : weapon_fields()) {
        if (field.get(*shot.own_weapon) != field.get(usual))
            saved.own_keys.emplace(field.key, field.get(*shot.own_weapon));
    }
    return saved;
}

SavedCharacter save_character(const Character& character, const Settings& settings) {
    return {.tuned = tuned_settings(character.settings, settings),
            .gravity_scale = character.gravity_scale,
            .respawns_at = character.respawns_at,
            .input = character.input,
            .destination = character.destination};
}

SavedBody motion_of(const b2Body& body) {
    return {to_px(body.GetLinearVelocity()), static_cast<float>(to_degrees(body.GetAngularVelocity())),
            !body.IsAwake()};
}

SavedBody save_prop(const Prop& prop) {
    SavedBody saved = motion_of(*prop.body);
    if (prop.body->GetType() == b2_kinematicBody)
        saved = {prop.velocity_px_per_s, static_cast<float>(prop.spin_deg_per_s)};
    saved.holder = prop.holder;
    saved.offset = prop.offset;
    return saved;
}

Vec2 px_of(Pixel subpixels) {
    return to_vec(subpixels) * (1.0F / subpixels_per_px);
}

/// The view has what the rules tuned only as whole steps of movement, which this turns back into settings.
SavedCharacter guess_character(const CharacterView& seen, const Settings& settings) {
    const Tuning& tuning = seen.state.tuning;
    constexpr double px_per_s = double{ticks_per_second} / subpixels_per_px;
    CharacterSettings own = settings.character;
    own.width += tuning.width;
    own.height += tuning.height;
    own.max_step += tuning.max_step;
    own.walk_speed += tuning.walk * px_per_s;
    own.jump_speed += tuning.jump * px_per_s;
    own.health += seen.extra_health;
    const double pull = settings.physics.gravity * tick_seconds / px_per_s;
    const double scale = tuning.gravity != 0 && pull != 0 ? build_of(settings, tuning).gravity / pull : 1;
    return {.own_character = seen.id,
            .tuned = tuned_settings(own, settings),
            .gravity_scale = std::clamp(scale, -100.0, 100.0)};
}

/// The distance along its path at which a seesaw is nearest to where it was seen, going the same way.
double travelled_by(const SeesawDefinition& definition, const SeesawView& seen) {
    constexpr int longest_trip_ticks = 3'600 * ticks_per_second;
    const PivotPath path(definition);
    std::pair<float, double> best{std::numeric_limits<float>::max(), 0};
    double travelled = 0;
    for (int tick = 0; tick < longest_trip_ticks; ++tick) {
        const double next = path.advance(travelled);
        const Vec2 stride = path.point_at(next) - path.point_at(travelled);
        const float error = length(path.point_at(next) - seen.pose.position()) +
                            length(stride - px_of(seen.velocity) * step_seconds);
        best = std::min(best, {error, next});
        if (next <= std::exchange(travelled, next)) break;
    }
    return best.second;
}

SavedBody guess_prop(const PropView& prop, const SavedMatch& saved, std::span<const Obstacle> obstacles) {
    SavedBody guess;
    for_each_character(saved.view, [&](const CharacterView& character) {
        if (character.name.empty() ? prop.attached_to != character.id : prop.carrier != character.slot + 1)
            return;
        guess.holder = character.id;
        guess.offset = prop.pose.position() - to_vec(character.state.centre);
    });
    const Obstacle* solid = find_component(obstacles, prop.attached_to);
    const PropView* other = find_component(saved.view.props, prop.attached_to);
    if (solid == nullptr && other == nullptr) return guess;
    guess.holder = prop.attached_to;
    guess.offset = (solid != nullptr ? solid->frame : other->pose.frame()).to_local(prop.pose.position());
    return guess;
}

SavedJoint level_joint(const JointDefinition& definition, const Level& level, const View& view) {
    const auto body_at = [&](const JointEnd& end) -> std::pair<EntityId, double> {
        if (end.holder == JointHolder::seesaw) return {end.index + 1, level.seesaws[end.index].angle_deg};
        const auto prop = std::ranges::find(view.props, static_cast<int>(end.index), &PropView::definition);
        if (end.holder != JointHolder::prop || prop == view.props.end()) return {};
        return {prop->id, level.props[end.index].angle_deg};
    };
    const auto [a, angle_a] = body_at(definition.a);
    const auto [b, angle_b] = body_at(definition.b);
    return {a, b, {definition, angle_a, angle_b}};
}

/// A view does not say what the rules joined, nor with what limits or motor, so this takes the bodies at the
/// ends.
SavedJoint guess_joint(const JointView& joint, const World& world, std::span<const Obstacle> obstacles) {
    const auto body_near = [&](Pixel end, EntityId except) -> EntityId {
        const Rect around = Rect{0, 0, 1, 1}.moved(pixel_at(px_of(end))).grown(2);
        const auto found = std::find_if(obstacles.rbegin(), obstacles.rend(), [&](const Obstacle& body) {
            return body.id != except && body.overlaps(around);
        });
        return found != obstacles.rend() ? found->id : 0;
    };
    SavedJoint guess{body_near(joint.a, 0)};
    guess.body_b = body_near(joint.b, guess.body_a);
    JointDefinition& definition = guess.origin.definition;
    definition.length_px = static_cast<float>(joint.length_px);
    if (const std::optional<Pixel> ground = ground_near(world, px_of(joint.b)); ground && guess.body_b == 0)
        definition.b = {.holder = JointHolder::ground, .ground_pixel = *ground};
    return guess;
}

SavedProjectile guess_projectile(const ProjectileView& shot, const Settings& settings, const View& view) {
    const auto speed = static_cast<float>(settings.weapons[shot.weapon].speed);
    SavedProjectile guess{.velocity_px_per_s =
                              Rotation::of_degrees(degrees_of(shot.heading)).apply({speed, 0})};
    for (const CharacterView& character : view.characters) {
        if (shot.shooter != character.slot + 1) continue;
        guess.owner = character.name;
        guess.shooter = character.id;
    }
    if (shot.shooter != 0 && shot.fired_at <= view.tick) guess.age = view.tick - shot.fired_at;
    return guess;
}

}  // namespace

CharacterSettings settings_of(const SavedCharacter& character, const Settings& settings) {
    Settings own{};
    own.character = settings.character;
    for (const Field<Settings>& field : setting_fields()) {
        if (character.tuned.empty() || !is_a_characters_setting(field.key)) continue;
        const auto tuned = character.tuned.find(std::string(field.key));
        if (tuned != character.tuned.end()) field.set(own, std::clamp(tuned->second, field.min, field.max));
    }
    return own.character;
}

SavedMatch save_match(MatchState& match, const View& view) {
    const RoundState& now = *match.round_state;
    SavedMatch saved{.view = view,
                     .random = match.random.state(),
                     .ids = match.ids,
                     .next_spawn = match.next_spawn,
                     .blocks_lost = match.blocks_lost,
                     .removed_attributes = match.attributes.removed()};
    name_what_is_numbered(match.setup, saved);
    for (const Player& player : match.players) {
        const Character* character = find_component(match.characters, player.character);
        SavedCharacter& row = saved.characters.emplace_back(
            character != nullptr ? save_character(*character, match.setup.settings) : SavedCharacter{});
        row.account = player.account;
        row.own_character = player.own_character;
        row.input = player.input;
        row.is_bot = player.is_bot;
    }
    for (const Character& character : match.characters) {
        if (!character.is_controlled()) saved.npcs.push_back(save_character(character, match.setup.settings));
    }
    for (const Seesaw& seesaw : now.seesaws)
        saved.seesaws.emplace_back(motion_of(*seesaw.body)).travelled_px = seesaw.travelled_px;
    for (const Prop& prop : now.props) saved.props.push_back(save_prop(prop));
    for (const PieceBody& piece : now.pieces.bodies)
        saved.pieces.emplace_back(motion_of(*piece.body)).freed_by = piece.freed_by;
    for (const Joint& joint : now.joints.list)
        saved.joints.push_back({joint.body_a, joint.body_b, joint.origin});
    for (const Projectile& shot : now.projectiles)
        saved.projectiles.push_back(save_projectile(shot, match.setup.settings));

    if (now.stress) saved.stress = now.stress->save();
    SavedRules rules = match.rules ? match.rules->save() : SavedRules{match.rules_state};
    saved.rules_state = std::move(rules.lasting);
    saved.rules_variables = std::move(rules.exact);
    if (!match.rules || !saved.rules_variables.empty()) saved.caches = save_caches(match);
    return saved;
}

SavedMatch save_match_as_seen(const MatchSetup& setup, const World& world, const View& view) {
    SavedMatch saved{.view = view, .random = Hasher().add(setup.seed, view.tick).value()};
    name_what_is_numbered(setup, saved);

    // Older views have no ids for characters, and number projectiles apart.
    Ids& ids = saved.ids;
    ids.next_entity = static_cast<EntityId>(view.seesaws.size() + 1);
    const auto pass = [](std::uint32_t& next, const auto& list) {
        for (const auto& one : list) next = std::max(next, one.id + 1);
    };
    pass(ids.next_entity, view.characters);
    pass(ids.next_entity, view.npcs);
    pass(ids.next_entity, view.props);
    pass(ids.next_entity, view.pieces);
    pass(ids.next_entity, view.joints);
    pass(ids.next_entity, view.zones);
    pass(ids.next_entity, view.projectiles);
    pass(ids.next_burst, view.bursts);
    for (ProjectileView& shot : saved.view.projectiles) shot.id = ids.create();

    for (CharacterView& character : saved.view.characters) {
        if (character.id == 0 && !character.is_bodiless) character.id = ids.create();
        SavedCharacter& guess = saved.characters.emplace_back(guess_character(character, setup.settings));
        if (!setup.settings.match.spawn_players) guess.own_character = 0;
    }
    for (const NpcView& npc : view.npcs) saved.npcs.push_back(guess_character(npc, setup.settings));
    const std::vector<Obstacle> obstacles = obstacles_in(view, world);
    const Level& level = *setup.level;
    for (std::size_t i = 0; i < view.seesaws.size(); ++i) {
        saved.seesaws.push_back(
            {.spin_deg_per_s = static_cast<float>(view.seesaws[i].speed) / angle_steps_per_degree,
             .travelled_px = travelled_by(level.seesaws[i], view.seesaws[i])});
    }
    for (const PropView& prop : view.props) saved.props.push_back(guess_prop(prop, saved, obstacles));
    saved.pieces.resize(view.pieces.size());
    for (const JointView& joint : view.joints) {
        saved.joints.push_back(joint.definition >= 0
                                   ? level_joint(level.joints[joint.definition], level, view)
                                   : guess_joint(joint, world, obstacles));
    }
    for (const ProjectileView& shot : view.projectiles)
        saved.projectiles.push_back(guess_projectile(shot, setup.settings, saved.view));
    return saved;
}

void identify_player(SavedMatch& match, const Join& join) {
    const auto found = std::ranges::find(match.view.characters, join.player, &CharacterView::name);
    if (found == match.view.characters.end()) return;
    SavedCharacter& player = match.characters[found - match.view.characters.begin()];
    player.account = join.account;
    player.is_bot = join.is_bot;
}

void take_what_lasts(const SavedMatch& earlier, SavedMatch& seen) {
    seen.rules_state = earlier.rules_state;
    if (seen.view.round.number == earlier.view.round.number) seen.stress = earlier.stress;
    seen.removed_attributes = earlier.removed_attributes;
    seen.ids.next_entity = std::max(seen.ids.next_entity, earlier.ids.next_entity);
    for (std::size_t i = 0; i < earlier.characters.size(); ++i) {
        const SavedCharacter& player = earlier.characters[i];
        identify_player(
            seen,
            {.player = earlier.view.characters[i].name, .account = player.account, .is_bot = player.is_bot});
    }
    for (std::size_t i = 0; i < earlier.npcs.size(); ++i) {
        const NpcView* same = find_component(seen.view.npcs, earlier.view.npcs[i].id);
        if (same != nullptr)
            seen.npcs[same - seen.view.npcs.data()].destination = earlier.npcs[i].destination;
    }
    for (std::size_t i = 0; i < seen.characters.size(); ++i) {
        const CharacterView* before = find_by_name(earlier.view.characters, seen.view.characters[i].name);
        if (before == nullptr) continue;
        const EntityId own = earlier.characters[before - earlier.view.characters.data()].own_character;
        if (find_component(seen.view.npcs, own) != nullptr) seen.characters[i].own_character = own;
    }
    for (std::size_t i = 0; i < earlier.joints.size(); ++i) {
        const JointView* same = find_component(seen.view.joints, earlier.view.joints[i].id);
        if (same != nullptr) seen.joints[same - seen.view.joints.data()] = earlier.joints[i];
    }
}

bool Checkpoint::is_exact() const {
    return !match_->caches.empty();
}

Bytes Checkpoint::encode() const {
    return encode_checkpoint(*match_, *ground_);
}

World Checkpoint::world() const {
    return ground_->world();
}

}  // namespace rubble
