#include "server/sim/pieces/impacts.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace rubble {
namespace {

/// A slower piece only shoves. Past this, a mass of 1 takes a hit point for each 20 px/s.
constexpr float harmless_px_per_s = 60;
constexpr float momentum_per_hit_point = 20;
/// One fall is one blow, though it goes on for some ticks.
constexpr Tick ticks_between_blows = ticks_in(0.5);

/// Tiles take no harm from a gentler landing, however much they carry.
constexpr float gentle_px_per_s = 150;
/// A lone tile that is stopped from this speed takes landing_hit_points. More takes more, by the energy.
constexpr float hard_px_per_s = 420;
constexpr float landing_hit_points = 10;
constexpr float most_hit_points = 1e6F;

/// Gives 0 for one whom the piece has only just struck.
int take_blow(PieceBody& piece, float mass, EntityId victim, float closing_px_per_s, Tick tick) {
    const float harm = mass * (closing_px_per_s - harmless_px_per_s) / momentum_per_hit_point;
    const auto is_victim = [&](const auto& blow) { return blow.first == victim; };
    if (harm < 1 || std::ranges::any_of(piece.victims, is_victim)) return 0;
    piece.victims.emplace_back(victim, tick);
    return round_to_int(std::min(harm, most_hit_points));
}

/// Whether a piece that moved by `shift` went into or through a box. Brushing past it does not count.
bool swept_into(const Obstacle& piece, Rect box, Vec2 shift) {
    const Vec2 size = to_vec({box.width, box.height});
    const Vec2 centre = to_vec({box.x, box.y}) + size * 0.5F;
    const Vec2 half = size * 0.5F - (std::abs(shift.y) > std::abs(shift.x) ? Vec2{0.9F, 0} : Vec2{0, 0.9F});
    const int steps = 1 + static_cast<int>(length(shift) / std::min(size.x, size.y));
    for (int step = 0; step < steps; ++step) {
        if (piece.piece->overlaps(
                piece.frame, centre + shift * (static_cast<float>(step) / static_cast<float>(steps)), half))
            return true;
    }
    return false;
}

/// Whether a piece that has run into a character comes down on it, or drives it against the ground beside it.
bool pins(const Obstacle& piece, Rect box, Vec2 shift, const Mask& blocked) {
    const Rect head{box.x, box.y - 1, box.width, box.height / 2};
    if (shift.y > 0 && swept_into(piece, head, shift)) return true;
    const Pixel way = rounded(shift * (1 + 2 / length(shift)));
    return blocked.any(box.moved({way.x, std::min(way.y, 0)}));
}

void crush_characters(const CharacterContext& context, PieceBody& piece) {
    const Obstacle placed = context.bodies.obstacle(piece.id);
    const Rect swept = enclosing(placed.bounds, piece.shape->bounds(piece.earlier.frame));
    std::vector<Body> near;
    context.bodies.query(swept, {BodyKind::character}, [&](const Body& body) { near.push_back(body); });
    for (const Body& body : near) {
        Character& character = *find_component(context.characters, body.id);
        const Vec2 shift = placed.frame.to_world(piece.earlier.frame.to_local(body.centre)) - body.centre;
        if (character.state.support == piece.id || shift == Vec2{} || !swept_into(placed, body.bounds, shift))
            continue;
        // A piece that was lifted out of the ground has moved far, but has no speed.
        const Vec2 velocity = piece.earlier.velocity_at(body.centre);
        const Vec2 heading = shift * (1 / length(shift));
        const float fleeing =
            dot(to_vec(character.state.velocity), heading) / (subpixels_per_px * step_seconds);
        const float closing = dot(velocity, heading) - std::max(fleeing, 0.0F);
        // A character that can give way is only knocked aside, however heavy the piece.
        const bool is_pinned = pins(placed, body.bounds, shift, context.world.blocked());
        const float mass = is_pinned ? piece.mass() : std::min(piece.mass(), 1.0F);
        const int hit_points = take_blow(piece, mass, body.id, closing, context.tick);
        if (hit_points > 0 && hurt(context, character, hit_points, piece.freed_by))
            knock(character, heading * closing);
    }
}

bool is_fast(const PieceBody& piece) {
    const Rect area = piece.shape->shape.area();
    const float rim_px_per_s =
        std::abs(piece.earlier.spin_rad_per_s) * length(to_vec({area.width, area.height}));
    return length(piece.earlier.velocity_px_per_s) + rim_px_per_s > harmless_px_per_s;
}

void note_touch(PieceBody& piece, const b2Contact& contact, b2Body& other) {
    const Frame frame = piece.motion().frame;
    const b2WorldManifold touch = manifold_from(*piece.body, contact);
    piece.touches.push_back(
        {static_cast<EntityId>(other.GetUserData().pointer),
         piece.shape->to_home(frame, to_px(touch.points[0])),
         piece.shape->to_home(frame, to_px(touch.points[contact.GetManifold()->pointCount - 1])),
         {touch.normal.x, touch.normal.y}});
}

/// How fast a piece goes outwards at a touch.
float speed_into(const PieceTouch& touch, const PieceMotion& motion) {
    return dot(motion.velocity_at(motion.place_of((touch.first + touch.last) * 0.5F)), touch.normal);
}

void crush_enemies(const PropContext& context, PieceBody& piece, Tick tick) {
    for (const PieceTouch& touch : piece.touches) {
        const Prop* enemy = find_component(context.props, touch.other);
        if (enemy == nullptr || enemy->kind != PropClass::enemy) continue;
        const float closing =
            speed_into(touch, piece.earlier) - dot(to_px(enemy->footing.velocity), touch.normal);
        const int hit_points = take_blow(piece, piece.mass(), touch.other, closing, tick);
        if (hit_points > 0) hurt_prop(context, enemy->id, hit_points, piece.freed_by);
    }
}

/// A contact's point lies a little outside the pixels. Null where they are terrain.
const PieceTile* tile_near(const Piece& piece, const Level& level, Vec2 home) {
    for (const float down : {0.0F, -1.5F, 1.5F}) {
        for (const float across : {0.0F, -1.5F, 1.5F}) {
            const Pixel pixel = pixel_at(home + Vec2{across, down});
            if (piece.shape.at(pixel)) return piece.tile_at(level, pixel);
        }
    }
    return nullptr;
}

void break_landing_tiles(const GroundContext& context, const PieceBody& piece) {
    const Level& level = context.ground.world.level();
    const PieceMotion now = piece.motion();
    // They all point into one array, so they are in its order.
    std::map<const PieceTile*, float> jolts;
    for (const PieceTouch& touch : piece.touches) {
        // A bounce makes the change of speed greater, but not the blow.
        const float jolt_px_per_s = speed_into(touch, piece.earlier) - std::max(speed_into(touch, now), 0.0F);
        if (jolt_px_per_s < gentle_px_per_s) continue;
        const int steps = 1 + static_cast<int>(length(touch.last - touch.first) / 4);
        for (int step = 0; step < steps; ++step) {
            const float share = (static_cast<float>(step) + 0.5F) / static_cast<float>(steps);
            const Vec2 home = touch.first + (touch.last - touch.first) * share;
            if (const PieceTile* tile = tile_near(*piece.shape, level, home))
                jolts[tile] = std::max(jolts[tile], jolt_px_per_s);
        }
    }
    float struck_px = 0;
    for (const auto& jolt : jolts)
        struck_px += static_cast<float>(level.tile_kinds[jolt.first->kind].shape.count());
    for (const auto& [tile, jolt_px_per_s] : jolts) {
        const float hardness = jolt_px_per_s / hard_px_per_s;
        const float blow = hardness * hardness * static_cast<float>(piece.shape->mass_px) / struck_px;
        if (blow < 1) continue;
        hit_tile(
            context,
            {tile->address, piece.id, round_to_int(std::min(blow * landing_hit_points, most_hit_points))},
            piece.freed_by);
    }
}

}  // namespace

void note_piece_touches(Pieces& pieces, std::span<const Prop> props) {
    const bool has_enemies = std::ranges::find(props, PropClass::enemy, &Prop::kind) != props.end();
    for (PieceBody& piece : pieces.bodies) {
        if ((!has_enemies && piece.shape->tiles.empty()) || !is_fast(piece)) continue;
        for (const b2ContactEdge* edge = piece.body->GetContactList(); edge != nullptr; edge = edge->next) {
            if (is_pressing(*edge->contact)) note_touch(piece, *edge->contact, *edge->other);
        }
    }
}

void resolve_piece_impacts(Pieces& pieces, const GroundContext& ground, const CharacterContext& characters,
                           const PropContext& props) {
    for (PieceBody& piece : pieces.bodies) {
        std::erase_if(piece.victims,
                      [&](const auto& blow) { return characters.tick - blow.second >= ticks_between_blows; });
        if (!is_fast(piece)) continue;
        crush_characters(characters, piece);
        crush_enemies(props, piece, characters.tick);
        if (!piece.shape->tiles.empty()) break_landing_tiles(ground, piece);
        piece.touches.clear();
    }
}

}  // namespace rubble
