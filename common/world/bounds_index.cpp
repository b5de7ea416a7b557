#include "common/world/bounds_index.h"

namespace rubble {
namespace {

constexpr std::size_t boxes_in_a_box = 8;

/// A coordinate in steps of 8 px, with a gap after each of its 16 bits.
std::uint64_t spread_bits(int px) {
    auto bits = static_cast<std::uint64_t>(std::clamp(px / 8 + 0x8000, 0, 0xFFFF));
    bits = (bits | bits << 8) & 0x00FF'00FF;
    bits = (bits | bits << 4) & 0x0F0F'0F0F;
    bits = (bits | bits << 2) & 0x3333'3333;
    return (bits | bits << 1) & 0x5555'5555;
}

}  // namespace

void BoundsIndex::build(const std::vector<Rect>& bounds) const {
    std::vector<std::uint64_t> keys(bounds.size());
    for (std::size_t i = 0; i < bounds.size(); ++i) {
        const Rect box = bounds[i];
        keys[i] = (spread_bits(box.x + box.width / 2) | spread_bits(box.y + box.height / 2) << 1) << 32 | i;
    }
    std::sort(keys.begin(), keys.end());
    places_.clear();
    levels_.assign(1, {});
    for (const std::uint64_t key : keys) {
        places_.push_back(static_cast<std::uint32_t>(key));
        levels_[0].push_back(bounds[places_.back()]);
    }
    while (levels_.back().size() > boxes_in_a_box) {
        const std::vector<Rect>& below = levels_.back();
        std::vector<Rect> above((below.size() + boxes_in_a_box - 1) / boxes_in_a_box);
        for (std::size_t i = 0; i < below.size(); ++i)
            above[i / boxes_in_a_box] = enclosing(above[i / boxes_in_a_box], below[i]);
        levels_.push_back(std::move(above));
    }
}

bool BoundsIndex::descend(std::size_t level, std::size_t first, Rect area, Found& found,
                          std::size_t& count) const {
    const std::vector<Rect>& boxes = levels_[level];
    const std::size_t end = std::min(first + boxes_in_a_box, boxes.size());
    for (std::size_t i = first; i < end; ++i) {
        if (!overlap(boxes[i], area)) continue;
        if (level > 0 ? !descend(level - 1, i * boxes_in_a_box, area, found, count) : count == found.size())
            return false;
        if (level == 0) found[count++] = places_[i];
    }
    return true;
}

std::size_t BoundsIndex::search(Rect area, Found& found) const {
    std::size_t count = 0;
    if (!descend(levels_.size() - 1, 0, area, found, count)) return found.size() + 1;
    std::sort(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(count));
    return count;
}

}  // namespace rubble
