#include "common/world/rect_tree.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <numeric>

namespace rubble {
namespace {

constexpr std::size_t children_a_node = 8;

/// A coordinate in steps of 8 px, with a gap after each of its 16 bits.
std::uint64_t spread_bits(int px) {
    auto bits = static_cast<std::uint64_t>(std::clamp(px / 8 + 0x8000, 0, 0xFFFF));
    bits = (bits | bits << 8) & 0x00FF'00FF;
    bits = (bits | bits << 4) & 0x0F0F'0F0F;
    bits = (bits | bits << 2) & 0x3333'3333;
    return (bits | bits << 1) & 0x5555'5555;
}

/// By their upper halves, a byte at a time. Equals keep their order.
void sort_by_place(std::vector<std::uint64_t>& keys) {
    constexpr std::size_t fewest_to_count = 128;
    if (keys.size() < fewest_to_count) return static_cast<void>(std::ranges::sort(keys));
    std::vector<std::uint64_t> sorted(keys.size());
    for (int shift = 32; shift < 64; shift += 8) {
        std::array<std::uint32_t, 256> next{};
        for (const std::uint64_t key : keys) ++next[key >> shift & 0xFF];
        if (next[keys[0] >> shift & 0xFF] == keys.size()) continue;
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (const std::uint64_t key : keys) sorted[next[key >> shift & 0xFF]++] = key;
        keys.swap(sorted);
    }
}

using FourEdges [[gnu::vector_size(16)]] = std::int32_t;

}  // namespace

RectTree::Box RectTree::Box::of(Rect rect) {
    return rect.empty() ? Box{INT_MAX, INT_MAX, INT_MIN, INT_MIN}
                        : Box{rect.x, rect.y, rect.right(), rect.bottom()};
}

void RectTree::Box::take_in(const Box& other) {
    *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
             std::max(bottom, other.bottom)};
}

RectTree::RectTree(std::span<const Rect> rects) : levels_(1), numbers_(rects.size()), places_(rects.size()) {
    std::vector<std::uint64_t> keys(rects.size());
    for (std::size_t i = 0; i < rects.size(); ++i) {
        const Rect rect = rects[i];
        keys[i] =
            (spread_bits(rect.x + rect.width / 2) | spread_bits(rect.y + rect.height / 2) << 1) << 32 | i;
    }
    sort_by_place(keys);
    levels_[0].resize(rects.size());
    for (std::uint32_t place = 0; place < keys.size(); ++place) {
        numbers_[place] = static_cast<std::uint32_t>(keys[place]);
        places_[numbers_[place]] = place;
        levels_[0][place] = Box::of(rects[numbers_[place]]);
    }
    while (levels_.back().size() > children_a_node) {
        const std::vector<Box>& children = levels_.back();
        std::vector<Box> nodes((children.size() + children_a_node - 1) / children_a_node, Box::of({}));
        for (std::size_t i = 0; i < children.size(); ++i) nodes[i / children_a_node].take_in(children[i]);
        levels_.push_back(std::move(nodes));
    }
}

void RectTree::enlarge(std::size_t number, Rect rect) {
    std::size_t place = places_[number];
    for (std::vector<Box>& level : levels_) {
        level[place].take_in(Box::of(rect));
        place /= children_a_node;
    }
}

std::size_t RectTree::find(Rect area, std::span<std::uint32_t> numbers) const {
    std::size_t count = 0;
    if (!numbers_.empty()) find_under(levels_.size() - 1, 0, Box::of(area), numbers, count);
    if (count <= numbers.size()) std::ranges::sort(numbers.first(count));
    return count;
}

void RectTree::find_under(std::size_t level, std::size_t first, const Box& area,
                          std::span<std::uint32_t> numbers, std::size_t& count) const {
    const std::span boxes = std::span(levels_[level]).subspan(first);
    // All four edges at once, and without branches, which a search could not predict. Inverting the bits of
    // the far edges turns their comparisons round.
    const FourEdges far{0, 0, -1, -1};
    const FourEdges limits = FourEdges{area.right, area.bottom, area.left, area.top} ^ far;
    unsigned hits = 0;
    for (std::size_t i = 0; i < std::min(children_a_node, boxes.size()); ++i) {
        const auto halves =
            std::bit_cast<std::array<std::uint64_t, 2>>((std::bit_cast<FourEdges>(boxes[i]) ^ far) < limits);
        hits |= static_cast<unsigned>((halves[0] & halves[1]) == UINT64_MAX) << i;
    }
    for (; hits != 0 && count <= numbers.size(); hits &= hits - 1) {
        const std::size_t place = first + std::countr_zero(hits);
        if (level > 0) {
            find_under(level - 1, place * children_a_node, area, numbers, count);
        } else if (++count <= numbers.size()) {
            numbers[count - 1] = numbers_[place];
        }
    }
}

}  // namespace rubble
