#pragma once

#include "client/bot/situation.h"

namespace rubble {

/// The longest that a bot holds a stride before it thinks again.
inline constexpr int stride_ticks = 14;

struct Stride {
    std::int8_t move = 0;
    bool jump = false;
    /// It has not arrived, and no safe stride brings it nearer.
    bool stuck = false;
};

/// Rehearses a few strides with the real movement code, and picks the one that lands nearest the destination.
/// One that ends below the level is picked only if all do.
Stride choose_stride(const Situation& situation, Vec2 destination);

/// Whether ground would remain under a click's crater, so that it opens no hole to fall out through.
bool is_safe_to_carve(const Situation& situation, Pixel centre);

}  // namespace rubble
