#include <bit>

#include "client/render/passes.h"
#include "client/render/stress.h"
#include "client/scene/positions.h"
#include "common/core/polygon.h"
#include "common/world/entity_lookup.h"
#include "common/world/medium.h"
#include "common/world/movement.h"

namespace rubble {
namespace {

constexpr Color joint_color = rgb(0xB356F0);
constexpr Color body_color = rgb(0x00F0FF);

/// Calls visit(pixel) for each set pixel in an area that has a clear one beside it.
template <typename Visit>
void for_each_edge_pixel(const Mask& mask, Rect within, Visit visit) {
    const Rect area = intersection(within, mask.area());
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); x += 64) {
            const std::uint64_t inner = mask.row_bits({x - 1, y}) & mask.row_bits({x + 1, y}) &
                                        mask.row_bits({x, y - 1}) & mask.row_bits({x, y + 1});
            for (std::uint64_t edge = mask.row_bits({x, y}) & ~inner; edge != 0; edge &= edge - 1)
                visit(Pixel{x + std::countr_zero(edge), y});
        }
    }
}

void draw_mask_edges(Surface& target, const Scene& scene, const Camera& camera) {
    const World& world = scene.world;
    const Rect seen = camera.area_in_view(target.size());
    const int dot_px = std::max(1, round_to_int(camera.zoom));
    const auto dot = [&](Vec2 middle, Color color) {
        const Pixel at = rounded(camera.to_screen(middle - Vec2{0.5F, 0.5F}));
        fill(target, {at.x, at.y, dot_px, dot_px}, color);
    };
    const auto middle_of = [](Pixel pixel) { return to_vec(pixel) + Vec2{0.5F, 0.5F}; };
    for_each_edge_pixel(world.blocked(), seen, [&](Pixel pixel) {
        dot(middle_of(pixel), rgb(world.terrain().at(pixel) ? 0xFF2BD6 : 0xFFE600));
    });
    const Mask& platforms = world.level().platforms;
    for_each_edge_pixel(platforms, seen, [&](Pixel pixel) {
        if (!platforms.at(pixel - Pixel{0, 1})) dot(middle_of(pixel), rgb(0x5BFF57));
    });
    for (const PieceView& placed : scene.view.pieces) {
        const auto piece = world.piece(placed.id);
        const Frame frame = placed.pose.frame();
        if (!piece || !overlap(piece->bounds(frame), seen)) continue;
        for_each_edge_pixel(piece->shape, piece->shape.area(),
                            [&](Pixel pixel) { dot(piece->to_world(frame, middle_of(pixel)), body_color); });
    }
}

}  // namespace

void draw_colliders(const Pen& world, const Scene& scene, const Camera& camera) {
    const Level& level = scene.world.level();
    const float width = 1.5F / camera.zoom;
    if (scene.settings.terrain.stress) draw_stress(world, scene, camera.area_in_view(world.target().size()));
    draw_mask_edges(world.target(), scene, camera);
    for (const Zone& zone : level.zones) world.outline(zone.outline, width, rgb(0xFF8426));
    for (const ZoneView& zone : scene.view.zones) world.outline(zone_of(zone).outline, width, rgb(0xFF8426));
    for (const Polygon& anchor : level.anchors) world.outline(anchor, width, rgb(0xF0413A));
    for (const JointView& joint : scene.view.joints) {
        const auto [a, b] = ends_of(joint);
        world.line(a, b, width, joint_color);
        for (const Vec2 end : {a, b}) world.ring(end, 3, width, joint_color);
    }
    for (const PropView& prop : scene.view.props) {
        const auto shape = shape_of(prop, scene.world);
        if (shape == nullptr || is_solid(prop, level)) continue;
        const Pen pen = world.at(prop.pose.position(), prop.pose.degrees());
        for (const Polygon& part : shape->parts) pen.outline(part, width, rgb(0xFF8426));
    }
    for (const Spawn& spawn : level.spawns) world.ring(to_vec(spawn.centre), 4, width, white);
    for (const Obstacle& obstacle : obstacles_in(scene.view, scene.world)) {
        for (const Polygon& part : obstacle.parts) world.outline(part, width, body_color);
    }
    for_each_character(scene.view, [&](const CharacterView& character) {
        if (!character.alive) return;
        const Rect box = character_box(character.state, scene.settings);
        world.outline(box_polygon(to_vec({box.x, box.y}), to_vec({box.width, box.height})), width,
                      character.state.grounded ? rgb(0x5BFF57) : white);
    });
}

}  // namespace rubble
