#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <box2d/box2d.h>

namespace rubble {

/// Finds which of many boxes overlap one. They are sorted along a Z-order curve and packed eight to a node,
/// which is so quick that the tree is built anew and never rearranged.
class BoxTree {
public:
    BoxTree() = default;
    explicit BoxTree(std::span<const b2AABB> boxes);

    /// Makes a box hold another too.
    void enlarge(int number, const b2AABB& box);
    /// Replaces `numbers` with those of the boxes that overlap or touch this one, in rising order.
    void find(const b2AABB& box, std::vector<int>& numbers) const;

private:
    void find_under(std::size_t level, std::size_t first, const b2AABB& box, std::vector<int>& numbers) const;

    /// The boxes themselves, in the curve's order, and then each level of nodes above them.
    std::vector<std::vector<b2AABB>> levels_;
    /// For each place on the curve, and the other way round.
    std::vector<int> numbers_;
    std::vector<int> places_;
};

/// Without branches, which a search could not predict.
inline bool boxes_overlap(const b2AABB& a, const b2AABB& b) {
    return std::min(std::min(a.upperBound.x - b.lowerBound.x, a.upperBound.y - b.lowerBound.y),
                    std::min(b.upperBound.x - a.lowerBound.x, b.upperBound.y - a.lowerBound.y)) >= 0;
}

}  // namespace rubble
