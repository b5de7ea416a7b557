#include <cmath>

#include "client/paint/palette.h"
#include "client/render/passes.h"
#include "client/scene/characters.h"
#include "client/scene/positions.h"

namespace rubble {
namespace {

constexpr Color hemp_color = rgb(0xD9B26F);
constexpr Color metal_color = rgb(0xAEB8CB);
constexpr float rope_strand_px = 4;
constexpr int max_rope_strands = 512;
constexpr int max_coils = 24;

void draw_path(const Pen& pen, const Polygon& points, float width, Color color) {
    for (std::size_t i = 1; i < points.size(); ++i) pen.line(points[i - 1], points[i], width, color);
}

/// Slack hangs as a parabola of about the rope's length.
void draw_rope(const Pen& world, Vec2 a, Vec2 b, float length_px) {
    const float span = length(b - a);
    const float slack = std::max(0.0F, length_px - span - 1);
    if (!world.sees((a + b) * 0.5F, span / 2 + slack + 2)) return;
    const float sag = std::sqrt(3 * span * slack / 8 + slack * slack / 4);
    const int strands = std::clamp(round_to_int((span + slack) / rope_strand_px), 1, max_rope_strands);
    Polygon points;
    for (int i = 0; i <= strands; ++i) {
        const float along = static_cast<float>(i) / static_cast<float>(strands);
        points.push_back(a + (b - a) * along + Vec2{0, 4 * sag * along * (1 - along)});
    }
    draw_path(world, points, 3, darker(hemp_color, 0.8F));
    for (int i = 0; i < strands; ++i) {
        world.line(points[i], points[i + 1], 1.7F, i % 2 == 0 ? hemp_color : darker(hemp_color, 0.22F));
    }
}

void draw_spring(const Pen& world, Vec2 a, Vec2 b, int rest_px) {
    const float span = length(b - a);
    if (span < 1) return;
    const Vec2 along = (b - a) * (1 / span);
    const Vec2 across{-along.y * 4, along.x * 4};
    const float lead = std::min(6.0F, span / 6);
    const int bends = 2 * std::clamp(rest_px / 9, 3, max_coils);
    Polygon points{a, a + along * lead};
    for (int i = 0; i < bends; ++i) {
        const float share = (static_cast<float>(i) + 0.5F) / static_cast<float>(bends);
        points.push_back(a + along * (lead + (span - 2 * lead) * share) +
                         across * (i % 2 == 0 ? 1.0F : -1.0F));
    }
    points.insert(points.end(), {b - along * lead, b});
    draw_path(world, points, 2.6F, outline_color);
    draw_path(world, points, 1.3F, metal_color);
}

void draw_rod(const Pen& world, Vec2 a, Vec2 b) {
    world.line(a, b, 4, outline_color);
    world.line(a, b, 2.4F, darker(metal_color, 0.2F));
}

void draw_bolt(const Pen& world, Vec2 at, float radius) {
    world.disc(at, radius + 0.8F, outline_color);
    world.disc(at, radius, metal_color);
    world.disc(at, radius * 0.4F, darker(metal_color, 0.6F));
}

void draw_plate(const Pen& world, Vec2 at) {
    world.box(at - Vec2{3.4F, 3.4F}, {6.8F, 6.8F}, 1.4F, outline_color);
    world.box(at - Vec2{2.6F, 2.6F}, {5.2F, 5.2F}, 0.8F, metal_color);
    for (const float side : {-1.1F, 1.1F}) world.disc(at + Vec2{side, side}, 0.6F, outline_color);
}

}  // namespace

void draw_links(const Pen& world, const Scene& scene) {
    for (const JointView& joint : scene.view.joints) {
        const auto [a, b] = ends_of(joint);
        if (joint.kind == JointKind::rope) {
            draw_rope(world, a, b, static_cast<float>(joint.length_px));
        } else if (joint.kind == JointKind::spring) {
            draw_spring(world, a, b, joint.length_px);
        } else if (length(b - a) > 3) {
            draw_rod(world, a, b);
        }
    }
    for_each_character(scene.view, [&](const CharacterView& character) {
        const std::optional<Vec2> end = rope_end_of(character);
        if (!end || !character.alive) return;
        draw_rope(world, *end, position_of(character),
                  static_cast<float>(character.state.rope.length) / subpixels_per_px);
        draw_bolt(world, *end, 1.8F);
    });
}

void draw_fastenings(const Pen& world, const Scene& scene) {
    for (const JointView& joint : scene.view.joints) {
        const auto [a, b] = ends_of(joint);
        for (const Vec2 end : {a, b}) {
            if (joint.kind == JointKind::weld) {
                draw_plate(world, end);
            } else {
                draw_bolt(world, end, joint.kind == JointKind::hinge ? 2.0F : 1.6F);
            }
            if (length(b - a) <= 3) break;
        }
    }
}

}  // namespace rubble
