// Box2D cannot part shapes that overlap deeply. The ground's chains are hollow, so a body behind one falls
// for ever; and the convex parts of two interlocked bodies push against each other, so they shake for ever.
// Such a body is drawn as pixels and moved to the nearest place where those fit.
//
// Drawing is dear, so it is done only for a body that has a part's centre in the ground, lies where ground
// has just been added, or is found to be pressed deep into something while it hardly moves. Of two bodies the
// lighter gives way. They are taken heaviest first, so each moves at most once.

#include "server/sim/terrain/burial.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "common/core/polygon.h"
#include "server/sim/physics/platforms.h"
#include "server/sim/pieces/trimming.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {
namespace {

/// Sets the pixels that a convex part covers. It is taken a little large, to close the cracks between parts.
void draw_convex_part(const Polygon& part, Mask& mask) {
    constexpr float margin_px = 0.3F;
    const Rect rows = intersection(bounds_of(part).grown(1), mask.area());
    for (int y = rows.y; y < rows.bottom(); ++y) {
        const float middle = static_cast<float>(y) + 0.5F;
        const auto [left, right] = span_between(part, middle - margin_px, middle + margin_px);
        if (left > right) continue;
        const int first = round_to_int(left - margin_px);
        mask.fill({first, y, round_to_int(right + margin_px) - first, 1}, true);
    }
}

void draw_body(const b2Body& body, Mask& mask) {
    for (const Polygon& part : parts_of(body)) draw_convex_part(part, mask);
}

/// The pixels whose four neighbours are all set.
Mask eroded(const Mask& mask) {
    const Rect area = mask.area();
    Mask inner(area);
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); x += chunk_side_px) {
            const std::uint64_t bits = mask.row_bits({x, y});
            if (bits == 0) continue;
            inner.add_row_bits({x, y}, bits & mask.row_bits({x - 1, y}) & mask.row_bits({x + 1, y}) &
                                           mask.row_bits({x, y - 1}) & mask.row_bits({x, y + 1}));
        }
    }
    return inner;
}

/// Heavier bodies come first, and among equals the older.
std::pair<float, EntityId> precedence_of(const Body& body) {
    return {is_dynamic(*body.rigid) ? -body.rigid->GetMass() : -std::numeric_limits<float>::max(), body.id};
}

bool must_give_way(const Body& body, const Body& other) {
    const auto can_interlock = [](const Body& one) {
        return one.kind == BodyKind::piece || one.rigid->GetFixtureList()->GetNext() != nullptr;
    };
    if (is_passing(*body.rigid) && ignores_ground(*other.rigid)) return false;
    for (const b2JointEdge* edge = body.rigid->GetJointList(); edge != nullptr; edge = edge->next) {
        if (edge->other == other.rigid && !edge->joint->GetCollideConnected()) return false;
    }
    // Box2D parts two convex bodies by itself, unless the ground is behind one and the other cannot move.
    return (can_interlock(body) || can_interlock(other) || !is_dynamic(*other.rigid)) &&
           precedence_of(other) < precedence_of(body);
}

/// The pixels in an area of the bodies that one must give way to.
Mask heavier_bodies(const Bodies& bodies, const Body& body, Rect area) {
    Mask pixels;
    bodies.query(area, rigid_kinds, [&](const Body& other) {
        if (!must_give_way(body, other)) return;
        if (pixels.area().empty()) pixels = Mask(area);
        draw_body(*other.rigid, pixels);
    });
    return pixels;
}

/// The pixels of a body that lie deep in those of a mask, and those of the mask that lie deep in the body,
/// since either may be thin. Things that merely rest on each other overlap by a sliver at most.
Mask deep_pixels(const Body& body, Mask taken) {
    if (!taken.any(taken.area())) return {};
    Mask own(intersection(taken.area().grown(2), body.bounds));
    draw_body(*body.rigid, own);
    taken.keep(own);
    if (!taken.any(taken.area())) return {};
    Mask deep = eroded(taken);
    taken.keep(eroded(eroded(own)));
    deep.stamp(taken);
    return deep;
}

std::int64_t deep_overlap(const Body& body, Mask taken) {
    return deep_pixels(body, std::move(taken)).count();
}

bool is_in_heavier_body(const Bodies& bodies, const Body& body) {
    return deep_overlap(body, heavier_bodies(bodies, body, body.bounds)) > 0;
}

/// The pixels of a body, within an area, that lie deep in the ground or in a heavier body.
std::int64_t embedded_pixels(const BurialContext& context, const Body& body, Rect within) {
    const Rect area = intersection(body.bounds, within);
    if (area.empty()) return 0;
    Mask overlap = context.props.world.blocked().cropped(area);
    overlap.stamp(heavier_bodies(context.props.bodies, body, area));
    return deep_overlap(body, std::move(overlap));
}

std::span<const b2Vec2> corners_of(const b2Fixture& part) {
    if (is_round(part)) return {};
    const auto& shape = static_cast<const b2PolygonShape&>(*part.GetShape());
    return {shape.m_vertices, static_cast<std::size_t>(shape.m_count)};
}

/// A chain makes no contact with a corner that is far behind it, so a spike that has got there slides on in.
bool has_buried_corner(const b2Fixture& part, Vec2 centre, const Mask& blocked) {
    return std::ranges::any_of(corners_of(part), [&](b2Vec2 corner) {
        return is_deep_in(blocked, to_px(part.GetBody()->GetWorldPoint(corner)) * 0.75F + centre * 0.25F);
    });
}

bool has_buried_part(const Body& body, const Mask& blocked) {
    if (!blocked.any(body.bounds)) return false;
    for (const b2Fixture* part = body.rigid->GetFixtureList(); part != nullptr; part = part->GetNext()) {
        // A piece's parts may be thinner than the error in the ground's outline.
        const Vec2 centre = centre_of_part(*part);
        if (body.kind == BodyKind::piece ? is_deep_in(blocked, centre) : blocked.at(pixel_at(centre)))
            return true;
        if (body.kind == BodyKind::piece && has_buried_corner(*part, centre, blocked)) return true;
    }
    return false;
}

/// A jointed body is left, since it may have been drawn sunk into what it is fixed to.
bool is_wedged(b2Body& body) {
    constexpr float slow_px_per_s = 60;
    constexpr float deep_px = 1;
    if (body.GetJointList() != nullptr || length(to_px(body.GetLinearVelocity())) > slow_px_per_s)
        return false;
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (is_pressing(*edge->contact) && overlap_px(*edge->contact) > deep_px) return true;
    }
    return false;
}

/// Whether a prop is further into the ground, or into a fixed body that stands still, than a load presses it.
bool is_deep_in_fixed(const Body& body, const Mask& blocked) {
    constexpr float deep_px = 3;
    if (body.kind != BodyKind::prop || body.rigid->GetJointList() != nullptr) return false;
    for (b2ContactEdge* edge = body.rigid->GetContactList(); edge != nullptr; edge = edge->next) {
        if (!is_dynamic(*edge->other) && !edge->other->IsAwake() && is_pressing(*edge->contact) &&
            !is_with_platform(*edge->contact) && overlap_px(*edge->contact) > deep_px)
            return true;
    }
    const b2Fixture& part = *body.rigid->GetFixtureList();
    return has_buried_corner(part, centre_of_part(part), blocked);
}

/// Whether the ground or a fixed body reaches well into a prop that has just been put there. That is asked
/// before it has had a step, in which the far side of a thin wall could push it through.
bool was_put_in_fixed(const BurialContext& context, const Body& body) {
    const Bodies& bodies = context.props.bodies;
    if (!bodies.was_just_put(body) || body.rigid->GetJointList() != nullptr) return false;
    Mask fixed = context.props.world.blocked().cropped(body.bounds);
    bodies.query(body.bounds, {BodyKind::seesaw, BodyKind::prop}, [&](const Body& other) {
        if (!is_dynamic(*other.rigid)) draw_body(*other.rigid, fixed);
    });
    return deep_overlap(body, std::move(fixed)) > 0;
}

/// Why a body must be moved, which says how far it may be.
enum class Predicament : std::uint8_t {
    free,
    /// Others have pressed it a little into the ground or a body. It stays so rather than leap.
    wedged,
    /// They have pressed the middle of one of its parts into the ground.
    sunk,
    /// Ground or a body has been put where it is, or it has been put in the ground.
    covered,
};

Predicament predicament_of(const BurialContext& context, const Body& body, std::span<const Rect> built,
                           std::span<const Rect> entered) {
    if (!is_dynamic(*body.rigid)) return Predicament::free;
    const Mask& blocked = context.props.world.blocked();
    const auto is_embedded = [&](Rect area) { return embedded_pixels(context, body, area) > 0; };
    const bool is_awake = body.rigid->IsAwake() || context.props.bodies.is_moving(body);
    if (std::ranges::any_of(built, is_embedded) || was_put_in_fixed(context, body))
        return Predicament::covered;
    if (is_awake && has_buried_part(body, blocked)) return Predicament::sunk;
    const bool is_pressed_in =
        is_awake && (is_deep_in_fixed(body, blocked) ||
                     (context.props.bodies.is_review_step() && is_wedged(*body.rigid)));
    return (is_pressed_in && is_embedded(everywhere)) || std::ranges::any_of(entered, is_embedded)
               ? Predicament::wedged
               : Predicament::free;
}

/// A spike is all rim, and would be left in the ground.
void add_tips(const Polygon& part, Vec2 middle, Silhouette& shape) {
    constexpr float inset_px = 1.5F;
    for (const Vec2 corner : part) {
        const float reach_px = length(middle - corner);
        if (reach_px <= 2 * inset_px) continue;
        const Pixel tip = pixel_at(corner + (middle - corner) * (inset_px / reach_px));
        shape.rects.push_back({tip.x, tip.y, 1, 1});
    }
}

Silhouette silhouette_of(const Body& body) {
    Mask pixels(body.bounds);
    draw_body(*body.rigid, pixels);
    // Without its rim it fits where it would rest, and can slide along a floor.
    Mask inner = eroded(pixels);
    Silhouette shape;
    float largest_area = 0;
    const std::vector<Polygon> parts = parts_of(*body.rigid);
    const b2Fixture* fixture = body.rigid->GetFixtureList();
    for (const Polygon& part : parts) {
        const Vec2 middle = centre_of_part(*std::exchange(fixture, fixture->GetNext()));
        const Pixel centre = pixel_at(middle);
        shape.rects.push_back({centre.x, centre.y, 1, 1});
        if (body.kind == BodyKind::piece) add_tips(part, middle, shape);
        if (signed_area(part) <= largest_area) continue;
        largest_area = signed_area(part);
        shape.middle = centre;
    }
    (inner.any(body.bounds) ? inner : pixels).for_each_run([&](Rect run) { shape.rects.push_back(run); });
    return shape;
}

/// The best way keeps to the side of the ground that the body is on. A prop cannot crumble, so failing that
/// it goes further. If it is in the ground, and not just in a body, it goes through terrain: the world is
/// open at the top, so only a solid can hold it.
std::optional<Pixel> find_way_out(const BurialContext& context, const Body& body, const Silhouette& shape,
                                  Predicament predicament) {
    const World& world = context.props.world;
    const bool is_in_ground =
        world.blocked().at(shape.middle) || deep_overlap(body, world.blocked().cropped(body.bounds)) > 0;
    const bool crosses_platforms = predicament == Predicament::covered && is_in_ground;
    const auto search = [&](Escape escape) {
        escape.crosses_platforms = crosses_platforms;
        return way_out(world, heavier_bodies(context.props.bodies, body, body.bounds.grown(escape.reach_px)),
                       shape, escape);
    };
    // What a load has pressed a little into the ground comes straight back, and Box2D then lifts the load.
    constexpr int pressed_px = 6;
    const std::optional<Pixel> back =
        way_out(world, {}, shape, {.reach_px = pressed_px, .crosses_platforms = crosses_platforms});
    if (back && !is_in_heavier_body(context.props.bodies, body)) return back;
    if (predicament == Predicament::wedged ||
        (predicament == Predicament::sunk && body.kind == BodyKind::piece))
        return search({.reach_px = 20});
    const std::optional<Pixel> near =
        search({.reach_px = 64, .crosses_terrain = world.blocked().at(shape.middle)});
    if (near || body.kind == BodyKind::piece) return near;
    return search({.reach_px = 256,
                   .rise_px = body.bounds.bottom() - world.blocked().area().y,
                   .crosses_terrain = is_in_ground});
}

/// A great piece that is hemmed in does not crumble for a little dirt. It only loses what that covers.
bool outlasts_burial(const BurialContext& context, const Body& body, const Piece& piece) {
    constexpr int least_pixels = 10'000;
    constexpr int most_buried_share = 8;
    return piece.pixels >= least_pixels &&
           embedded_pixels(context, body, everywhere) * most_buried_share < piece.pixels;
}

/// Gives the bounds of where it now is, which are empty if it has not moved, or has left the level.
Rect dig_out(const BurialContext& context, const Body& body, Predicament predicament) {
    const Silhouette shape = silhouette_of(body);
    const std::optional<Pixel> move = find_way_out(context, body, shape, predicament);
    if (!move && predicament == Predicament::wedged) return {};
    if (move) {
        set_down(*body.rigid, *move);
        break_stretched_pins(context.joints, body.id);
    }
    if (Prop* prop = find_prop(context.props.props, body.id)) {
        sync_prop(context.props, *prop);
        if (!move && context.props.world.blocked().at(shape.middle)) lose_prop(context.props, body.id);
    } else {
        PieceBody& piece = *find_component(context.pieces.pieces.bodies, body.id);
        if (move) {
            place_piece(context.pieces, piece);
        } else if (outlasts_burial(context, body, *piece.shape)) {
            trim_piece(context.pieces, piece,
                       deep_pixels(body, context.props.world.blocked().cropped(body.bounds)));
        } else {
            crumble_piece(context.pieces, piece);
        }
        drop_removed(context.pieces.pieces);
    }
    return move && context.props.bodies.find(body.id) != nullptr ? body.bounds.moved(*move) : Rect{};
}

}  // namespace

bool is_around_fixed_body(const Bodies& bodies, const Body& piece) {
    bool is_around = false;
    bodies.query(piece.bounds, {BodyKind::seesaw, BodyKind::prop}, [&](const Body& other) {
        if (is_around || !ignores_ground(*other.rigid)) return;
        Mask pixels(intersection(piece.bounds, other.bounds));
        draw_body(*other.rigid, pixels);
        is_around = deep_overlap(piece, std::move(pixels)) > 0;
    });
    return is_around;
}

void free_buried_bodies(const BurialContext& context, std::vector<Rect> built, EntityId first_new_id) {
    const Bodies& bodies = context.props.bodies;
    // Where bodies have been moved to without being covered. What they now overlap is only wedged.
    std::vector<Rect> entered;
    for (const Body& piece : bodies.of_kind(BodyKind::piece)) {
        if (piece.id >= first_new_id && is_around_fixed_body(bodies, piece)) entered.push_back(piece.bounds);
    }
    std::map<std::pair<float, EntityId>, Body> stuck;
    bodies.query(everywhere, loose_kinds, [&](const Body& body) {
        if (predicament_of(context, body, built, entered) != Predicament::free)
            stuck.emplace(precedence_of(body), body);
    });
    while (!stuck.empty()) {
        const Body body = stuck.extract(stuck.begin()).mapped();
        // What it was stuck in may have moved since.
        const Predicament predicament = predicament_of(context, body, built, entered);
        if (predicament == Predicament::free) continue;
        const Rect place = dig_out(context, body, predicament);
        if (place.empty()) continue;
        (predicament == Predicament::covered ? built : entered).push_back(place);
        bodies.query(place, loose_kinds, [&](const Body& other) {
            if (precedence_of(body) < precedence_of(other)) stuck.emplace(precedence_of(other), other);
        });
    }
    for (const Body& piece : bodies.of_kind(BodyKind::piece)) {
        if (piece.id >= first_new_id || (is_passing(*piece.rigid) && bodies.is_moving(piece)))
            set_passing(*piece.rigid, is_around_fixed_body(bodies, piece));
    }
}

}  // namespace rubble
