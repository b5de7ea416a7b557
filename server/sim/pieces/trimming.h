#pragma once

#include "server/sim/pieces/pieces.h"

namespace rubble {

/// Carves out of a piece, and of nothing else, what lies in or within two pixels of a mask over the world,
/// and shatters its tiles there. Its body is as it was until the pieces next settle.
void trim_piece(const PieceContext& context, const PieceBody& piece, const Mask& covered);

}  // namespace rubble
