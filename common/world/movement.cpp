// A character is an upright box with no Box2D body. It moves a whole pixel at a time, first across and then
// up or down, and tests its box at each pixel, so nothing is too thin to stop it. What is left of a pixel is
// carried over in subpixels. A tick goes: follow the body underfoot, get out of any body that has moved in,
// feel the zones, and then swing, or walk and fall. The server and a client's prediction run this same code
// on the same quantised state and poses, which is why they agree exactly.

#include "common/world/movement.h"

#include <cmath>
#include <cstdlib>
#include <utility>

#include "common/core/polygon.h"
#include "common/world/free_place.h"
#include "common/world/medium.h"
#include "common/world/swing.h"

namespace rubble {
namespace {

constexpr int max_fall_subpixels = 10 * subpixels_per_px;
constexpr Pixel one_down{0, 1};
/// A body that goes further in a tick was put there, and takes nobody along.
constexpr float longest_carry_px = 128;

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

Rect knot_at(Pixel point) {
    return Rect{point.x, point.y, 1, 1}.grown(2);
}

const Obstacle* find_obstacle(const Surroundings& surroundings, EntityId id) {
    if (id == 0) return nullptr;
    const auto found = std::ranges::lower_bound(surroundings.obstacles, id, {}, &Obstacle::id);
    return found != surroundings.obstacles.end() && found->id == id ? &*found : nullptr;
}

Pixel anchor_on(const Obstacle& body, Pixel point) {
    return rounded(body.frame.to_local(to_vec(point)) * subpixels_per_px);
}

Vec2 place_of_anchor(const Obstacle& body, Pixel anchor) {
    return body.frame.to_world(to_vec(anchor) * (1.0F / subpixels_per_px));
}

int scaled(int value, float factor) {
    return static_cast<int>(static_cast<float>(value) * factor);
}

/// One character's tick, step by step.
class Mover {
public:
    Mover(MoveState state, const Surroundings& surroundings)
        : state_(state), around_(surroundings), build_(build_of(surroundings.settings, state.tuning)) {}

    MoveState run(int direction, int climb, bool jump) {
        drops_ = climb > 0;
        const Pixel start = state_.centre;
        const bool rode = ride();
        const Pixel carried_to = state_.centre;
        const int hauled = follow_rope();
        if (!get_clear()) return state_;
        if (!rode && !supported(state_.centre)) slip_off(carried_to - start);
        feel_zones();
        // A whole pixel at once, since one tick's fall would not get it past the platform's top.
        if (drops_ && state_.grounded && on_platform(state_.centre) && fits(state_.centre + one_down))
            ++state_.centre.y;
        if (hangs(climb)) {
            swing(direction, climb, hauled);
        } else {
            go(direction, climb, jump);
        }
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
    Rect box_at(Pixel centre) const { return build_.box_at(centre); }
    bool fits(Pixel centre) const { return around_.is_free(box_at(centre)); }
    bool supported(Pixel centre) const {
        return !fits(centre + one_down) || (!drops_ && on_platform(centre));
    }
    bool can_step(Pixel way) const {
        return way.y > 0 ? !supported(state_.centre) : fits(state_.centre + way);
    }

    bool on_platform(Pixel centre) const { return around_.has_platform(rows_under(box_at(centre))); }

    /// By its middle or by its soles, so that it climbs until its feet are level with the top.
    bool on_ladder(Pixel centre) const {
        const auto holds = [&](const ActiveZone& near, Pixel pixel) {
            return near.zone->climb && near.bounds.contains(pixel) &&
                   contains(near.zone->outline, to_vec(pixel) + Vec2{0.5F, 0.5F});
        };
        return zones_.any_in(box_at(centre).grown(1), [&](const ActiveZone& near) {
            return holds(near, centre) || holds(near, {centre.x, box_at(centre).bottom()});
        });
    }

    void feel_zones() {
        if (!around_.known_zones && around_.level != nullptr)
            found_zones_ = active_zones(*around_.level, around_.added_zones);
        zones_ = around_.known_zones.value_or(found_zones_);
        medium_ = medium_in(zones_, box_at(state_.centre),
                            {0, static_cast<float>(state_.remainder.y) / subpixels_per_px},
                            to_vec(state_.velocity) * (1.0F / subpixels_per_px));
        build_.gravity = round_to_int(static_cast<float>(build_.gravity) * medium_.pull());
        if (medium_.drag == 0) return;
        const float kept = kept_speed(medium_.drag);
        state_.velocity = {scaled(state_.velocity.x, kept), scaled(state_.velocity.y, kept)};
        build_.walk = scaled(build_.walk, 1 / (1 + medium_.drag / 8));
    }

    bool has_head_out() const {
        const Rect box = box_at(state_.centre);
        return medium_in(zones_, {box.x, box.y, box.width, 1}).buoyancy <= 0;
    }

    /// On its feet, on a ladder, in the water or in the air.
    void go(int direction, int climb, bool jump) {
        const bool swims = medium_.buoyancy > 0;
        const bool stands = state_.velocity.y >= 0 && supported(state_.centre);
        const bool climbs = state_.velocity.y >= 0 && on_ladder(state_.centre);
        const bool surfaces = swims && state_.velocity.y >= -build_.walk && has_head_out();
        const bool jumps = jump && (stands || climbs || surfaces);
        if (jumps) {
            state_.velocity.y = -build_.jump;
        } else if (swims && !climbs) {
            stroke(jump ? -1 : climb);
        }
        state_.grounded = stands && state_.velocity.y >= 0;
        walk(direction, climbs && !jumps);
        if (state_.velocity.y >= 0 && on_ladder(state_.centre)) return climb_ladder(climb);
        if (build_.gravity < 0) state_.grounded = false;
        fall();
    }

    /// Gains speed up or down, as far as its walking pace, and faster than gravity or lift takes it away.
    void stroke(int way) {
        const int lacking = build_.walk - way * state_.velocity.y;
        state_.velocity.y += way * std::clamp(lacking, 0, build_.walk / 6 + std::abs(build_.gravity));
    }

    void climb_ladder(int way) {
        state_.velocity.y = 0;
        const int pixels = take_pixels(state_.remainder.y, way * build_.walk);
        const Pixel step{0, sign_of(pixels)};
        for (int i = 0; i < std::abs(pixels); ++i) {
            if (!can_step(step) || (step.y < 0 && !on_ladder(state_.centre + step))) break;
            state_.centre = state_.centre + step;
        }
        state_.grounded = supported(state_.centre);
    }

    /// A character on its feet walks as far as its rope lets it.
    bool hangs(int climb) const {
        if (state_.rope.length == 0) return false;
        return climb != 0 || state_.velocity.y < 0 || !supported(state_.centre) ||
               rope_reach(state_, state_.centre) > state_.rope.length + 2 * subpixels_per_px;
    }

    bool is_held_back(Pixel next) const {
        return state_.rope.length != 0 &&
               rope_reach(state_, next) > std::max(state_.rope.length, rope_reach(state_, state_.centre));
    }

    /// Moves the rope's point with the body that it is tied to, and gives how far, in subpixels. A client may
    /// not know a distant body, so it is left to the server to drop the rope when that body goes.
    int follow_rope() {
        Rope& rope = state_.rope;
        if (rope.holds_ground && !is_still_tied(rope, around_)) rope = {};
        const Obstacle* body = find_obstacle(around_, rope.body);
        if (body == nullptr) return 0;
        const Vec2 point = place_of_anchor(*body, rope.anchor);
        if (!(length(point - to_vec(rope.point)) <= longest_carry_px)) {
            rope = {};
            return 0;
        }
        const Pixel before = std::exchange(rope.point, rounded(point));
        return round_to_int(length(to_vec(rope.point - before)) * subpixels_per_px);
    }

    void swing(int direction, int climb, int hauled) {
        constexpr int ticks_to_walking_pace = 30;
        Pixel& velocity = state_.velocity;
        velocity =
            limited_speed(velocity + Pixel{direction * build_.walk / ticks_to_walking_pace, build_.gravity});
        const Pixel way = limited_speed(swing_on_rope(state_, climb, build_, hauled));
        const Pixel pixels{take_pixels(state_.remainder.x, way.x), take_pixels(state_.remainder.y, way.y)};
        if (!drift({sign_of(pixels.x), 0}, std::abs(pixels.x))) velocity.x = state_.remainder.x = 0;
        if (!drift({0, sign_of(pixels.y)}, std::abs(pixels.y))) velocity.y = state_.remainder.y = 0;
        state_.grounded = velocity.y >= 0 && supported(state_.centre);
        if (state_.grounded) velocity = {velocity.x * 48 / 64, 0};
    }

    /// Says whether it got the whole way.
    bool drift(Pixel step, int pixels) {
        for (; pixels > 0 && can_step(step); --pixels) {
            const Pixel next = over_ramp(step);
            if (!fits(next)) break;
            state_.centre = next;
        }
        return pixels == 0;
    }

    /// Where a step leads. One that goes sideways into a sloping platform from above goes up it.
    Pixel over_ramp(Pixel step) const {
        const Pixel next = state_.centre + step;
        if (step.x == 0 || drops_) return next;
        return next - Pixel{0, around_.ramp_rise(box_at(next), step.x, build_.max_step)};
    }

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

    /// Follows the support as far as the ground and the platforms allow, and says whether it stayed seated.
    bool ride() {
        const Obstacle* support = find_obstacle(around_, state_.support);
        if (support == nullptr) return false;
        const Vec2 anchor = place_of_anchor(*support, state_.anchor);
        if (!(length(anchor - to_vec(state_.centre)) <= longest_carry_px)) return false;
        const std::optional<Pixel> seat = seat_near(anchor, *support);
        const Pixel target = seat.value_or(rounded(anchor));
        const auto slide = [&](Pixel step) {
            if (step == Pixel{} || (step.y > 0 && !drops_ && on_platform(state_.centre))) return false;
            const Pixel next = over_ramp(step);
            if (around_.blocked.any(box_at(next))) return false;
            state_.centre = next;
            return true;
        };
        while (slide({sign_of(target.x - state_.centre.x), 0}) ||
               slide({0, sign_of(target.y - state_.centre.y)})) {
        }
        return state_.centre == seat;
    }

    /// A rider whose support turns away from under it flies on at the speed that it was carried at. A pixel
    /// or two may be only rounding.
    void slip_off(Pixel carried) {
        if (std::abs(carried.x) + std::abs(carried.y) <= 2) return;
        state_.velocity = limited_speed(state_.velocity +
                                        Pixel{carried.x * subpixels_per_px, carried.y * subpixels_per_px});
    }

    /// Nudges it out of a body that has moved into it. False if it is in too deep.
    bool get_clear() {
        if (fits(state_.centre)) return true;
        if (around_.blocked.any(box_at(state_.centre))) return false;
        constexpr int longest_nudge_px = 16;
        const std::optional<Pixel> place =
            nearest_free_place(state_.centre, longest_nudge_px, around_, state_.tuning,
                               Barriers{around_.blocked, around_.obstacles});
        state_.centre = place.value_or(state_.centre);
        return place.has_value();
    }

    /// Platforms stop nothing from the side, so a walker looks for one to step onto.
    int platform_rise(Pixel next, int side) const {
        const Rect box = box_at(next);
        const Rect step{box.x, box.bottom() - build_.max_step, box.width, build_.max_step};
        if (around_.level == nullptr || !around_.level->platforms.any(step)) return 0;
        for (int rise = drops_ ? 0 : build_.max_step; rise > 0; --rise) {
            if (around_.has_platform({side > 0 ? box.right() - 1 : box.x, box.bottom() - rise, 1, 1}) &&
                fits(next - Pixel{0, rise}))
                return rise;
        }
        return 0;
    }

    /// One pixel sideways, up a step or down a slope if the character is on its feet.
    bool stride(int side) {
        Pixel next = over_ramp({side, 0});
        for (int rise = 1 + state_.centre.y - next.y; !fits(next); ++rise) {
            if (!state_.grounded || rise > build_.max_step || !fits(state_.centre - Pixel{0, rise}))
                return false;
            --next.y;
        }
        if (is_held_back(next)) return false;
        const bool was_on_platform = state_.grounded && !drops_ && on_platform(state_.centre);
        state_.centre = next;
        if (!state_.grounded) return true;
        state_.centre.y -= platform_rise(next, side);
        for (int drop = 0; drop <= build_.max_step; ++drop) {
            if (!supported(state_.centre + Pixel{0, drop})) continue;
            state_.centre.y += drop;
            return true;
        }
        // One that landed on a ramp from inside it has only its rear foot on it, and goes up on that.
        for (int rise = 1; rise <= build_.max_step && was_on_platform && fits(next - Pixel{0, rise});
             ++rise) {
            if (!on_platform(next - Pixel{0, rise})) continue;
            state_.centre = next - Pixel{0, rise};
            return true;
        }
        state_.grounded = false;
        return true;
    }

    void walk(int direction, bool holds_on) {
        const int speed = direction * build_.walk + state_.velocity.x;
        const int pixels = take_pixels(state_.remainder.x, speed);
        for (int i = 0; i < std::abs(pixels); ++i) {
            if (stride(sign_of(pixels))) continue;
            state_.remainder.x = 0;
            state_.velocity.x = 0;
            break;
        }
        // A blast's push dies away: soon on the ground, slowly in the air.
        state_.velocity.x = state_.velocity.x * (state_.grounded || holds_on ? 48 : 63) / 64;
    }

    void fall() {
        if (!state_.grounded) {
            state_.velocity.y =
                std::clamp(state_.velocity.y + build_.gravity, -max_speed_subpixels, max_fall_subpixels);
            const int pixels = take_pixels(state_.remainder.y, state_.velocity.y);
            const Pixel step{0, sign_of(pixels)};
            int moved = 0;
            for (; moved < std::abs(pixels) && can_step(step); ++moved) {
                if (step.y > 0 && on_ladder(state_.centre)) break;
                state_.centre = state_.centre + step;
            }
            state_.grounded = state_.velocity.y >= 0 && supported(state_.centre);
            if (moved == std::abs(pixels) && !state_.grounded) return;
        }
        state_.velocity.y = 0;
        state_.remainder.y = 0;
    }

    /// Notes which body it stands on, and where.
    void take_hold(bool keep_anchor) {
        const Rect feet = box_at(state_.centre + one_down);
        const bool on_a_body = state_.grounded && !around_.blocked.any(feet) && !around_.is_free(feet);
        if (on_a_body && keep_anchor) return;
        state_.support = 0;
        state_.anchor = {};
        if (!on_a_body) return;
        around_.obstacles.any_in(feet.grown(1), [&](const Obstacle& obstacle) {
            if (!obstacle.overlaps(feet)) return false;
            state_.support = obstacle.id;
            state_.anchor = anchor_on(obstacle, state_.centre);
            return true;
        });
    }

    MoveState state_;
    const Surroundings& around_;
    /// As the zones that it is in change it.
    Build build_;
    Indexed<ActiveZone> zones_;
    std::vector<ActiveZone> found_zones_;
    Medium medium_;
    /// Platforms do not hold it.
    bool drops_ = false;
};

}  // namespace

bool Surroundings::is_free(Rect box) const {
    return !blocked.any(box) &&
           !obstacles.any_in(box.grown(1), [&](const Obstacle& obstacle) { return obstacle.overlaps(box); });
}

bool Surroundings::has_platform(Rect rect) const {
    return level != nullptr && has_platform_top(*level, rect);
}

bool has_platform_top(const Level& level, Rect rect) {
    const Mask& platforms = level.platforms;
    rect = intersection(rect, platforms.area());
    for (int y = rect.y; y < rect.bottom(); ++y) {
        for (int x = rect.x; x < rect.right(); x += 64) {
            const std::uint64_t row = platforms.row_bits({x, y});
            const std::uint64_t tops = row != 0 ? row & ~platforms.row_bits({x, y - 1}) : 0;
            if (tops << std::max(0, 64 - (rect.right() - x)) != 0) return true;
        }
    }
    return false;
}

int Surroundings::ramp_rise(Rect box, int side, int max_step) const {
    if (level == nullptr || level->platforms.area().empty()) return 0;
    const int front = side > 0 ? box.right() - 1 : box.x;
    if (!level->platforms.any({front, box.bottom() - max_step, 1, max_step})) return 0;
    for (int rise = 1; rise <= max_step; ++rise) {
        if (has_platform({front, box.bottom() - rise, 1, 1}) &&
            has_platform({front - side, box.bottom(), 1, max_step - rise + 1}))
            return rise;
    }
    return 0;
}

bool is_free(Pixel centre, const Surroundings& surroundings, const Tuning& tuning) {
    return surroundings.is_free(build_of(surroundings.settings, tuning).box_at(centre));
}

MoveState standing_at(Pixel centre, const Surroundings& surroundings, const Tuning& tuning) {
    return Mover({.centre = centre, .tuning = tuning}, surroundings).stand();
}

Rope rope_to(Pixel point, const MoveState& state, const Surroundings& surroundings) {
    MoveState hung = state;
    hung.rope = {point, 0, surroundings.blocked.any(knot_at(point))};
    surroundings.obstacles.any_in(knot_at(point).grown(1), [&](const Obstacle& body) {
        if (hung.rope.holds_ground || !body.overlaps(knot_at(point))) return false;
        const Pixel anchor = anchor_on(body, point);
        if (std::max(std::abs(anchor.x), std::abs(anchor.y)) > max_rope_anchor) return false;
        hung.rope.body = body.id;
        hung.rope.anchor = anchor;
        return true;
    });
    hung.rope.length = std::max(1, rope_reach(hung, state.centre));
    return hung.rope.length < max_rope_px * subpixels_per_px ? hung.rope : Rope{};
}

bool is_still_tied(const Rope& rope, const Surroundings& surroundings) {
    if (rope.holds_ground) return surroundings.blocked.any(knot_at(rope.point));
    if (rope.body == 0) return true;
    // The knot's square does not turn with the body, so it needs a margin.
    const Obstacle* body = find_obstacle(surroundings, rope.body);
    return body != nullptr && body->overlaps(knot_at(rounded(place_of_anchor(*body, rope.anchor))), 2);
}

Pixel seat_on(const Obstacle& body, Pixel anchor) {
    return rounded(place_of_anchor(body, anchor));
}

MoveState move(MoveState state, const Input& input, const Surroundings& surroundings) {
    if (state.mounted) {
        if (const Obstacle* body = find_obstacle(surroundings, state.support))
            state.centre = seat_on(*body, state.anchor);
        return state;
    }
    if (state.frozen) return Mover(state, surroundings).run(0, 0, false);
    return Mover(state, surroundings).run(sign_of(input.move), sign_of(input.climb), input.jump);
}

}  // namespace rubble
