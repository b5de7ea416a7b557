#include "common/world/movement.h"

#include <cmath>
#include <cstdlib>

#include "common/core/time.h"

namespace rubble {
namespace {

constexpr int max_fall_subpixels = 10 * subpixels_per_px;
constexpr Pixel one_down{0, 1};

int subpixels_a_tick(double px_per_s) {
    return round_to_int(px_per_s * subpixels_per_px / ticks_per_second);
}

int sign_of(int value) {
    return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
}

/// Adds to a remainder, and takes the whole pixels out of it.
int take_pixels(int& remainder, int subpixels) {
    remainder += subpixels;
    const int pixels = remainder / subpixels_per_px;
    remainder %= subpixels_per_px;
    return pixels;
}

/// One character's tick, step by step.
class Mover {
public:
    Mover(MoveState state, const Surroundings& surroundings) : state_(state), around_(surroundings) {}

    MoveState run(int direction, bool jump) {
        const bool rode = ride();
        const Pixel carried_to = state_.centre;
        if (!get_clear()) return state_;
        const bool could_jump = state_.velocity.y >= 0 && supported(state_.centre);
        if (could_jump && jump) state_.velocity.y = -subpixels_a_tick(body().jump_speed);
        state_.grounded = could_jump && state_.velocity.y >= 0;
        walk(direction);
        fall();
        // Keeping the old anchor, when nothing but the support moved it, stops roundings from adding up.
        take_hold(rode && state_.centre == carried_to);
        return state_;
    }

    MoveState stand() {
        state_.grounded = supported(state_.centre);
        take_hold(false);
        return state_;
    }

private:
    const CharacterSettings& body() const { return around_.settings.character; }
    Rect box_at(Pixel centre) const { return character_box(centre, body()); }
    bool fits(Pixel centre) const { return is_free(centre, around_); }
    bool supported(Pixel centre) const { return !fits(centre + one_down); }

    /// The place on the support that slips least from the anchor, though it may rise or sink as the support
    /// tilts.
    std::optional<Pixel> seat_near(Vec2 anchor, const Obstacle& support) const {
        const Rotation turn = support.frame.rotation;
        const Vec2 along = std::abs(turn.cos) >= std::abs(turn.sin) ? turn.apply({1, 0}) : turn.apply({0, 1});
        std::optional<Pixel> best;
        float least_cost = 0;
        for (const int dy : {0, -1, 1, -2, 2, -3, 3}) {
            for (const int dx : {0, -1, 1, -2, 2}) {
                const Pixel place = rounded(anchor) + Pixel{dx, dy};
                const Vec2 offset = to_vec(place) - anchor;
                const float cost = 8 * std::abs(dot(offset, along)) + std::abs(cross(offset, along));
                if (best && cost >= least_cost) continue;
                if (!support.overlaps(box_at(place + one_down)) || !fits(place)) continue;
                best = place;
                least_cost = cost;
            }
        }
        return best;
    }

    /// Follows the support as far as the static world allows, and says whether it stayed seated.
    bool ride() {
        const auto support =
            std::find_if(around_.obstacles.begin(), around_.obstacles.end(),
                         [&](const Obstacle& obstacle) { return obstacle.id == state_.support; });
        if (support == around_.obstacles.end()) return false;
        const Vec2 anchor = support->frame.to_world(to_vec(state_.anchor) * (1.0F / subpixels_per_px));
        constexpr float longest_carry_px = 128;
        if (!(length(anchor - to_vec(state_.centre)) <= longest_carry_px)) return false;
        const std::optional<Pixel> seat = seat_near(anchor, *support);
        const Pixel target = seat.value_or(rounded(anchor));
        const auto slide = [&](Pixel step) {
            if (step == Pixel{} || around_.blocked.any(box_at(state_.centre + step))) return false;
            state_.centre = state_.centre + step;
            return true;
        };
        while (slide({sign_of(target.x - state_.centre.x), 0}) ||
               slide({0, sign_of(target.y - state_.centre.y)})) {
        }
        return state_.centre == seat;
    }

    bool get_clear() {
        if (fits(state_.centre)) return true;
        constexpr int longest_nudge_px = 16;
        const std::optional<Pixel> place =
            nearest_free_place(state_.centre, longest_nudge_px, around_, around_.blocked);
        state_.centre = place.value_or(state_.centre);
        return place.has_value();
    }

    /// One pixel sideways, up a step or down a slope if the character is on its feet.
    bool stride(int side) {
        Pixel next = state_.centre + Pixel{side, 0};
        for (int rise = 1; !fits(next); ++rise) {
            if (!state_.grounded || rise > body().max_step || !fits(state_.centre - Pixel{0, rise}))
                return false;
            --next.y;
        }
        state_.centre = next;
        if (!state_.grounded) return true;
        for (int drop = 0; drop <= body().max_step; ++drop) {
            if (!supported(next + Pixel{0, drop})) continue;
            state_.centre.y += drop;
            return true;
        }
        state_.grounded = false;
        return true;
    }

    void walk(int direction) {
        const int speed = direction * subpixels_a_tick(body().walk_speed) + state_.velocity.x;
        const int pixels = take_pixels(state_.remainder.x, speed);
        for (int i = 0; i < std::abs(pixels); ++i) {
            if (stride(sign_of(pixels))) continue;
            state_.remainder.x = 0;
            state_.velocity.x = 0;
            break;
        }
        // A blast's push dies away: soon on the ground, slowly in the air.
        state_.velocity.x = state_.velocity.x * (state_.grounded ? 48 : 63) / 64;
    }

    void fall() {
        if (!state_.grounded) {
            const int gravity = subpixels_a_tick(around_.settings.physics.gravity * tick_seconds);
            state_.velocity.y = std::min(state_.velocity.y + gravity, max_fall_subpixels);
            const int pixels = take_pixels(state_.remainder.y, state_.velocity.y);
            const Pixel step{0, sign_of(pixels)};
            int moved = 0;
            for (; moved < std::abs(pixels) && fits(state_.centre + step); ++moved)
                state_.centre = state_.centre + step;
            state_.grounded = state_.velocity.y >= 0 && supported(state_.centre);
            if (moved == std::abs(pixels) && !state_.grounded) return;
        }
        state_.velocity.y = 0;
        state_.remainder.y = 0;
    }

    void take_hold(bool keep_anchor) {
        const Rect feet = box_at(state_.centre + one_down);
        const bool on_a_body = state_.grounded && !around_.blocked.any(feet);
        if (on_a_body && keep_anchor) return;
        state_.support = 0;
        state_.anchor = {};
        if (!on_a_body) return;
        for (const Obstacle& obstacle : around_.obstacles) {
            if (!obstacle.overlaps(feet)) continue;
            state_.support = obstacle.id;
            state_.anchor = rounded(obstacle.frame.to_local(to_vec(state_.centre)) * subpixels_per_px);
            return;
        }
    }

    MoveState state_;
    const Surroundings& around_;
};

}  // namespace

MoveState standing_at(Pixel centre, const Surroundings& surroundings) {
    return Mover({.centre = centre}, surroundings).stand();
}

MoveState move(MoveState state, const Input& input, const Surroundings& surroundings) {
    if (state.frozen) return Mover(state, surroundings).run(0, false);
    return Mover(state, surroundings).run(sign_of(input.move), input.jump);
}

}  // namespace rubble
