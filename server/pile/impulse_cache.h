#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/core/archive.h"

namespace rubble::pile {

struct Impulses {
    /// If the first is negative, it is the speed of a rebound that is due.
    std::array<float, 2> points{};
    float tangent = 0;

    float push() const { return points[0] + points[1]; }
    Impulses scaled(float by) const { return {{points[0] * by, points[1] * by}, tangent * by}; }
};

/// What a block's contacts pushed with in the last tick that solved them, which the next one starts from. A
/// contact between two blocks is kept by the lower slot, under the other. No key is 0.
class ImpulseCache {
public:
    Impulses find(std::uint32_t key) const { return impulses_[place_of(key)]; }

    void clear() {
        keys_ = {};
        count_ = 0;
    }

    /// For a key that it does not have. It does nothing if it is full, or there is nothing to keep.
    void add(std::uint32_t key, const Impulses& impulses) {
        if (count_ == capacity) return;
        const bool matters = impulses.push() != 0;
        keys_[count_] = matters ? key : 0;
        impulses_[count_ + 1] = impulses;
        count_ += matters ? 1 : 0;
    }

    void set(std::uint32_t key, const Impulses& impulses) {
        if (const std::uint32_t place = place_of(key); place != 0) {
            impulses_[place] = impulses;
        } else {
            add(key, impulses);
        }
    }

    void serialize(Archive& archive);

private:
    static constexpr std::uint32_t capacity = 8;

    /// From 1, or 0 if it is not there. Without a branch, this compiles to a few vector instructions.
    std::uint32_t place_of(std::uint32_t key) const {
        std::uint32_t place = 0;
        for (std::uint32_t i = 0; i < capacity; ++i) place = std::max(place, keys_[i] == key ? i + 1 : 0);
        return place;
    }

    std::array<std::uint32_t, capacity> keys_{};
    std::uint32_t count_ = 0;
    /// The first stays zero.
    std::array<Impulses, capacity + 1> impulses_{};
};

}  // namespace rubble::pile
