#include "common/world/edit.h"

#include <span>

#include "common/world/limits.h"
#include "common/world/paint.h"

namespace rubble {
namespace {

void append_corners(const Polygon& outline, Edit& edit) {
    for (const Vec2 corner : outline) {
        const Pixel steps = rounded(corner * edit_corner_steps_per_px);
        edit.numbers.insert(edit.numbers.end(), {steps.x, steps.y});
    }
}

}  // namespace

Edit carve_polygon_edit(const Polygon& outline, EntityId target) {
    Edit edit{.kind = EditKind::carve_polygon, .target = target};
    append_corners(outline, edit);
    return edit;
}

Edit fill_polygon_edit(const Polygon& outline, std::optional<Color> color, MaterialId material) {
    Edit edit{.kind = EditKind::fill_polygon,
              .layer = material,
              .numbers = {color ? 1 << 24 | color->red << 16 | color->green << 8 | color->blue : 0}};
    append_corners(outline, edit);
    return edit;
}

Polygon outline_of(const Edit& edit) {
    std::span numbers = edit.numbers;
    if (edit.kind == EditKind::fill_polygon && !numbers.empty()) numbers = numbers.subspan(1);
    if (numbers.size() < 6 || numbers.size() > 2 * max_edit_corners || numbers.size() % 2 != 0) return {};
    Polygon outline;
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        outline.push_back(to_vec({numbers[i], numbers[i + 1]}) * (1.0F / edit_corner_steps_per_px));
        // What is within reach of the origin may be further from where a piece once was.
        if (!within_reach(outline.back() * 0.25F)) return {};
    }
    return outline;
}

std::optional<Color> coat_of(const Edit& edit) {
    const auto material = static_cast<MaterialId>(edit.layer <= max_materials ? edit.layer : 0);
    if (edit.numbers.empty() || edit.numbers[0] == 0)
        return material != 0 ? std::optional(coat::of(material)) : std::nullopt;
    const auto byte = [&](int shift) { return static_cast<std::uint8_t>(edit.numbers[0] >> shift); };
    return coat::of(material, {byte(16), byte(8), byte(0), 255});
}

}  // namespace rubble
