#include "common/world/edit.h"

#include <algorithm>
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

Edit settle_piece_edit(EntityId piece, Placement placement) {
    return {.kind = EditKind::settle_piece,
            .target = piece,
            .numbers = {placement.x, placement.y, placement.angle}};
}

std::optional<Placement> placement_of(const Edit& edit) {
    if (edit.numbers.size() < 3) return std::nullopt;
    return Placement::checked(edit.numbers[0], edit.numbers[1], edit.numbers[2]);
}

Edit crumble_edit(std::span<const Rect> rects, EntityId target) {
    Edit edit{.kind = EditKind::crumble, .at = {rects[0].x, rects[0].y}, .target = target};
    for (const Rect rect : rects)
        edit.numbers.insert(edit.numbers.end(),
                            {rect.x - edit.at.x, rect.y - edit.at.y, rect.width, rect.height});
    return edit;
}

std::vector<Rect> rects_of(const Edit& edit) {
    const auto is_in_range = [](std::int32_t number) { return within_reach(Pixel{number / 2, 0}); };
    if (edit.numbers.size() > 4 * max_crumbled_rects || !within_reach(edit.at) ||
        !std::ranges::all_of(edit.numbers, is_in_range))
        return {};
    std::vector<Rect> rects;
    for (std::span rest = edit.numbers; rest.size() >= 4; rest = rest.subspan(4))
        rects.push_back(Rect{rest[0], rest[1], rest[2], rest[3]}.moved(edit.at));
    return rects;
}

Edit tidy_edit(std::span<const SquarePlace> squares, bool with_coats) {
    Edit edit{.kind = EditKind::tidy, .layer = with_coats};
    for (const auto& [row, column] : squares) edit.numbers.insert(edit.numbers.end(), {column, row});
    return edit;
}

}  // namespace rubble
