#include "server/sim/terrain/tile_hits.h"

#include <algorithm>
#include <vector>

#include "server/sim/weapons/blast.h"

namespace rubble {
namespace {

/// `centre` is where the explosion is at the tile's home.
void add_hit_in_reach(const Level& level, const Weapon& weapon, Vec2 centre, const PieceTile& tile,
                      EntityId piece, std::vector<TileHit>& hits) {
    const Rect box = level.tile_kinds[tile.kind].shape.area().moved(tile.corner(level));
    if (!(Blast{centre, static_cast<float>(weapon.shatter_radius)}.strength_on(box) > 0)) return;
    const Blast harm{centre, static_cast<float>(std::max(weapon.shatter_radius, weapon.blast_radius))};
    hits.push_back(
        {tile.address, piece, round_to_int(static_cast<double>(weapon.hit_points) * harm.strength_on(box))});
}

std::vector<TileHit> hits_around(const GroundContext& context, const Weapon& weapon, Vec2 centre) {
    const World& world = context.ground.world;
    const Rect reach = Blast{centre, static_cast<float>(weapon.shatter_radius)}.bounds();
    std::vector<TileHit> hits;
    for (const TileAddress address : world.breakable_tiles_near(reach))
        add_hit_in_reach(world.level(), weapon, centre, {address, world.cell_at(address) - 1}, 0, hits);
    context.bodies.query(reach, {BodyKind::piece}, [&](const Body& body) {
        const Obstacle& placed = context.bodies.obstacle(body.id);
        const Vec2 at_home = placed.piece->to_home(placed.frame, centre);
        for (const PieceTile& tile : placed.piece->tiles)
            add_hit_in_reach(world.level(), weapon, at_home, tile, body.id, hits);
    });
    return hits;
}

}  // namespace

void hit_tiles(const GroundContext& context, const Weapon& weapon, const Explosion& explosion) {
    const Body* struck = context.bodies.find(explosion.struck);
    const EntityId struck_piece = struck != nullptr ? struck->id : 0;
    if (explosion.struck_tile)
        hit_tile(context, {*explosion.struck_tile, struck_piece, weapon.hit_points}, explosion.by);
    if (weapon.shatter_radius == 0) return;
    for (const TileHit& hit : hits_around(context, weapon, explosion.at)) {
        if (hit.address != explosion.struck_tile || hit.piece != struck_piece)
            hit_tile(context, hit, explosion.by);
    }
}

}  // namespace rubble
