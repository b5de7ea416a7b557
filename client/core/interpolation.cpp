#include "client/core/interpolation.h"

#include <algorithm>

namespace rubble {
namespace {

/// Nothing carries a character this fast, so it was put there.
constexpr double teleport_px_per_tick = 40;

int blend(int from, int to, double fraction) {
    return from + round_to_int((to - from) * fraction);
}

Pixel blend(Pixel from, Pixel to, double fraction) {
    return {blend(from.x, to.x, fraction), blend(from.y, to.y, fraction)};
}

/// The same direction, within half a turn of 0.
int wrap_steps(int angle, int turn) {
    return angle - floor_div(angle + turn / 2, turn) * turn;
}

int blend_angle(int from, int to, int turn, double fraction) {
    return from + blend(0, wrap_steps(to - from, turn), fraction);
}

Aim blend_aim(Aim from, Aim to, double fraction) {
    return static_cast<Aim>(blend_angle(from, to, 1 << 16, fraction));
}

Pose blend(Pose from, Pose to, double fraction) {
    constexpr int turn = 360 * angle_steps_per_degree;
    const int angle = blend_angle(from.angle, to.angle, turn, fraction);
    return {blend(from.x, to.x, fraction), blend(from.y, to.y, fraction),
            angle == from.angle ? angle : wrap_steps(angle, turn)};
}

/// Calls `move` for each body that is in both lists. They are usually in the same order.
template <typename Body, typename Number>
void for_pairs(std::vector<Body>& from, const std::vector<Body>& to, Number Body::*number, auto move) {
    auto hint = to.begin();
    for (Body& body : from) {
        auto later = std::ranges::find(hint, to.end(), body.*number, number);
        if (later == to.end()) continue;
        move(body, *later);
        hint = later + 1;
    }
}

}  // namespace

View interpolate(const View& from, const View& to, double fraction) {
    View view = from;
    if (!(fraction > 0)) return view;
    fraction = std::min(fraction, 1.0);
    const double reach_px = teleport_px_per_tick * std::clamp<Tick>(to.tick - from.tick, 1, 4);
    for_pairs(view.characters, to.characters, &CharacterView::slot, [&](auto& character, const auto& later) {
        const bool jumped = length(to_vec(later.state.centre - character.state.centre)) > reach_px;
        if (!character.alive || !later.alive || character.deaths != later.deaths || jumped) return;
        character.state.centre = blend(character.state.centre, later.state.centre, fraction);
        character.aim = blend_aim(character.aim, later.aim, fraction);
    });
    for (std::size_t i = 0; i < std::min(view.seesaws.size(), to.seesaws.size()); ++i) {
        view.seesaws[i].pose = blend(view.seesaws[i].pose, to.seesaws[i].pose, fraction);
    }
    for_pairs(view.props, to.props, &PropView::id,
              [&](auto& prop, const auto& later) { prop.pose = blend(prop.pose, later.pose, fraction); });
    for_pairs(view.projectiles, to.projectiles, &ProjectileView::id,
              [&](auto& projectile, const auto& later) {
                  projectile.position = blend(projectile.position, later.position, fraction);
                  projectile.heading = blend_aim(projectile.heading, later.heading, fraction);
              });
    for_pairs(view.bursts, to.bursts, &BurstView::id, [&](BurstView& burst, const BurstView& later_burst) {
        for_pairs(burst.blocks, later_burst.blocks, &BlockView::part, [&](BlockView& block, BlockView later) {
            block.x = blend(block.x, later.x, fraction);
            block.y = blend(block.y, later.y, fraction);
            block.angle =
                blend_angle(block.angle, later.angle, block_angle_steps, fraction) & (block_angle_steps - 1);
        });
    });
    return view;
}

}  // namespace rubble
