#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

#include "common/world/rect_tree.h"

// Finds the items of a list whose `bounds` overlap an area, without looking at them all.
//
// The index is a RectTree. It is never updated, only dropped when the list changes, and it is built only once
// so many searches have gone through the whole list that it would have paid. So moving an item costs nothing,
// nor does a short list. A search gives the same items in the same order with the tree or without, so it is
// no part of any state.
namespace rubble {

class BoundsIndex {
public:
    /// Call it whenever an item comes, goes or gets other bounds.
    void invalidate() {
        searches_ = 0;
        ++version_;
    }

private:
    template <typename Item>
    friend class Indexed;

    static constexpr std::size_t fewest_items = 32;
    static constexpr std::size_t searches_to_build = 32;
    /// Places in the list.
    using Found = std::array<std::uint32_t, 96>;

    std::uint32_t version_ = 0;
    mutable std::size_t searches_ = 0;
    mutable RectTree tree_;
};

/// A span that can be searched by area, perhaps with the index that its owner keeps.
template <typename Item>
class Indexed : public std::span<const Item> {
public:
    Indexed() = default;
    template <std::ranges::contiguous_range Items>
    Indexed(const Items& items, const BoundsIndex* index = nullptr)  // NOLINT(google-explicit-constructor)
        : std::span<const Item>(items), index_(index) {}

    /// Asks about the items that overlap the area, in order, until `test` is true. That may search too, and
    /// may move items, but may not add or remove any.
    template <typename Test>
    bool any_in(Rect area, Test test) const {
        std::size_t next = 0;
        if (is_indexed()) {
            BoundsIndex::Found found;
            const std::uint32_t version = index_->version_;
            const std::size_t count = index_->tree_.find(area, found);
            for (std::size_t i = 0; count <= found.size() && index_->version_ == version; ++i) {
                if (i == count) return false;
                if (test((*this)[found[i]])) return true;
                next = found[i] + 1;
            }
        }
        return std::any_of(this->begin() + static_cast<std::ptrdiff_t>(next), this->end(),
                           [&](const Item& item) { return overlap(item.bounds, area) && test(item); });
    }

    template <typename Visit>
    void for_each_in(Rect area, Visit visit) const {
        any_in(area, [&](const Item& item) {
            visit(item);
            return false;
        });
    }

private:
    bool is_indexed() const {
        if (index_ == nullptr || this->size() < BoundsIndex::fewest_items) return false;
        if (++index_->searches_ == BoundsIndex::searches_to_build) {
            std::vector<Rect> bounds;
            bounds.reserve(this->size());
            for (const Item& item : *this) bounds.push_back(item.bounds);
            index_->tree_ = RectTree(bounds);
        }
        return index_->searches_ >= BoundsIndex::searches_to_build;
    }

    const BoundsIndex* index_ = nullptr;
};

}  // namespace rubble
