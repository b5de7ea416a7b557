#include "server/sim/terrain/distance_field.h"

#include <cmath>

namespace rubble {

DistanceField::DistanceField(const Mask& blocked)
    : blocked_(blocked),
      area_(blocked.area().grown(chunk_side_px)),
      columns_((area_.width + chunk_side_px - 1) / chunk_side_px),
      pages_(columns_ * ((area_.height + chunk_side_px - 1) / chunk_side_px)),
      owned_(pages_.size()) {
    open_page_.fill(reach_px * steps_per_px);
}

void DistanceField::forget(Rect edited) {
    const Rect stale = intersection(edited.grown(reach_px + 1), area_).moved({-area_.x, -area_.y});
    if (stale.empty()) return;
    for (int row = stale.y / chunk_side_px; row * chunk_side_px < stale.bottom(); ++row) {
        for (int column = stale.x / chunk_side_px; column * chunk_side_px < stale.right(); ++column) {
            const std::size_t index = row * columns_ + column;
            pages_[index] = nullptr;
            owned_count_ -= owned_[index] ? 1 : 0;
            owned_[index].reset();
        }
    }
}

const DistanceField::Page* DistanceField::build(std::size_t index) {
    const Rect chunk{area_.x + static_cast<int>(index % columns_) * chunk_side_px,
                     area_.y + static_cast<int>(index / columns_) * chunk_side_px, chunk_side_px,
                     chunk_side_px};
    if (!blocked_.any(chunk.grown(1 + reach_px))) return pages_[index] = &open_page_;
    constexpr std::size_t most_pages = 4096;
    if (owned_count_ == most_pages) forget(area_);
    owned_[index] = std::make_unique<Page>();
    ++owned_count_;
    measure(chunk.grown(1), *owned_[index]);
    return pages_[index] = owned_[index].get();
}

/// An exact distance transform, first along columns and then along rows.
void DistanceField::measure(Rect rect, Page& page) const {
    constexpr int side = page_side + 2 * reach_px;
    std::array<std::array<std::int16_t, side>, side> vertical;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; x += chunk_side_px) {
            const std::uint64_t bits = blocked_.row_bits({rect.x - reach_px + x, rect.y - reach_px + y});
            for (int bit = 0; bit < std::min(chunk_side_px, side - x); ++bit) {
                vertical[y][x + bit] = ((bits >> bit) & 1) != 0 ? 0 : reach_px;
            }
        }
    }
    const auto spread = [&](int from, int to) {
        for (int x = 0; x < side; ++x)
            vertical[to][x] = std::min<std::int16_t>(vertical[to][x], vertical[from][x] + 1);
    };
    for (int y = 1; y < side; ++y) spread(y - 1, y);
    for (int y = side - 1; y > 0; --y) spread(y, y - 1);

    static const auto steps_of_square = [] {
        std::array<std::uint8_t, reach_px * reach_px + 1> steps{};
        for (std::size_t square = 0; square < steps.size(); ++square) {
            steps[square] = round_to_int(std::sqrt(square) * steps_per_px);
        }
        return steps;
    }();
    for (int y = 0; y < page_side; ++y) {
        std::array<std::int16_t, side>& squares = vertical[y + reach_px];
        for (std::int16_t& distance : squares) distance *= distance;
        std::array<std::int16_t, page_side> nearest{};
        nearest.fill(reach_px * reach_px);
        for (int dx = -reach_px; dx <= reach_px; ++dx) {
            for (int x = 0; x < page_side; ++x) {
                nearest[x] = std::min<std::int16_t>(nearest[x], squares[x + reach_px + dx] + dx * dx);
            }
        }
        for (int x = 0; x < page_side; ++x) page[y * page_side + x] = steps_of_square[nearest[x]];
    }
}

}  // namespace rubble
