#pragma once

#include "common/core/random.h"
#include "common/world/disc.h"

namespace rubble {

inline Pixel random_pixel(Random& random, Rect within) {
    const int x = random.integer(within.x, within.right() - 1);
    return {x, random.integer(within.y, within.bottom() - 1)};
}

/// Adds blobs, holes, bars, hairlines and noise to a part of a mask.
inline void scribble(Mask& mask, Rect within, Random& random) {
    for (int i = 0; i < 30; ++i) {
        const Pixel at = random_pixel(random, within);
        const Pixel size = random_pixel(random, {1, 1, 30, 30});
        switch (random.integer(0, 4)) {
            case 0: fill_disc(mask, at, size.x); break;
            case 1: carve_disc(mask, at, size.x, 0); break;
            case 2: mask.fill({at.x, at.y, size.x, size.y}, true); break;
            case 3: mask.fill({at.x, at.y, 3 * size.x, 1}, true); break;
            default:
                for (int dot = 0; dot < 60; ++dot) mask.set(random_pixel(random, {at.x, at.y, 12, 12}), true);
        }
    }
}

}  // namespace rubble
