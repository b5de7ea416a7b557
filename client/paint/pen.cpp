#include "client/paint/pen.h"

#include <cmath>

namespace rubble {
namespace {

constexpr int scanlines_per_pixel = 4;
/// Long lines are shaded a piece at a time, or a diagonal would cost its whole bounding box.
constexpr float line_piece_px = 24;
constexpr float max_line_pieces = 1024;

/// `coverage` takes a pixel's centre, and its answer is clamped to [0, 1].
template <typename Coverage>
void shade(Surface& target, Rect area, Color color, Coverage coverage) {
    const Ink ink = ink_of(color);
    for (int y = area.y; y < area.bottom(); ++y) {
        Ink* const row = target.row(y);
        for (int x = area.x; x < area.right(); ++x) {
            const float share = coverage(to_vec({x, y}) + Vec2{0.5F, 0.5F});
            if (share >= 1) {
                blend(row[x], ink);
            } else if (share > 0) {
                blend(row[x], scaled(ink, static_cast<std::uint32_t>(share * 255)));
            }
        }
    }
}

Rect pixels_between(const Surface& surface, Vec2 low, Vec2 high) {
    const Vec2 size = surface.size();
    const auto within = [](float value, float end) { return static_cast<int>(std::clamp(value, 0.0F, end)); };
    const Pixel first{within(low.x, size.x), within(low.y, size.y)};
    return {first.x, first.y, within(high.x + 1, size.x) - first.x, within(high.y + 1, size.y) - first.y};
}

void find_crossings(const Polygon& corners, float y, std::vector<float>& crossings) {
    crossings.clear();
    Vec2 a = corners.back();
    for (const Vec2 b : corners) {
        if ((a.y <= y) != (b.y <= y)) crossings.push_back(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x));
        a = b;
    }
    std::ranges::sort(crossings);
}

/// Adds a step in coverage at `x`, shared between the two pixels that it falls across.
void add_coverage_step(std::vector<float>& steps, float x, float height) {
    const float within = std::clamp(x, 0.0F, static_cast<float>(steps.size() - 2));
    const auto pixel = static_cast<std::size_t>(within);
    const float late = within - static_cast<float>(pixel);
    steps[pixel] += height * (1 - late);
    steps[pixel + 1] += height * late;
}

}  // namespace

Pen Pen::at(Vec2 origin, double degrees, float scale) const {
    Pen inner(*target_, to_surface(origin), scale_ * scale);
    const Rotation turn = degrees == 0 ? Rotation{} : Rotation::of_degrees(degrees);
    const Vec2 axis = frame_.rotation.apply({turn.cos, turn.sin});
    inner.frame_.rotation = {axis.y, axis.x};
    return inner;
}

Rect Pen::pixels_near(Vec2 a, Vec2 b, float reach) const {
    const Vec2 p = to_surface(a);
    const Vec2 q = to_surface(b);
    const float margin = reach * scale_ + 0.5F;
    return pixels_between(*target_, {std::min(p.x, q.x) - margin, std::min(p.y, q.y) - margin},
                          {std::max(p.x, q.x) + margin, std::max(p.y, q.y) + margin});
}

void Pen::glow(Vec2 centre, float radius, Color color) const {
    const Vec2 middle = to_surface(centre);
    const float per_square_px = 1 / (radius * radius * scale_ * scale_ + 1e-3F);
    shade(*target_, pixels_near(centre, centre, radius), color, [&](Vec2 p) {
        const float strength = std::max(0.0F, 1 - dot(p - middle, p - middle) * per_square_px);
        return strength * strength;
    });
}

void Pen::ring(Vec2 centre, float radius, float width, Color color) const {
    const Vec2 middle = to_surface(centre);
    shade(*target_, pixels_near(centre, centre, radius + width), color,
          [&](Vec2 p) { return 0.5F + width / 2 * scale_ - std::abs(length(p - middle) - radius * scale_); });
}

void Pen::line(Vec2 from, Vec2 to, float width, Color color) const {
    const Vec2 start = to_surface(from);
    const Vec2 way = to_surface(to) - start;
    const float per_square_px = 1 / (dot(way, way) + 1e-6F);
    const float pieces = std::min(std::floor(length(way) / line_piece_px) + 1, max_line_pieces);
    const float reach_px = 0.5F + width / 2 * scale_;
    for (int piece = 0; piece < static_cast<int>(pieces); ++piece) {
        const auto first = static_cast<float>(piece);
        const Rect area = pixels_near(from + (to - from) * (first / pieces),
                                      from + (to - from) * ((first + 1) / pieces), width / 2);
        shade(*target_, area, color, [&](Vec2 p) {
            const float along = std::clamp(dot(p - start, way) * per_square_px, 0.0F, 0.9999F);
            if (static_cast<int>(along * pieces) != piece) return 0.0F;
            return reach_px - length(p - start - way * along);
        });
    }
}

/// `coverage` is given how far a pixel lies within the box.
template <typename Coverage>
void Pen::shade_box(Vec2 corner, Vec2 size, float corner_radius, Color color, Coverage coverage) const {
    const Vec2 centre = corner + size * 0.5F;
    const Frame middle{to_surface(centre), frame_.rotation};
    const float radius_px = std::min({corner_radius, size.x / 2, size.y / 2}) * scale_;
    const Vec2 core = size * (scale_ / 2) - Vec2{radius_px, radius_px};
    const Rect area = frame_.rotation.sin == 0 ? pixels_near(corner, corner + size, 0)
                                               : pixels_near(centre, centre, length(size) / 2);
    shade(*target_, area, color, [&](Vec2 p) {
        const Vec2 local = middle.to_local(p);
        const Vec2 out{std::abs(local.x) - core.x, std::abs(local.y) - core.y};
        return coverage(radius_px - (out.x > 0 && out.y > 0 ? length(out) : std::max(out.x, out.y)));
    });
}

void Pen::box(Vec2 corner, Vec2 size, float corner_radius, Color color) const {
    shade_box(corner, size, corner_radius, color, [](float depth_px) { return 0.5F + depth_px; });
}

void Pen::border(Vec2 corner, Vec2 size, float corner_radius, float width, Color color) const {
    shade_box(corner, size, corner_radius, color,
              [&](float depth_px) { return 0.5F + std::min(depth_px, width * scale_ - depth_px); });
}

void Pen::polygon(const Polygon& corners, Color color) const {
    if (corners.size() < 3) return;
    Polygon placed = corners;
    Vec2 low = to_surface(corners[0]);
    Vec2 high = low;
    for (Vec2& corner : placed) {
        corner = to_surface(corner);
        low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
        high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
    const Rect area = pixels_between(*target_, low, high);
    if (area.empty()) return;
    std::vector<float> crossings;
    std::vector<float> steps;
    for (int y = area.y; y < area.bottom(); ++y) {
        steps.assign(area.width + 2, 0);
        for (int scanline = 0; scanline < scanlines_per_pixel; ++scanline) {
            find_crossings(placed, static_cast<float>(y + (scanline + 0.5) / scanlines_per_pixel), crossings);
            for (std::size_t i = 0; i < crossings.size(); ++i) {
                add_coverage_step(steps, crossings[i] - static_cast<float>(area.x),
                                  (i % 2 == 0 ? 1.0F : -1.0F) / scanlines_per_pixel);
            }
        }
        // Starting a little above nothing lets a full pixel reach 1 in spite of rounding.
        float coverage = 1e-3F;
        std::size_t column = 0;
        shade(*target_, {area.x, y, area.width, 1}, color, [&](Vec2) { return coverage += steps[column++]; });
    }
}

void Pen::outline(const Polygon& corners, float width, Color color) const {
    for (std::size_t i = 0; i < corners.size(); ++i) {
        line(corners[i], corners[(i + 1) % corners.size()], width, color);
    }
}

}  // namespace rubble
