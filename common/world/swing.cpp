#include "common/world/swing.h"

#include <cmath>

namespace rubble {
namespace {

/// Floats are too coarse for subpixels at the end of a long rope.
struct Arm {
    double x = 0;
    double y = 0;

    double length() const { return std::sqrt(x * x + y * y); }
    Arm moved(Pixel by) const { return {x + by.x, y + by.y}; }
    /// The way to where it would end if it were that long.
    Pixel change_to(double wanted) const {
        const double stretch = wanted / std::max(length(), 1.0) - 1;
        return {round_to_int(x * stretch), round_to_int(y * stretch)};
    }
};

/// What takes `next` back to the rope's length. It pulls along the rope as that lies now: pulling along
/// `next` would brake every swing.
Pixel tension(Arm now, Arm next, double length) {
    const double reach = std::max(now.length(), 1.0);
    const double along = (next.x * now.x + next.y * now.y) / reach;
    const double across = (next.y * now.x - next.x * now.y) / reach;
    if (along <= 0 || std::abs(across) > length / 4) return next.change_to(length);
    return now.change_to(reach + std::sqrt(length * length - across * across) - along);
}

Arm arm_of(const MoveState& state, Pixel centre) {
    const Pixel way = centre - state.rope.point;
    return Arm{1.0 * way.x * subpixels_per_px, 1.0 * way.y * subpixels_per_px}.moved(state.remainder);
}

}  // namespace

int rope_reach(const MoveState& state, Pixel centre) {
    return round_to_int(std::min(arm_of(state, centre).length(), 1e9));
}

Pixel swing_on_rope(MoveState& state, int climb, const Build& build, int hauled) {
    constexpr int longest = max_rope_px * subpixels_per_px;
    constexpr int give = 2 * subpixels_per_px;
    const Arm arm = arm_of(state, state.centre);
    const int reach = rope_reach(state, state.centre);
    int& length = state.rope.length;
    // What pushes a character further off pulls out more rope, and does not turn it into a catapult.
    length = std::max(length, reach - give - hauled);
    const int shortest = std::min(length, build.height / 2 * subpixels_per_px);
    const bool is_taut = reach >= length - give;
    if (climb < 0) length = std::max(shortest, std::min(length, reach) - build.walk);
    if (climb > 0 && is_taut) length += build.walk;
    length = std::clamp(length, 1, longest);

    // Climbing and taking up the give move the character, but leave it no speed.
    const Pixel reeled = reach > length || (climb > 0 && is_taut) ? arm.change_to(length) : Pixel{};
    const Arm now = arm.moved(reeled);
    const Arm next = now.moved(state.velocity);
    if (next.length() > length) state.velocity = state.velocity + tension(now, next, length);
    return reeled + state.velocity;
}

}  // namespace rubble
