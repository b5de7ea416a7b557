// The members of a match that its view and the tables of a checkpoint lack or round. A member that lasts from
// one tick to the next must be listed here; one that each step sets before it reads it need not be. Changing
// a list changes the simulation's revision.
#include <algorithm>
#include <set>

#include "common/world/blocks.h"
#include "common/world/entity_lookup.h"
#include "server/sim/checkpoint/box2d_state.h"
#include "server/sim/checkpoint/restore.h"
#include "server/sim/match_state.h"

namespace rubble {
namespace {

constexpr double farthest_saved_px = 4.0 * max_coordinate_px;
constexpr double fastest_saved = 1e9;

void serialize_name(Archive& archive, std::string& name) {
    archive(name);
    archive.require(name.size() <= max_name_bytes, "the length of a name");
}

void serialize_character(Archive& archive, Character& character) {
    serialize_name(archive, character.last_attacker);
    archive(character.last_attacked_at);
    archive.list(character.trail, max_rewind_ticks, [&](Rect& box) {
        archive.within(farthest_saved_px, "a character's trail", box.x, box.y);
        for (int* side : {&box.width, &box.height}) archive.between(*side, 2, 1'024, "a character's trail");
    });
}

/// The Box2D body of an entity.
void serialize_rigid(Archive& archive, Box2dState& box2d, EntityId id, b2Body*& body) {
    box2d.serialize(body);
    archive.require(body != nullptr && body->GetUserData().pointer == id, "an entity's body");
}

/// A body that stands for the ground, or null.
void serialize_fixed(Archive& archive, Box2dState& box2d, b2Body*& body) {
    box2d.serialize(body);
    archive.require(body == nullptr || body->GetUserData().pointer == 0, "a body of the ground");
}

void serialize_seesaw(Archive& archive, Box2dState& box2d, Seesaw& seesaw) {
    serialize_rigid(archive, box2d, seesaw.id, seesaw.body);
    b2Joint* hinge = seesaw.hinge;
    box2d.serialize(hinge);
    const bool is_rigid = seesaw.definition->mode == SeesawMode::rigid;
    archive.require(seesaw.body->GetType() == (is_rigid ? b2_dynamicBody : b2_kinematicBody) &&
                        (hinge != nullptr) == is_rigid,
                    "a seesaw's mode");
    archive.require(
        hinge == nullptr || (hinge->GetType() == e_revoluteJoint && hinge->GetBodyB() == seesaw.body &&
                             hinge->GetBodyA()->GetFixtureList() == nullptr),
        "a seesaw's hinge");
    seesaw.hinge = static_cast<b2RevoluteJoint*>(hinge);
    archive.within(farthest_saved_px, "a seesaw's place", seesaw.swing.angle_deg, seesaw.pivot);
    archive.within(fastest_saved, "a seesaw's speed", seesaw.swing.speed_deg_per_s, seesaw.velocity_px_per_s);
    archive(seesaw.shiver.turned_back_at_deg[0], seesaw.shiver.turned_back_at_deg[1],
            seesaw.shiver.refused_deg_per_s);
    archive.within(100, "a seesaw's shiver", seesaw.shiver.reversals);
    archive.list(seesaw.block_loads, max_debris_blocks, [&](Load& load) {
        archive.within(fastest_saved, "a seesaw's load", load.arm, load.weight);
    });
}

void serialize_prop(Archive& archive, Box2dState& box2d, Prop& prop) {
    serialize_rigid(archive, box2d, prop.id, prop.body);
    archive.within(2.0 * top_speed_px_per_s, "a prop's speed", prop.velocity_px_per_s, prop.spin_deg_per_s);
    archive.require(prop.is_attached() == (prop.holder != 0) && prop.is_attached() != prop.body->IsEnabled(),
                    "a prop's attachment");
}

void serialize_piece(Archive& archive, Box2dState& box2d, PieceBody& piece) {
    serialize_rigid(archive, box2d, piece.id, piece.body);
    archive.require(piece.body->GetType() == b2_dynamicBody && piece.body->IsEnabled(), "a piece's body");
    archive.within(farthest_saved_px, "a piece's core", piece.core);
    archive.list(piece.victims, SIZE_MAX, [&](auto& victim) { archive(victim.first, victim.second); });
}

void serialize_joint(Archive& archive, Box2dState& box2d, Joint& joint) {
    box2d.serialize(joint.rigid);
    archive(joint.grips, joint.break_force, joint.overloaded);
    archive.require(joint.rigid != nullptr && joint.body_a != 0 &&
                        joint.rigid->GetBodyB()->GetUserData().pointer == joint.body_a &&
                        joint.rigid->GetBodyA()->GetUserData().pointer == joint.body_b,
                    "a joint's body");
}

void serialize_projectile(Archive& archive, Projectile& shot) {
    archive.within(farthest_saved_px, "a projectile's place", shot.position);
    archive.between(shot.trigger.lag, 0, max_rewind_ticks, "a projectile's lag");
}

void serialize_crumbs(Archive& archive, Burst& burst, const MatchState& match) {
    const Level& level = *match.setup.level;
    archive(burst.is_loose);
    archive.list(burst.crumbs, UINT8_MAX, [&](Crumb& crumb) {
        Deposit& deposit = crumb.deposit;
        archive.choice(deposit.source, Deposit::Source::fill, "a crumb's picture");
        archive(crumb.part, crumb.pixels, crumb.depth, deposit.material, deposit.is_flat, deposit.index,
                deposit.layer, deposit.placement.x, deposit.placement.y);
        archive.require(deposit.fits(level), "a crumb's picture");
    });
    if (!archive.is_loading() || !is_crumb_kind(level, burst.tile_kind))
        return archive.require(!burst.is_loose, "a burst");
    const bool settles = burst.is_loose || match.setup.settings.debris.settle;
    archive.require(
        !settles || (std::ranges::is_sorted(burst.crumbs, {}, &Crumb::part) &&
                     std::ranges::includes(burst.crumbs, burst.blocks, {}, &Crumb::part, &PiledBlock::part)),
        "a burst's crumbs");
}

void serialize_debris(Archive& archive, Debris& debris) {
    debris.pile.serialize(archive);
    for (Burst& burst : debris.bursts) {
        archive(burst.gone_at);
        for (PiledBlock& block : burst.blocks) archive(block.slot);
    }
    if (!archive.is_loading()) return;
    const pile::Blocks& blocks = debris.pile.blocks();
    std::vector<bool> is_owned(blocks.end());
    std::size_t owned = 0;
    for (const Burst& burst : debris.bursts) {
        for (const PiledBlock block : burst.blocks) {
            archive.require(block.slot < blocks.end() && !is_owned[block.slot] &&
                                blocks.states[block.slot].activity != pile::Activity::vacant,
                            "a burst's block");
            is_owned[block.slot] = true;
            ++owned;
        }
    }
    archive.require(owned == blocks.count(), "the number of blocks");
}

// A command's numbers are checked when it is applied.
template <typename Disc>
    requires requires(Disc disc) { disc.radius_px; }
void serialize_change(Archive& archive, Disc& disc) {
    archive(disc.centre, disc.radius_px);
}

void serialize_change(Archive& archive, CreditedCarve& carve) {
    serialize_change(archive, carve.disc);
    serialize_name(archive, carve.by);
}

void serialize_change(Archive& archive, Shatter& block) {
    archive(block.cells.x, block.cells.y, block.cells.width, block.cells.height);
}

void serialize_change(Archive& archive, Explosion& explosion) {
    archive(explosion.weapon, explosion.struck, explosion.by_character);
    archive.within(farthest_saved_px, "an explosion's place", explosion.at);
    archive.within(fastest_saved, "an explosion's direction", explosion.heading, explosion.surface_normal);
    serialize_name(archive, explosion.by);
    archive.optional(explosion.struck_tile, [&](TileAddress& tile) {
        archive(tile.layer);
        archive.within(farthest_saved_px, "an explosion's tile", tile.cell);
    });
}

template <typename... Changes>
void serialize_pending(Archive& archive, std::variant<Changes...>& change, const MatchSetup& setup) {
    auto index = static_cast<std::uint8_t>(change.index());
    archive.between(index, 0, sizeof...(Changes) - 1, "a pending change");
    if (archive.is_loading()) change = std::array{std::variant<Changes...>(Changes{})...}[index];
    std::visit([&](auto& held) { serialize_change(archive, held); }, change);
    const auto* explosion = std::get_if<Explosion>(&change);
    archive.require(explosion == nullptr || (explosion->weapon < setup.settings.weapons.size() &&
                                             (!explosion->struck_tile ||
                                              explosion->struck_tile->layer < setup.level->layers.size())),
                    "a pending explosion");
}

/// Gives each entity that was loaded its row in the table of bodies.
void list_bodies(MatchState& match) {
    RoundState& now = *match.round_state;
    const World& world = match.ground.world;
    for (const Seesaw& seesaw : now.seesaws) {
        now.bodies.put({.id = seesaw.id, .kind = BodyKind::seesaw, .rigid = seesaw.body});
        now.bodies.place(seesaw.id, seesaw.pose(), seesaw.definition->shape.parts);
    }
    for (const Prop& prop : now.props) {
        const BodyKind kind = is_solid(prop, world.level()) ? BodyKind::prop : BodyKind::marker;
        now.bodies.put({.id = prop.id, .kind = kind, .rigid = prop.body});
        now.bodies.place(prop.id, prop.pose, local_parts(prop, world));
    }
    for (const PieceBody& piece : now.pieces.bodies) {
        now.bodies.put({.id = piece.id, .kind = BodyKind::piece, .rigid = piece.body});
        now.bodies.place(piece.id, place_obstacle(piece.pose, piece.shape));
    }
    for (const Character& character : match.characters) {
        if (character.alive)
            now.bodies.put(
                {.id = character.id, .kind = BodyKind::character, .is_mounted = character.state.mounted});
    }
}

void serialize_caches(Archive& archive, MatchState& match) {
    RoundState& now = *match.round_state;
    Box2dState box2d(archive, *now.physics);
    for (Character& character : match.characters) serialize_character(archive, character);
    for (Seesaw& seesaw : now.seesaws) serialize_seesaw(archive, box2d, seesaw);
    for (Prop& prop : now.props) serialize_prop(archive, box2d, prop);
    for (PieceBody& piece : now.pieces.bodies) serialize_piece(archive, box2d, piece);
    for (Projectile& shot : now.projectiles) serialize_projectile(archive, shot);
    serialize_fixed(archive, box2d, now.joints.backdrop);
    for (Joint& joint : now.joints.list) serialize_joint(archive, box2d, joint);
    now.colliders.serialize(archive, [&](b2Body*& body) {
        serialize_fixed(archive, box2d, body);
        archive.require(body == nullptr || body->GetJointList() == nullptr, "a body of the ground");
    });
    if (archive.is_loading()) {
        archive.require(box2d.is_all_claimed(), "the number of bodies");
        list_bodies(match);
    }
    now.bodies.serialize(archive);
    serialize_debris(archive, now.debris);
    for (Burst& burst : now.debris.bursts) serialize_crumbs(archive, burst, match);
    now.settling.serialize(archive);
    match.bots.serialize(archive);

    bool has_supports = now.pieces.supports != nullptr;
    archive(has_supports);
    if (has_supports && archive.is_loading())
        now.pieces.supports = std::make_unique<Supports>(match.ground.world, archive);
    if (has_supports && !archive.is_loading()) now.pieces.supports->save(archive);
    if (now.stress) now.stress->serialize(archive);
    archive.list(now.pending, SIZE_MAX,
                 [&](auto& change) { serialize_pending(archive, change, match.setup); });
}

/// Makes the components, with all that the view and the tables hold exactly.
void make_components(MatchState& match, const SavedMatch& saved) {
    RoundState& now = *match.round_state;
    const View& view = saved.view;
    const Settings& settings = match.setup.settings;
    restore_players(match, saved);
    for (std::size_t i = 0; i < view.seesaws.size(); ++i) {
        now.seesaws.push_back(
            seesaw_at_start(static_cast<EntityId>(i + 1), match.setup.level->seesaws[i], settings));
        now.seesaws.back().travelled_px = saved.seesaws[i].travelled_px;
    }
    for (std::size_t i = 0; i < view.props.size(); ++i) {
        Prop& prop = now.props.emplace_back(Prop{view.props[i]});
        prop.holder = saved.props[i].holder;
        prop.offset = saved.props[i].offset;
    }
    for (std::size_t i = 0; i < view.pieces.size(); ++i) {
        PieceBody& piece = now.pieces.bodies.emplace_back(PieceBody{view.pieces[i]});
        piece.shape = match.ground.world.piece(piece.id);
        piece.freed_by = saved.pieces[i].freed_by;
    }
    for (std::size_t i = 0; i < view.joints.size(); ++i) {
        Joint& joint = now.joints.list.emplace_back(Joint{view.joints[i]});
        joint.body_a = saved.joints[i].body_a;
        joint.body_b = saved.joints[i].body_b;
        joint.origin = saved.joints[i].origin;
        const JointEnd& end = joint.origin.definition.b;
        if (end.holder == JointHolder::ground) joint.ground_pixel = end.ground_pixel;
    }
    for (const BurstView& seen : view.bursts) {
        Burst& burst = now.debris.bursts.emplace_back(Burst{seen.id, seen.layer, seen.tile_kind, seen.born});
        for (const BlockView& block : seen.blocks) burst.blocks.push_back({.part = block.part});
    }
    restore_projectiles(match, saved);
}

/// Following a prop's holders must come to an end.
void check_attachments(const std::vector<Prop>& props) {
    std::set<EntityId> ending;
    for (const Prop& prop : props) {
        std::set<EntityId> chain;
        for (const Prop* link = &prop; link != nullptr && !ending.contains(link->id);
             link = find_component(props, link->holder)) {
            if (!chain.insert(link->id).second) throw InputError("a prop is attached to itself");
        }
        ending.merge(chain);
    }
}

}  // namespace

Bytes save_caches(MatchState& match) {
    const RoundState& now = *match.round_state;
    const std::size_t parts = now.physics->GetProxyCount() + now.physics->GetContactCount();
    Archive archive(4'096 + 64 * parts + 192 * std::size_t{now.debris.pile.blocks().end()});
    serialize_caches(archive, match);
    return archive.take_bytes();
}

void restore_exactly(MatchState& match, const SavedMatch& saved) {
    if (saved.revision != simulation_revision)
        throw InputError("it is of simulation revision {}, and this build has {}", saved.revision,
                         simulation_revision);
    if (saved.caches.empty()) throw InputError("it holds only the world, since a coroutine was suspended");
    restore_status(match, saved);
    make_components(match, saved);
    check_attachments(match.round_state->props);
    Archive archive{ByteView(saved.caches)};
    serialize_caches(archive, match);
    archive.require(archive.bytes_left() == 0, "the length of the caches");
}

}  // namespace rubble
