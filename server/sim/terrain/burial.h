#pragma once

#include <vector>

#include "server/sim/joints/joints.h"
#include "server/sim/pieces/pieces.h"
#include "server/sim/props/props.h"

namespace rubble {

struct BurialContext {
    PropContext props;
    PieceContext pieces;
    JointContext joints;
};

/// Moves props and pieces out of the ground and out of heavier bodies that they are stuck in. `built` is
/// where ground has just been added. A piece that has no way out crumbles, and such a prop is lost. Pieces
/// from `first_new_id` on have just come loose.
void free_buried_bodies(const BurialContext& context, std::vector<Rect> built = {},
                        EntityId first_new_id = UINT32_MAX);

}  // namespace rubble
