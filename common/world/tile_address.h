#pragma once

#include <cstdint>
#include <tuple>

#include "common/core/geometry.h"

namespace rubble {

struct TileAddress {
    std::uint16_t layer = 0;
    Pixel cell;

    bool operator==(const TileAddress&) const = default;
    /// By layer, and in reading order.
    friend bool operator<(TileAddress a, TileAddress b) {
        return std::tie(a.layer, a.cell.y, a.cell.x) < std::tie(b.layer, b.cell.y, b.cell.x);
    }
};

}  // namespace rubble
