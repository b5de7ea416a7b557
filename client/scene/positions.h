#pragma once

#include <utility>

#include "common/world/view.h"

// Centres, to a fraction of a pixel.
namespace rubble {

inline Vec2 position_of(const CharacterView& character) {
    // On the ground, a fraction of a pixel in y would only make it hover or sink.
    const MoveState& state = character.state;
    return to_vec(state.centre) +
           to_vec({state.remainder.x, state.grounded ? 0 : state.remainder.y}) * (1.0F / subpixels_per_px);
}

inline Vec2 position_of(const ProjectileView& projectile) {
    return to_vec(projectile.position) * (1.0F / subpixels_per_px);
}

inline std::pair<Vec2, Vec2> ends_of(const JointView& joint) {
    return {to_vec(joint.a) * (1.0F / subpixels_per_px), to_vec(joint.b) * (1.0F / subpixels_per_px)};
}

}  // namespace rubble
