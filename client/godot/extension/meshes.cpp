#include "meshes.h"

#include <cmath>
#include <numbers>
#include <vector>

namespace rubble::godot {
namespace {

constexpr std::array<RubblePoint, 4> unit_square{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
/// Keeps the edge of a figure from showing its neighbour in the picture.
constexpr float texel_inset = 0.01F;

struct Mesh {
    std::int32_t picture = -1;
    bool is_concave = false;
    std::vector<RubblePoint> points;
    std::vector<RubblePoint> texels;
    std::vector<FloatColor> colors;
    std::vector<std::int32_t> indices;
};

bool is_concave(std::span<const RubblePoint> outline) {
    bool turns_left = false;
    bool turns_right = false;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const RubblePoint a = outline[i];
        const RubblePoint b = outline[(i + 1) % outline.size()];
        const RubblePoint c = outline[(i + 2) % outline.size()];
        const float turn = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
        turns_left |= turn < 0;
        turns_right |= turn > 0;
    }
    return turns_left && turns_right;
}

RubblePoint texel_at(const RubbleFigure& figure, RubblePoint share) {
    if ((figure.flips & RUBBLE_FLIP_HORIZONTAL) != 0) share.x = 1 - share.x;
    if ((figure.flips & RUBBLE_FLIP_VERTICAL) != 0) share.y = 1 - share.y;
    if ((figure.flips & RUBBLE_FLIP_DIAGONAL) != 0) std::swap(share.x, share.y);
    const auto along = [](std::int32_t start, std::int32_t size, float part) {
        return static_cast<float>(start) + texel_inset + part * (static_cast<float>(size) - 2 * texel_inset);
    };
    const RubbleRect source = figure.source;
    return {along(source.x, source.width, share.x), along(source.y, source.height, share.y)};
}

void add_figure(Mesh& mesh, const RubbleFigure& figure, std::span<const RubblePoint> outline) {
    const float radians = figure.angle_degrees * std::numbers::pi_v<float> / 180;
    const float cosine = std::cos(radians);
    const float sine = std::sin(radians);
    const auto add_corner = [&](RubblePoint local) {
        mesh.points.push_back({figure.origin.x + local.x * cosine - local.y * sine,
                               figure.origin.y + local.x * sine + local.y * cosine});
        mesh.colors.emplace_back(figure.color);
    };
    const auto first = static_cast<std::int32_t>(mesh.points.size());
    for (const RubblePoint corner : outline) add_corner(corner);
    if (figure.picture >= 0) {
        for (const RubblePoint share : unit_square) {
            add_corner({figure.box_corner.x + share.x * figure.box_size.x,
                        figure.box_corner.y + share.y * figure.box_size.y});
            mesh.texels.push_back(texel_at(figure, share));
        }
    }
    if (mesh.is_concave) return;
    for (std::int32_t last = first + 2; last < std::ssize(mesh.points); ++last)
        mesh.indices.insert(mesh.indices.end(), {first, last - 1, last});
}

}  // namespace

Variant meshes_of(std::span<const RubbleFigure> figures) {
    std::vector<Mesh> meshes;
    for (const RubbleFigure& figure : figures) {
        const std::span outline(figure.outline, static_cast<std::size_t>(figure.outline_count));
        if (figure.picture < 0 && outline.size() < 3) continue;
        const bool concave = is_concave(outline);
        if (meshes.empty() || concave || meshes.back().is_concave || meshes.back().picture != figure.picture)
            meshes.push_back({figure.picture, concave});
        add_figure(meshes.back(), figure, outline);
    }
    Variant list = Variant::array(Type::dictionary);
    for (const Mesh& mesh : meshes) {
        list.append(Variant::dictionary({{"picture", mesh.picture},
                                         {"points", std::span(mesh.points)},
                                         {"texels", std::span(mesh.texels)},
                                         {"colors", std::span(mesh.colors)},
                                         {"indices", std::span(mesh.indices)}}));
    }
    return list;
}

}  // namespace rubble::godot
