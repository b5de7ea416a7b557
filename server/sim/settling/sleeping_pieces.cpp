// A piece settles by one edit that says where it lies, and each client stamps its own copy there. Box2D rests
// it only to within a pixel of the ground, so the server tries the stamp first, at its pose and then at small
// shifts, and takes the first that joins the ground, keeps the area and buries nobody.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <set>

#include "common/world/imprint.h"
#include "server/sim/physics/physics.h"
#include "server/sim/settling/settling.h"

namespace rubble {
namespace {

/// The pixels that are stamped or tried in one tick. A piece is never split over two.
constexpr std::int64_t settled_px_per_tick = 200'000;
constexpr Tick settle_retry_ticks = ticks_per_second;

/// Someone who stands on a body wakes it each tick, however still it lies.
bool is_as_good_as_asleep(const b2Body& body) {
    return !body.IsAwake() || (body.GetLinearVelocity().Length() < b2_linearSleepTolerance &&
                               std::abs(body.GetAngularVelocity()) < b2_angularSleepTolerance);
}

/// Whatever lands nearby wakes a piece, which is no reason to count its sleep from the start.
bool has_stayed(const PieceBody& piece, Pose since) {
    if (piece.pose == since) return true;
    const Rect area = piece.shape->shape.area();
    const double turn_deg = wrap_degrees(piece.pose.degrees() - since.degrees());
    return length(piece.pose.position() - since.position()) +
               std::abs(turn_deg) * radians_per_degree * std::max(area.width, area.height) / 2 <
           1;
}

void note_sleepers(const SettlingContext& context) {
    std::vector<Settling::Sleeper> sleepers;
    for (const PieceBody& piece : context.pieces.pieces.bodies) {
        const Settling::Sleeper* known = find_component(context.settling.sleepers, piece.id);
        if (known != nullptr && has_stayed(piece, known->pose)) {
            sleepers.push_back(*known);
        } else if (is_as_good_as_asleep(*piece.body)) {
            const double wait_s =
                context.pieces.settings.settle + (piece.body->IsAwake() ? b2_timeToSleep : 0);
            sleepers.push_back({piece.id, piece.pose, context.debris.tick + ticks_in(wait_s)});
        }
    }
    context.settling.sleepers = std::move(sleepers);
}

/// The bodies that something is tied to, seated on or attached to.
std::set<EntityId> holders(const SettlingContext& context) {
    std::set<EntityId> ids;
    for (const Character& character : context.characters)
        ids.insert({character.state.rope.body, character.state.mounted ? character.state.support : 0});
    for (const Prop& prop : context.props) ids.insert(prop.holder);
    return ids;
}

/// Whether another body bears a piece, from below or as it leans.
bool bears(const b2Contact& contact, const b2Body& piece) {
    constexpr float level_normal = 0.2F;
    const float down = manifold_from(piece, contact).normal.y;
    if (std::abs(down) > level_normal) return down > 0;
    const b2Manifold& manifold = *contact.GetManifold();
    float impulse = 0;
    for (int i = 0; i < manifold.pointCount; ++i) impulse += manifold.points[i].normalImpulse;
    return impulse > piece.GetMass() * piece.GetWorld()->GetGravity().Length() * step_seconds / 200;
}

/// Whether all that it lies on is the ground, or pieces that settle with it. Ground against a seesaw would
/// jam it.
bool lies_firm(const Bodies& bodies, b2Body& piece, const std::set<EntityId>& settling) {
    for (const b2ContactEdge* edge = piece.GetContactList(); edge != nullptr; edge = edge->next) {
        const Body* other = is_pressing(*edge->contact) ? bodies.find(*edge->other) : nullptr;
        if (other == nullptr || settling.contains(other->id)) continue;
        if (other->kind == BodyKind::seesaw || bears(*edge->contact, piece)) return false;
    }
    return true;
}

/// Lowest first.
std::vector<PieceBody*> pieces_to_settle(const SettlingContext& context) {
    std::vector<PieceBody*> due;
    for (Settling::Sleeper& sleeper : context.settling.sleepers) {
        PieceBody& piece = *find_component(context.pieces.pieces.bodies, sleeper.id);
        const std::shared_ptr<const Piece> now = context.debris.world.piece(piece.id);
        const bool is_uncut = now && piece.has_shape_of(*now);
        if (context.debris.tick >= sleeper.due_at && is_as_good_as_asleep(*piece.body) && is_uncut)
            due.push_back(&piece);
    }
    if (due.empty()) return due;
    const std::set<EntityId> held = holders(context);
    std::set<EntityId> ids;
    for (const PieceBody* piece : due) ids.insert(piece->id);
    const auto stays = [&](const PieceBody* piece) {
        if (piece->body->GetJointList() == nullptr && !held.contains(piece->id) &&
            lies_firm(context.pieces.bodies, *piece->body, ids))
            return false;
        return ids.erase(piece->id) > 0;
    };
    while (std::erase_if(due, stays) > 0) {
    }
    std::ranges::stable_sort(due, std::greater(), [](const PieceBody* piece) { return piece->pose.y; });
    return due;
}

/// One that lies within half a pixel of the grid is put on it, and so keeps every pixel.
Placement placement_as_it_lies(const PieceBody& piece, Vec2 shift) {
    const Rect area = piece.shape->shape.area();
    const double degrees = piece.pose.degrees();
    const double square_deg = 90.0 * round_to_int(degrees / 90);
    const Vec2 origin = to_vec(piece.shape->origin);
    const Vec2 place = piece.pose.position() + shift;
    if (std::abs(degrees - square_deg) * radians_per_degree * std::max(area.width, area.height) < 0.5)
        return Placement::of(origin, to_vec(rounded(place)), square_deg);
    return Placement::of(origin, place, degrees);
}

bool comes_within(const Mask& shape, int reach_px, const Mask& blocked) {
    return std::ranges::any_of(
        std::array<Pixel, 4>{{{0, reach_px}, {reach_px, 0}, {-reach_px, 0}, {0, -reach_px}}},
        [&](Pixel shift) { return blocked.overlaps(shape, shift); });
}

bool is_true_to(const Piece& piece, const Mask& shape, const SettlingContext& context) {
    if (std::abs(shape.count() - piece.pixels) * 50 >= piece.pixels) return false;
    bool buries = false;
    context.pieces.bodies.query(shape.area(), {BodyKind::character}, [&](const Body& character) {
        buries = buries || shape.any(character.bounds);
    });
    return !buries && comes_within(shape, 1, context.debris.world.blocked());
}

/// Returns how many stamps it tried.
int try_to_settle(const SettlingContext& context, PieceBody& piece) {
    static constexpr auto shifts = std::to_array<Vec2>({{0, 0},
                                                        {0, 0.5F},
                                                        {0, -0.5F},
                                                        {0, 1},
                                                        {0, -1},
                                                        {0.5F, 0},
                                                        {-0.5F, 0},
                                                        {0, 1.5F},
                                                        {0, -1.5F},
                                                        {1, 0},
                                                        {-1, 0}});
    const Mask& blocked = context.debris.world.blocked();
    int tries = 0;
    for (const Vec2 shift : shifts) {
        const Placement placement = placement_as_it_lies(piece, shift);
        const Mask shape = imprint_of(*piece.shape, placement, blocked);
        ++tries;
        if (is_true_to(*piece.shape, shape, context)) {
            remove_piece(context.pieces, piece, settle_piece_edit(piece.id, placement));
            report_settled(context, shape);
            disturb_loose_ground(context.settling, context.debris.world, shape.area(), context.debris.tick);
            break;
        }
        // It lies on a platform or on debris, or floats.
        if (!comes_within(shape, 1, blocked) && !comes_within(shape, 3, blocked)) break;
    }
    return tries;
}

}  // namespace

void settle_sleeping_pieces(const SettlingContext& context) {
    constexpr Tick review_ticks = 3;
    if (context.pieces.settings.settle <= 0 || context.debris.tick % review_ticks != 0) return;
    note_sleepers(context);
    std::int64_t spent_px = 0;
    for (PieceBody* piece : pieces_to_settle(context)) {
        if (spent_px >= settled_px_per_tick) break;
        const std::int64_t pixels = piece->shape->pixels;
        const std::int64_t cost_px = pixels * try_to_settle(context, *piece);
        spent_px += cost_px;
        // The dearer a failure, the longer the wait.
        find_component(context.settling.sleepers, piece->id)->due_at =
            context.debris.tick + settle_retry_ticks * static_cast<Tick>(1 + cost_px / settled_px_per_tick);
    }
    drop_removed(context.pieces.pieces);
}

}  // namespace rubble
