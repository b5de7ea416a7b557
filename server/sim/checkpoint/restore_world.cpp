// A match from the world of a checkpoint, with no caches. Everything is made by the calls that made it at
// first, so edited settings and kinds apply, and a later build needs to know nothing of an earlier one's
// memory.
#include <algorithm>
#include <set>

#include "common/protocol/view_checker.h"
#include "common/world/blocks.h"
#include "common/world/setting_fields.h"
#include "server/sim/characters/equipment.h"
#include "server/sim/checkpoint/restore.h"
#include "server/sim/match_state.h"
#include "server/sim/physics/platforms.h"
#include "server/sim/physics/stepper.h"
#include "server/sim/pieces/crumbling.h"
#include "server/sim/props/handling.h"
#include "server/sim/seesaws/stops.h"
#include "server/sim/terrain/burial.h"

namespace rubble {
namespace {

void require_saved(bool holds, const char* what) {
    if (!holds) throw InputError("{} is out of range", what);
}

/// Each list's ids rise, and no two entities share one.
void check_ids(const SavedMatch& saved) {
    const View& view = saved.view;
    require_saved(saved.ids.next_entity > view.seesaws.size(), "the next id");
    std::set<EntityId> taken;
    const auto check = [&](const auto& list) {
        auto last = static_cast<EntityId>(view.seesaws.size());
        for (const auto& one : list) {
            require_saved(one.id > last && one.id < saved.ids.next_entity && taken.insert(one.id).second,
                          "an id");
            last = one.id;
        }
    };
    for (const CharacterView& player : view.characters) {
        if (!player.is_bodiless) check(std::span(&player, 1));
        require_saved(!player.is_bodiless || player.id == 0, "an id");
    }
    check(view.npcs);
    check(view.props);
    check(view.pieces);
    check(view.joints);
    check(view.zones);
    check(view.projectiles);
    std::uint32_t last_burst = 0;
    for (const BurstView& burst : view.bursts)
        require_saved(std::exchange(last_burst, burst.id) < burst.id && burst.id < saved.ids.next_burst,
                      "a burst's id");
}

void check_entities(const View& view, const World& world) {
    std::set<std::string> names{""};
    for (const CharacterView& character : view.characters)
        require_saved(names.insert(character.name).second, "a player's name");
    for (const PropView& prop : view.props) {
        const bool is_box = prop.definition < 0 && prop.user_kind == 0;
        require_saved(prop.definition < std::ssize(world.level().props) && prop.kind <= PropClass::enemy &&
                          (!is_box || std::min(prop.size.x, prop.size.y) >= 2),
                      "a prop's kind");
    }
    for (const JointView& joint : view.joints)
        require_saved(joint.kind <= JointKind::slider, "a joint's kind");
    require_saved(std::ranges::equal(view.pieces, world.pieces(), {}, &PieceView::id, &Piece::id),
                  "a piece's id");
}

void restore_attributes(AttributeStore& store, const SavedMatch& saved) {
    for (const AttributeChange& removed : saved.removed_attributes) {
        if (!removed.owner.empty()) store.set_owner(removed.target, removed.owner);
        if (removed.attribute) store.erase(removed.target, removed.key, removed.attribute->visibility);
    }
    for (const auto& [target, set] : saved.view.attributes.sets()) {
        for (const auto& [key, attribute] : set->values) store.set(target, key, attribute);
        store.set_owner(target, set->owner);
    }
}

/// For each of the old names, its place among the new things, if it has one.
template <typename Things>
std::vector<std::optional<std::size_t>> places_by_name(const std::vector<std::string>& names,
                                                       const Things& things) {
    std::vector<std::optional<std::size_t>> places;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(things, name, [](const auto& thing) { return thing.name; });
        places.push_back(found != things.end() ? std::optional<std::size_t>(found - things.begin())
                                               : std::nullopt);
    }
    return places;
}

/// Removes from both lists those for which `keeps` is false.
template <typename Seen, typename Saved, typename Keeps>
void keep_pairs(std::vector<Seen>& seen, std::vector<Saved>& saved, Keeps keeps) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < seen.size(); ++i) {
        if (!keeps(seen[i])) continue;
        std::swap(seen[kept], seen[i]);
        std::swap(saved[kept++], saved[i]);
    }
    seen.resize(kept);
    saved.resize(kept);
}

void renumber_weapons(SavedMatch& saved, const Settings& settings) {
    const auto places = places_by_name(saved.weapon_names, settings.weapons);
    const auto place_of = [&](std::size_t old) { return old < places.size() ? places[old] : std::nullopt; };
    const auto renumber = [&](CharacterView& character, Input& input) {
        character.weapon = place_of(character.weapon).value_or(0);
        input.weapon = place_of(input.weapon).value_or(0);
        const auto exceptions = std::exchange(character.weapon_exceptions, {});
        for (std::size_t old = 0; old < max_weapons; ++old) {
            if (const auto now = place_of(old); now && (exceptions[old / 32] >> old % 32 & 1) != 0)
                character.weapon_exceptions[*now / 32] |= 1U << *now % 32;
        }
    };
    for (std::size_t i = 0; i < saved.characters.size(); ++i)
        renumber(saved.view.characters[i], saved.characters[i].input);
    for (std::size_t i = 0; i < saved.npcs.size(); ++i) renumber(saved.view.npcs[i], saved.npcs[i].input);
    keep_pairs(saved.view.projectiles, saved.projectiles, [&](ProjectileView& shot) {
        const auto now = place_of(shot.weapon);
        shot.weapon = now.value_or(0);
        return now.has_value();
    });
}

void renumber_materials(World& world, const std::vector<std::string>& old_names) {
    std::vector<MaterialId> ids{0};
    bool is_the_same = true;
    for (const auto place : places_by_name(old_names, world.level().materials)) {
        is_the_same = is_the_same && place == ids.size() - 1;
        ids.push_back(place ? *place + 1 : 0);
    }
    if (is_the_same) return;
    Additions additions = world.additions();
    additions.paint = additions.paint.renumbered(ids);
    for (std::shared_ptr<const Piece>& piece : additions.pieces) {
        PieceContent content = *piece;
        content.paint = content.paint.renumbered(ids);
        piece = std::make_shared<const Piece>(world.level(), std::move(content));
    }
    const Bytes broken = world.broken_cells();
    world.set_tiles_and_additions(broken, std::move(additions));
}

/// Whatever is of a weapon, a kind or a team that the setup no longer has, goes or changes.
void fit_to_setup(SavedMatch& saved, const MatchState& match) {
    const Settings& settings = match.setup.settings;
    renumber_weapons(saved, settings);
    const auto kinds = places_by_name(saved.kind_names, match.setup.level->kinds);
    keep_pairs(saved.view.props, saved.props, [&](PropView& prop) {
        if (prop.user_kind == 0) return true;
        const auto now = prop.user_kind <= kinds.size() ? kinds[prop.user_kind - 1] : std::nullopt;
        prop.user_kind = now ? *now + 1 : 0;
        return now || prop.definition >= 0;
    });
    const int teams = settings.match.teams;
    saved.view.round.team_scores.resize(teams);
    int moved = 0;
    for (CharacterView& player : saved.view.characters) {
        if (player.team == 0 || player.team > teams) player.team = teams == 0 ? 0 : 1 + moved++ % teams;
    }
    for (NpcView& npc : saved.view.npcs) {
        if (npc.team > teams) npc.team = 0;
    }
    for (BurstView& burst : saved.view.bursts) {
        const int side = debris_of(match.debris_by_kind, burst.tile_kind).blocks_per_side;
        std::erase_if(burst.blocks, [&](const BlockView& block) { return block.part >= side * side; });
    }
    if (saved.next_spawn >= match.setup.level->spawns.size()) saved.next_spawn = 0;
}

void put_body(b2Body& body, Pose pose, const SavedBody& saved) {
    body.SetTransform(to_metres(pose.position()), to_radians(pose.degrees()));
    body.SetLinearVelocity(to_metres(saved.velocity_px_per_s));
    body.SetAngularVelocity(to_radians(saved.spin_deg_per_s));
}

/// Null if the shot is just as its weapon is.
std::shared_ptr<const Weapon> own_weapon_of(const SavedProjectile& shot, WeaponIndex index,
                                            const Settings& settings) {
    if (shot.own_keys.empty() && shot.own_fragment.empty()) return nullptr;
    auto weapon = std::make_shared<Weapon>(settings.weapons[index]);
    if (!shot.own_fragment.empty()) weapon->fragment = shot.own_fragment;
    for (const Field<Weapon>& field : weapon_fields()) {
        const auto own = shot.own_keys.find(std::string(field.key));
        if (own != shot.own_keys.end()) field.set(*weapon, own->second);
    }
    return weapon;
}

void restore_seesaws(MatchState& match, const SavedMatch& saved) {
    RoundState& now = *match.round_state;
    now.seesaws = make_seesaws(*match.setup.level, match.setup.settings, now.bodies);
    for (std::size_t i = 0; i < now.seesaws.size(); ++i) {
        Seesaw& seesaw = now.seesaws[i];
        const SeesawView& seen = saved.view.seesaws[i];
        seesaw.swing = {seen.pose.degrees(), static_cast<double>(seen.speed) / angle_steps_per_degree};
        if (seesaw.hinge == nullptr) {
            seesaw.travelled_px = saved.seesaws[i].travelled_px;
            seesaw.pivot = seesaw.path.point_at(seesaw.travelled_px);
            seesaw.velocity_px_per_s = to_vec(seen.velocity) * (1.0F / subpixels_per_px);
        }
        put_body(*seesaw.body, seesaw.pose(), saved.seesaws[i]);
        now.bodies.place(seesaw.id, seesaw.pose(), seesaw.definition->shape.parts);
    }
    set_ground_stops(now.seesaws, match.ground.world.blocked(), {&everywhere, 1});
}

void restore_props(MatchState& match, const SavedMatch& saved) {
    const auto context = match.context<PropContext>();
    for (std::size_t i = 0; i < saved.props.size(); ++i) {
        const PropView& seen = saved.view.props[i];
        match.ids.next_entity = seen.id;
        const EntityId id = seen.definition >= 0 ? make_level_prop(context, seen.definition)
                            : seen.user_kind > 0 ? make_entity(context, seen.user_kind - 1, {}, seen.size)
                                                 : make_box_prop(context, seen.kind, {}, seen.size);
        require_saved(id != 0, "a prop's size");
        Prop& prop = context.props.back();
        if (prop.kind == PropClass::enemy && seen.health > 0) prop.health = seen.health;
        put_body(*prop.body, seen.pose, {});
        set_prop_velocity(prop, saved.props[i].velocity_px_per_s, saved.props[i].spin_deg_per_s);
        sync_prop(context, prop);
    }
}

void restore_pieces(MatchState& match, const SavedMatch& saved) {
    RoundState& now = *match.round_state;
    for (std::size_t i = 0; i < saved.pieces.size(); ++i) {
        const PieceView& seen = saved.view.pieces[i];
        PieceBody& piece = now.pieces.bodies.emplace_back();
        piece.id = seen.id;
        piece.shape = match.ground.world.piece(seen.id);
        piece.freed_by = saved.pieces[i].freed_by;
        piece.earlier = {to_vec(piece.shape->origin), seen.pose.frame(), to_radians(seen.pose.degrees())};
        build_piece_body(piece, *match.setup.level, now.bodies);
        put_body(*piece.body, seen.pose, saved.pieces[i]);
        set_passing(*piece.body, is_around_fixed_body(now.bodies, *now.bodies.find(piece.id)));
    }
    now.settling.has_begun = match.tick > 0;
    if (match.setup.settings.terrain.collapse && match.tick > 0)
        now.pieces.supports = std::make_unique<Supports>(match.ground.world);
}

/// The definition that gives the same joint if it is made now, with the bodies where they have got to.
JointDefinition redrawn(const JointView& seen, const JointOrigin& origin, double angle_a_deg,
                        double angle_b_deg) {
    JointDefinition made = origin.definition;
    made.kind = seen.kind;
    made.a.point = to_vec(seen.a) * (1.0F / subpixels_per_px);
    made.b.point = to_vec(seen.b) * (1.0F / subpixels_per_px);
    const double turn_b = angle_b_deg - origin.angle_b_deg;
    made.axis = Rotation::of_degrees(turn_b).apply(made.axis);
    const double middle = (double{made.lower_limit} + made.upper_limit) / 2;
    const auto progress = static_cast<float>(
        seen.kind == JointKind::slider
            ? dot(made.a.point - made.b.point, made.axis) / std::max(length(made.axis), 0.001F)
            : middle + wrap_degrees(angle_a_deg - origin.angle_a_deg - turn_b - middle));
    made.lower_limit -= progress;
    made.upper_limit -= progress;
    return made;
}

void restore_joints(MatchState& match, const SavedMatch& saved) {
    const auto context = match.context<JointContext>();
    const auto angle_of = [&](EntityId id) {
        const Body* body = context.bodies.find_rigid(id);
        return body != nullptr ? to_degrees(body->rigid->GetAngle()) : 0;
    };
    for (std::size_t i = 0; i < saved.joints.size(); ++i) {
        const JointView& seen = saved.view.joints[i];
        const SavedJoint& joint = saved.joints[i];
        match.ids.next_entity = seen.id;
        add_joint(context, redrawn(seen, joint.origin, angle_of(joint.body_a), angle_of(joint.body_b)),
                  seen.definition, joint.body_a, joint.body_b);
        if (joint.origin.is_braked) set_motor(context, seen.id, 0, {});
    }
}

void restore_characters(MatchState& match, const SavedMatch& saved) {
    restore_players(match, saved);
    const auto context = match.context<CharacterContext>();
    for (Character& character : match.characters) {
        const int health = character.health;
        hold_usable_weapon(character, match.setup.settings.weapons);
        tune(context, character, character.settings, character.gravity_scale);
        character.health = health;
    }
}

/// Blocks start again from rest, and keep their age.
void restore_debris(MatchState& match, const SavedMatch& saved) {
    const Level& level = *match.setup.level;
    for (const BurstView& burst : saved.view.bursts) {
        const DebrisSettings& settings = debris_of(match.debris_by_kind, burst.tile_kind);
        std::vector<BlockPlan> plans;
        for (const BlockView& block : burst.blocks) {
            const Rect box =
                burst.tile_kind < level.tile_kinds.size()
                    ? part_box(level.tile_kinds[burst.tile_kind], settings.blocks_per_side, block.part)
                    : crumb_source(level, burst.tile_kind, block.part);
            plans.push_back({.part = block.part,
                             .centre = to_vec({block.x, block.y}) * (1.0F / block_steps_per_px),
                             .size = to_vec({box.width, box.height}),
                             .bounce = static_cast<float>(settings.bounce),
                             .angle_rad = to_radians(block.angle * 360.0 / block_angle_steps)});
        }
        match.ids.next_burst = burst.id;
        DebrisContext context = match.debris_context();
        context.tick = burst.born;
        add_burst(context, burst.layer, burst.tile_kind, plans, guess_crumbs(context, burst));
    }
    match.round_state->debris.pile.make_solid();
}

/// Finds the contacts, and only then lets those sleep that slept, since a new contact wakes its bodies.
void restore_rest(MatchState& match, const SavedMatch& saved) {
    RoundState& now = *match.round_state;
    now.bodies.query(everywhere, loose_kinds, [&](const Body& body) {
        if (body.rigid->GetType() == b2_dynamicBody) now.colliders.prepare(body.bounds.grown(2));
    });
    find_contacts(*now.physics);
    const auto let_sleep = [](const auto& components, const std::vector<SavedBody>& bodies) {
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            if (bodies[i].is_asleep) put_to_sleep(*components[i].body);
        }
    };
    let_sleep(now.seesaws, saved.seesaws);
    let_sleep(now.props, saved.props);
    let_sleep(now.pieces.bodies, saved.pieces);
}

}  // namespace

void restore_status(MatchState& match, const SavedMatch& saved) {
    const View& view = saved.view;
    ViewChecker(match.setup).check(view);
    check_ids(saved);
    check_entities(view, match.ground.world);
    require_saved(std::ssize(view.round.team_scores) == match.setup.settings.match.teams,
                  "the number of teams");
    require_saved(saved.next_spawn < std::max<std::size_t>(match.setup.level->spawns.size(), 1),
                  "the next spawn");
    require_saved(std::abs(std::int64_t{view.round.wind}) <= max_speed_px_per_s, "the wind");

    match.log.tick = match.tick = view.tick;
    match.ground.edit_count = view.edit_count;
    match.round = view.round;
    match.values = view.values;
    match.random = Random(saved.random);
    match.ids = saved.ids;
    match.next_spawn = saved.next_spawn;
    match.blocks_lost = saved.blocks_lost;
    restore_attributes(match.attributes, saved);
    // Without rules, nothing could take them away.
    if (match.setup.rules) match.cues = view.cues;
    match.round_state = std::make_unique<RoundState>(match.setup.settings, match.ground.world);
    for (const ZoneView& zone : view.zones) match.round_state->zones.put(zone);
    const TerrainSettings& terrain = match.setup.settings.terrain;
    if (saved.stress && terrain.stress && terrain.collapse)
        match.round_state->stress.emplace(match.ground.world, *saved.stress);
}

void restore_players(MatchState& match, const SavedMatch& saved) {
    const Settings& settings = match.setup.settings;
    const auto add = [&](const CharacterView& seen, const SavedCharacter& rest) {
        require_saved(match.characters.size() < max_listed_characters && seen.team <= settings.match.teams,
                      "a character");
        Character& character = match.characters.emplace_back(Character{seen});
        character.score = character.deaths = 0;
        character.input = rest.input;
        character.settings = settings_of(rest, settings);
        character.gravity_scale = rest.gravity_scale;
        character.respawns_at = rest.respawns_at;
        if (!character.is_controlled()) character.destination = rest.destination;
    };
    for (std::size_t i = 0; i < saved.characters.size(); ++i) {
        const CharacterView& row = saved.view.characters[i];
        const SavedCharacter& rest = saved.characters[i];
        require_saved(row.team <= settings.match.teams && (row.team == 0) == (settings.match.teams == 0),
                      "a player's team");
        match.players.push_back({row.slot, row.name, rest.account, row.team, row.score, row.deaths,
                                 rest.input, row.id, rest.own_character, row.state.centre, rest.is_bot});
        if (!row.is_bodiless) add(row, rest);
    }
    for (std::size_t i = 0; i < saved.npcs.size(); ++i) add(saved.view.npcs[i], saved.npcs[i]);
    std::ranges::sort(match.characters, {}, &Character::id);
    for (const Player& player : match.players) {
        Character* own = find_component(match.characters, player.own_character);
        require_saved(own != nullptr ? !std::exchange(own->respawns, true) : player.own_character == 0,
                      "a player's own character");
    }
}

void restore_projectiles(MatchState& match, const SavedMatch& saved) {
    for (std::size_t i = 0; i < saved.projectiles.size(); ++i) {
        const ProjectileView& seen = saved.view.projectiles[i];
        const SavedProjectile& shot = saved.projectiles[i];
        match.round_state->projectiles.push_back(
            {.id = seen.id,
             .weapon = seen.weapon,
             .owner = shot.owner,
             .position = to_vec(seen.position) * (1.0F / subpixels_per_px),
             .velocity_px_per_s = shot.velocity_px_per_s,
             .age = shot.age,
             .drilled_px = shot.drilled_px,
             .trigger = {seen.shooter, seen.fired_at, 0, shot.shooter},
             .own_weapon = own_weapon_of(shot, seen.weapon, match.setup.settings)});
    }
}

void restore_world(MatchState& match, SavedMatch saved) {
    renumber_materials(match.ground.world, saved.material_names);
    fit_to_setup(saved, match);
    restore_status(match, saved);
    restore_seesaws(match, saved);
    make_platforms(*match.round_state->physics, *match.setup.level);
    restore_props(match, saved);
    restore_pieces(match, saved);
    restore_joints(match, saved);
    // What is attached must stop being solid before characters are placed, and needs them to attach to.
    const auto props = match.context<PropContext>();
    for (std::size_t i = 0; i < saved.props.size(); ++i) {
        if (saved.props[i].holder != 0) props.bodies.set_solid(props.props[i].id, false);
    }
    restore_characters(match, saved);
    for (std::size_t i = 0; i < saved.props.size(); ++i) {
        const SavedBody& body = saved.props[i];
        Prop& prop = props.props[i];
        if (body.holder != 0 && !attach_prop(props, match.characters, prop, body.holder, body.offset))
            props.bodies.set_solid(prop.id, is_solid(prop, *match.setup.level));
    }
    restore_projectiles(match, saved);
    restore_debris(match, saved);
    restore_rest(match, saved);

    match.attributes.erase_if([&](const Target& target) {
        const auto* id = std::get_if<EntityId>(&target);
        return id != nullptr && match.round_state->bodies.find(*id) == nullptr &&
               find_component(match.characters, *id) == nullptr &&
               find_component(saved.view.zones, *id) == nullptr;
    });
    match.ids = saved.ids;
    match.log.events.clear();
}

}  // namespace rubble
