#include <cmath>

#include "client/paint/palette.h"
#include "client/render/passes.h"
#include "common/core/polygon.h"
#include "common/world/medium.h"

namespace rubble {
namespace {

constexpr Color ladder_color = rgb(0xB9814A);
constexpr int rung_gap_px = 8;
/// A wider zone is drawn as several ladders side by side.
constexpr int widest_ladder_px = 32;
constexpr int wave_height_px = 3;
constexpr float murky_depth_px = 90;

void draw_ladder(const Pen& world, const Polygon& outline, Rect in_view) {
    const Rect bounds = bounds_of(outline);
    const Rect seen = intersection(bounds, in_view.grown(widest_ladder_px));
    if (seen.empty()) return;
    const int columns = (bounds.width + widest_ladder_px - 1) / widest_ladder_px;
    const Pixel cell{bounds.width / columns, rung_gap_px};
    const float half = std::max(2.0F, static_cast<float>(cell.x) / 2 - 1.5F);
    constexpr float half_gap = rung_gap_px / 2.0F;
    for (const auto& [width, color] : {std::pair{3.2F, darker(ladder_color, 0.8F)}, {1.8F, ladder_color}}) {
        for (int y = seen.y - (seen.y - bounds.y) % cell.y; y < seen.bottom(); y += cell.y) {
            for (int x = seen.x - (seen.x - bounds.x) % cell.x; x < seen.right(); x += cell.x) {
                const Vec2 middle = to_vec({x, y}) + to_vec(cell) * 0.5F;
                if (!contains(outline, middle)) continue;
                world.line(middle - Vec2{half, 0}, middle + Vec2{half, 0}, width - 0.3F, color);
                for (const float side : {-half, half}) {
                    world.line(middle + Vec2{side, -half_gap}, middle + Vec2{side, half_gap}, width, color);
                }
            }
        }
    }
}

/// How far the surface lies below the zone's edge.
int trough_px(int x, double seconds) {
    const double swell = std::sin(x * 0.11 + seconds * 2.3) + std::sin(x * 0.047 - seconds * 1.4);
    return round_to_int((swell + 2) / 4 * wave_height_px);
}

void draw_pool(Surface& screen, const Scene& scene, const Camera& camera, const Polygon& outline) {
    const Rect bounds = bounds_of(outline);
    const Rect area = intersection(bounds, camera.area_in_view(screen.size()));
    if (area.empty()) return;
    Mask shape(area.grown(wave_height_px + 1));
    shape.fill_polygon(outline);
    std::vector<int> troughs;
    for (int x = area.x; x < area.right(); ++x) troughs.push_back(trough_px(x, scene.time * tick_seconds));
    const auto on_screen = [&](int x, int y) { return rounded(camera.to_screen(to_vec({x, y}))); };

    constexpr Color foam = rgb(0xE4F6FF, 215);
    for (int y = area.y; y < area.bottom(); ++y) {
        const Color water =
            mixed(rgb(0x2FA4E8, 120), rgb(0x123F8F, 175), static_cast<float>(y - bounds.y) / murky_depth_px);
        const auto color_at = [&](int x) {
            if (x == area.right()) return Color{};
            const int above = y - troughs[x - area.x];
            if (!shape.at({x, y}) || !shape.at({x, above}) || scene.world.blocked().at({x, y}))
                return Color{};
            return shape.at({x, above - 1}) ? water : foam;
        };
        Color run_color;
        int run_start = area.x;
        for (int x = area.x; x <= area.right(); ++x) {
            const Color color = color_at(x);
            if (color == run_color) continue;
            const Pixel corner = on_screen(run_start, y);
            const Pixel size = on_screen(x, y + 1) - corner;
            if (run_color.alpha != 0) fill(screen, {corner.x, corner.y, size.x, size.y}, run_color);
            run_color = color;
            run_start = x;
        }
    }
}

}  // namespace

void draw_ladders(const Pen& world, const Scene& scene, const Camera& camera) {
    for (const auto& [zone, bounds] : active_zones(scene.world.level(), scene.view.zones)) {
        if (zone->drawn && zone->climb)
            draw_ladder(world, zone->outline, camera.area_in_view(world.target().size()));
    }
}

void draw_water(Surface& screen, const Scene& scene, const Camera& camera) {
    for (const auto& [zone, bounds] : active_zones(scene.world.level(), scene.view.zones)) {
        if (zone->drawn && zone->buoyancy > 0) draw_pool(screen, scene, camera, zone->outline);
    }
}

}  // namespace rubble
