#include "server/sim/physics/box_tree.h"

#include <bit>
#include <cstdint>

namespace rubble {
namespace {

constexpr std::size_t children_a_node = 8;

/// A coordinate in metres as 16 bits of half a metre each, with a gap after every bit.
std::uint32_t spread_bits(float metres) {
    auto bits = static_cast<std::uint32_t>(std::clamp(2 * metres + 16'384, 0.0F, 65'535.0F));
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

}  // namespace

BoxTree::BoxTree(std::span<const b2AABB> boxes) : levels_(1), places_(boxes.size()) {
    std::vector<std::uint64_t> keys(boxes.size());
    for (std::size_t number = 0; number < boxes.size(); ++number) {
        const b2Vec2 centre = boxes[number].GetCenter();
        keys[number] = std::uint64_t{spread_bits(centre.x) | spread_bits(centre.y) << 1} << 32 | number;
    }
    std::ranges::sort(keys);
    levels_[0].reserve(boxes.size());
    numbers_.reserve(boxes.size());
    for (const std::uint64_t key : keys) {
        const auto number = static_cast<int>(key & UINT32_MAX);
        places_[number] = static_cast<int>(numbers_.size());
        numbers_.push_back(number);
        levels_[0].push_back(boxes[number]);
    }
    while (levels_.back().size() > children_a_node) {
        const std::vector<b2AABB>& children = levels_.back();
        std::vector<b2AABB> nodes;
        for (std::size_t i = 0; i < children.size(); ++i) {
            if (i % children_a_node == 0) nodes.push_back(children[i]);
            nodes.back().Combine(children[i]);
        }
        levels_.push_back(std::move(nodes));
    }
}

void BoxTree::enlarge(int number, const b2AABB& box) {
    std::size_t place = places_[number];
    for (std::vector<b2AABB>& level : levels_) {
        level[place].Combine(box);
        place /= children_a_node;
    }
}

void BoxTree::find(const b2AABB& box, std::vector<int>& numbers) const {
    numbers.clear();
    if (!numbers_.empty()) find_under(levels_.size() - 1, 0, box, numbers);
    std::ranges::sort(numbers);
}

void BoxTree::find_under(std::size_t level, std::size_t first, const b2AABB& box,
                         std::vector<int>& numbers) const {
    const std::vector<b2AABB>& boxes = levels_[level];
    unsigned hits = 0;
    for (std::size_t i = 0; i < std::min(children_a_node, boxes.size() - first); ++i)
        hits |= (boxes_overlap(boxes[first + i], box) ? 1U : 0U) << i;
    for (; hits != 0; hits &= hits - 1) {
        const std::size_t place = first + std::countr_zero(hits);
        if (level == 0) {
            numbers.push_back(numbers_[place]);
        } else {
            find_under(level - 1, place * children_a_node, box, numbers);
        }
    }
}

}  // namespace rubble
