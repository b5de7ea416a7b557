#include "server/sim/terrain/finish.h"

#include <algorithm>
#include <optional>

namespace rubble {
namespace {

constexpr float ground_friction = 0.6F;

/// An outline may lie up to a pixel outside the mask.
std::optional<MaterialId> material_under(const World& world, Vec2 point, Vec2 inward) {
    for (const float depth_px : {0.5F, 0.5F + outline_tolerance_px}) {
        const Pixel pixel = pixel_at(point + inward * depth_px);
        if (world.blocked().at(pixel)) return world.material_at(pixel);
    }
    return std::nullopt;
}

}  // namespace

b2FixtureDef fixture_made_of(const Material& material) {
    b2FixtureDef fixture;
    fixture.friction = material.friction.value_or(ground_friction);
    fixture.restitution = material.bounce.value_or(0);
    fixture.restitutionThreshold = rebound_threshold(fixture.restitution);
    return fixture;
}

std::vector<std::pair<Outline, MaterialId>> split_by_material(const Outline& outline, Pixel corner,
                                                              const World& world) {
    std::vector<std::pair<Outline, MaterialId>> stretches;
    Outline stretch{{outline.points[0]}, outline.before, outline.after};
    std::optional<MaterialId> material;
    for (std::size_t i = 1; i < outline.points.size(); ++i) {
        const Vec2 from = outline.points[i - 1];
        const Vec2 line = outline.points[i] - from;
        const Vec2 inward = Vec2{-line.y, line.x} * (1 / length(line));
        const int steps = std::max(1, floor_to_int(length(line)));
        const Vec2 step = line * (1 / static_cast<float>(steps));
        for (int taken = 0; taken < steps; ++taken) {
            const Vec2 start = from + step * static_cast<float>(taken);
            const std::optional<MaterialId> here =
                material_under(world, to_vec(corner) + start + step * 0.5F, inward);
            if (here && material && here != material) {
                if (taken > 0) stretch.points.push_back(start);
                stretch.after = outline.points[i];
                const Vec2 before = stretch.points[stretch.points.size() - 2];
                stretches.emplace_back(std::exchange(stretch, {{start}, before, outline.after}), *material);
            }
            if (here) material = here;
        }
        stretch.points.push_back(outline.points[i]);
    }
    stretches.emplace_back(std::move(stretch), material.value_or(0));
    return stretches;
}

}  // namespace rubble
