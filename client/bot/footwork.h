#pragma once

#include "client/bot/rehearsal.h"

namespace rubble {

/// Rehearses a few strides, and picks the one that lands nearest the destination. One that ends below the
/// level is picked only if all do. Nothing if it has not arrived, and no safe stride brings it nearer.
std::optional<Stride> choose_stride(const Situation& situation, Vec2 destination);

/// Whether ground would remain under a click's crater, so that it opens no hole to fall out through.
bool is_safe_to_carve(const Situation& situation, Pixel centre);

}  // namespace rubble
