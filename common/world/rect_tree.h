#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/core/geometry.h"

namespace rubble {

/// A packed R-tree: rectangles sorted along a Z-order curve, under nodes that each hold eight of the level
/// below. That is so quick to build that it is built anew and never rearranged.
class RectTree {
public:
    RectTree() = default;
    explicit RectTree(std::span<const Rect> rects);

    /// Makes one of them hold another rectangle too.
    void enlarge(std::size_t number, Rect rect);
    /// Writes the numbers of those that overlap an area, in rising order, and gives how many there are. If
    /// that is more than `numbers` holds, they are of no use.
    std::size_t find(Rect area, std::span<std::uint32_t> numbers) const;

private:
    /// With its four edges ready to compare. An empty one is inside out.
    struct Box {
        int left = 0;
        int top = 0;
        int right = 0;
        int bottom = 0;

        static Box of(Rect rect);
        void take_in(const Box& other);
    };

    void find_under(std::size_t level, std::size_t first, const Box& area, std::span<std::uint32_t> numbers,
                    std::size_t& count) const;

    /// The rectangles themselves, in the curve's order, and then each level of nodes above them.
    std::vector<std::vector<Box>> levels_;
    /// For each place on the curve, and the other way round.
    std::vector<std::uint32_t> numbers_;
    std::vector<std::uint32_t> places_;
};

}  // namespace rubble
