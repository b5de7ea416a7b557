#include "common/world/imprint.h"
#include "common/world/limits.h"
#include "common/world/world.h"

namespace rubble {
namespace {

/// The pixels of loose terrain within an edit's rectangles.
Mask crumbled_by(const Edit& edit, const Level& level, const Mask& terrain, const Paint& paint) {
    const std::vector<Rect> rects = rects_of(edit);
    Rect area;
    for (const Rect rect : rects) area = enclosing(area, intersection(rect, terrain.area()));
    Mask wanted(area);
    for (const Rect rect : rects) wanted.fill(rect, true);
    wanted.keep(loose_pixels(area, level, terrain, paint));
    return wanted;
}

}  // namespace

Rect World::settle_piece(const Edit& edit) {
    const std::shared_ptr<const Piece> settled = piece(edit.target);
    const std::optional<Placement> placement = placement_of(edit);
    if (!settled || !placement) return {};
    const Mask shape = imprint_of(*settled, *placement, blocked_);
    put_piece(settled->id, nullptr);
    additions_.paint.deposits.overlay(deposits_of(*settled, *placement, shape, *level_));
    terrain_.stamp(shape);
    summarise_chunks(shape.area());
    rebuild_blocked(shape.area());
    return shape.bounds();
}

Rect World::deposit(const Edit& edit) {
    const std::optional<Deposits> deposits = deposits_from(edit.numbers, *level_, terrain_.area());
    if (!deposits) return {};
    additions_.paint.deposits.overlay(*deposits);
    Rect touched;
    for (const auto& entry : deposits->squares()) {
        const Mask shape = pixels_of(*deposits, intersection(square_rect(entry.first), terrain_.area()));
        terrain_.stamp(shape);
        summarise_chunks(shape.area());
        rebuild_blocked(shape.area());
        touched = enclosing(touched, shape.bounds());
    }
    return touched;
}

Rect World::crumble_from(Mask& terrain, const Paint& paint, const Edit& edit) const {
    const Mask gone = crumbled_by(edit, *level_, terrain, paint);
    terrain.erase(gone);
    return gone.bounds();
}

void World::tidy(const Edit& edit) {
    if (edit.numbers.size() > 2 * max_tidied_squares) return;
    // Under bare air an edge would grow.
    const Color dropped = level_->has_edges() ? coat::refilled : CoatTraits::bare;
    for (std::size_t i = 0; i + 1 < edit.numbers.size(); i += 2) {
        if (!squares_under(terrain_.area()).contains({edit.numbers[i], edit.numbers[i + 1]})) continue;
        Mask air(square_rect({edit.numbers[i + 1], edit.numbers[i]}));
        air.fill(air.area(), true);
        air.erase(terrain_);
        additions_.paint.deposits.change(air, [](const Deposit& /*old*/) { return Deposit{}; });
        if (edit.layer == 1)
            additions_.paint.coats.change(
                air, [&](Color old) { return coat::has_own_color(old) ? dropped : old; });
    }
}

}  // namespace rubble
