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

/// Whether a piece overlaps a seesaw or a fixed prop, as the ground that it was may have.
bool is_around_fixed_body(const Bodies& bodies, const Body& piece);

/// Moves props and pieces out of the ground and out of heavier bodies that they are stuck in. `built` is
/// where ground has just been added. A piece that has no way out crumbles, and such a prop is lost. Pieces
/// from `first_new_id` on have just come loose. If no short move frees one from a seesaw or a fixed prop, it
/// passes through.
void free_buried_bodies(const BurialContext& context, std::vector<Rect> built = {},
                        EntityId first_new_id = UINT32_MAX);

}  // namespace rubble
