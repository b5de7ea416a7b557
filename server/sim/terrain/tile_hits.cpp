#include "server/sim/terrain/tile_hits.h"

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "server/sim/weapons/blast.h"

namespace rubble {
namespace {

/// Whether a tile's middle, its corners and its nearest point to `centre` all are. `to_world` takes points of
/// its home.
template <typename ToWorld>
bool is_shaded(const Level& level, const PieceTile& tile, Vec2 centre, const Mask& shadow, ToWorld to_world) {
    if (shadow.area().empty()) return false;
    const Rect box = level.tile_kinds[tile.kind].shape.area().moved(tile.corner(level));
    const Vec2 low = to_vec({box.x, box.y}) + Vec2{0.5F, 0.5F};
    const Vec2 high = to_vec({box.right(), box.bottom()}) - Vec2{0.5F, 0.5F};
    const Vec2 nearest{std::max(low.x, std::min(centre.x, high.x)),
                       std::max(low.y, std::min(centre.y, high.y))};
    return std::ranges::all_of(
        std::array{nearest, low, high, Vec2{low.x, high.y}, Vec2{high.x, low.y}, (low + high) * 0.5F},
        [&](Vec2 point) {
            const Pixel at = pixel_at(to_world(point));
            return shadow.at(at) || !shadow.area().contains(at);
        });
}

/// `centre` is where the explosion is at the tile's home.
void add_hit_in_reach(const Level& level, const Weapon& weapon, Vec2 centre, const PieceTile& tile,
                      EntityId piece, std::vector<TileHit>& hits) {
    const Rect box = level.tile_kinds[tile.kind].shape.area().moved(tile.corner(level));
    if (!(Blast{centre, static_cast<float>(weapon.shatter_radius)}.strength_on(box) > 0)) return;
    const Blast harm{centre, static_cast<float>(std::max(weapon.shatter_radius, weapon.blast_radius))};
    hits.push_back(
        {tile.address, piece, round_to_int(static_cast<double>(weapon.hit_points) * harm.strength_on(box))});
}

std::vector<TileHit> hits_around(const GroundContext& context, const Weapon& weapon, Vec2 centre,
                                 const Mask& shadow) {
    const World& world = context.ground.world;
    const Rect reach = Blast{centre, static_cast<float>(weapon.shatter_radius)}.bounds();
    std::vector<TileHit> hits;
    for (const TileAddress address : world.breakable_tiles_near(reach)) {
        const PieceTile tile{address, world.cell_at(address) - 1};
        if (!is_shaded(world.level(), tile, centre, shadow, std::identity()))
            add_hit_in_reach(world.level(), weapon, centre, tile, 0, hits);
    }
    context.bodies.query(reach, {BodyKind::piece}, [&](const Body& body) {
        const Obstacle& placed = context.bodies.obstacle(body.id);
        const Vec2 at_home = placed.piece->to_home(placed.frame, centre);
        const auto to_world = [&](Vec2 home) { return placed.piece->to_world(placed.frame, home); };
        for (const PieceTile& tile : placed.piece->tiles) {
            if (!is_shaded(world.level(), tile, at_home, shadow, to_world))
                add_hit_in_reach(world.level(), weapon, at_home, tile, body.id, hits);
        }
    });
    return hits;
}

}  // namespace

void hit_tiles(const GroundContext& context, const Weapon& weapon, const Explosion& explosion,
               const Mask& shadow) {
    const Body* struck = context.bodies.find(explosion.struck);
    const EntityId struck_piece = struck != nullptr ? struck->id : 0;
    if (explosion.struck_tile)
        hit_tile(context, {*explosion.struck_tile, struck_piece, weapon.hit_points}, explosion.by);
    if (weapon.shatter_radius == 0) return;
    for (const TileHit& hit : hits_around(context, weapon, explosion.at, shadow)) {
        if (hit.address != explosion.struck_tile || hit.piece != struck_piece)
            hit_tile(context, hit, explosion.by);
    }
}

}  // namespace rubble
