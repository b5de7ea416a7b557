#include "client/render/colliders.h"

#include <bit>

#include "common/core/polygon.h"
#include "common/world/movement.h"

namespace rubble {
namespace {

void draw_mask_edges(Surface& target, const World& world, const Camera& camera) {
    const Mask& blocked = world.blocked();
    const Pixel first = pixel_at(camera.corner);
    const Pixel size = pixel_at(target.size() * (1 / camera.zoom)) + Pixel{2, 2};
    const Rect area = intersection({first.x, first.y, size.x, size.y}, blocked.area());
    const int dot_px = std::max(1, round_to_int(camera.zoom));
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); x += 64) {
            const std::uint64_t inner = blocked.row_bits({x - 1, y}) & blocked.row_bits({x + 1, y}) &
                                        blocked.row_bits({x, y - 1}) & blocked.row_bits({x, y + 1});
            for (std::uint64_t edge = blocked.row_bits({x, y}) & ~inner; edge != 0; edge &= edge - 1) {
                const Pixel pixel{x + std::countr_zero(edge), y};
                const Pixel at = rounded(camera.to_screen(to_vec(pixel)));
                fill(target, {at.x, at.y, dot_px, dot_px},
                     rgb(world.terrain().at(pixel) ? 0xFF2BD6 : 0xFFE600));
            }
        }
    }
}

}  // namespace

void draw_colliders(const Pen& world, const Scene& scene, const Camera& camera) {
    const Level& level = scene.world.level();
    const float width = 1.5F / camera.zoom;
    draw_mask_edges(world.target(), scene.world, camera);
    for (const Zone& zone : level.zones) world.outline(zone.outline, width, rgb(0xFF8426));
    for (const Spawn& spawn : level.spawns) world.ring(to_vec(spawn.centre), 4, width, white);
    for (const Obstacle& obstacle : obstacles_in(scene.view, scene.world)) {
        for (const Polygon& part : obstacle.parts) world.outline(part, width, rgb(0x00F0FF));
    }
    for (const CharacterView& character : scene.view.characters) {
        if (!character.alive) continue;
        const Rect box = character_box(character.state, scene.settings);
        world.outline(box_polygon(to_vec({box.x, box.y}), to_vec({box.width, box.height})), width,
                      character.state.grounded ? rgb(0x5BFF57) : white);
    }
}

}  // namespace rubble
