#include "server/sim/seesaws/stops.h"

#include <cmath>

#include "common/world/movement.h"
#include "server/sim/entities/jam.h"
#include "server/sim/physics/physics.h"

namespace rubble {
namespace {

/// How far the seesaw's material at a point moves.
Vec2 shift_at(Vec2 point, const Frame& from, const Frame& to) {
    return to.to_world(from.to_local(point)) - point;
}

/// A character gives way only in the direction that it is pushed, so a plank never squeezes one out sideways.
bool can_give_way(const SeesawContext& context, const Character& character, const Obstacle& seesaw,
                  Vec2 push) {
    const Rect box = character_box(character.state, context.settings);
    const int farthest_px = 2 + static_cast<int>(2 * length(push));
    const auto escapes = [&](Pixel way) {
        Rect moved = box;
        for (int step = 0; step < farthest_px; ++step) {
            if (way.y > 0 && has_platform_top(context.world.level(), rows_under(moved))) return false;
            moved = moved.moved(way);
            if (context.world.blocked().any(moved)) return false;
            if (!seesaw.overlaps(moved)) return true;
        }
        return false;
    };
    const bool sideways = std::abs(push.x) > std::abs(push.y);
    if (sideways && escapes({push.x > 0 ? 1 : -1, 0})) return true;
    if (push.y > 0 && escapes({0, 1})) return true;
    return (push.y <= 0 || sideways || character.state.support == seesaw.id) && escapes({0, -1});
}

/// Points along the edges of a seesaw's outer half, at which it is tested against the ground.
std::vector<Vec2> feelers_of(const BodyShape& shape, float radius) {
    const float spacing = std::max(2.0F, radius / 64);
    std::vector<Vec2> feelers;
    for (const Polygon& part : shape.parts) {
        Vec2 from = part.back();
        for (const Vec2 to : part) {
            const int count = 1 + floor_to_int(length(to - from) / spacing);
            for (int i = 0; i < count; ++i) {
                const Vec2 point = from + (to - from) * (static_cast<float>(i) / static_cast<float>(count));
                if (length(point) >= radius / 2) feelers.push_back(point);
            }
            from = to;
        }
    }
    return feelers;
}

void set_stops(const Seesaw& seesaw, const Mask& blocked, float radius) {
    const std::vector<Vec2> feelers = feelers_of(seesaw.definition->shape, radius);
    const auto buried_at = [&](double degrees) {
        const Frame frame{seesaw.pivot, Rotation::of_degrees(degrees)};
        return std::count_if(feelers.begin(), feelers.end(),
                             [&](Vec2 feeler) { return blocked.at(pixel_at(frame.to_world(feeler))); });
    };
    b2RevoluteJoint& hinge = *seesaw.hinge;
    float now = hinge.GetJointAngle();
    if (hinge.IsLimitEnabled()) now = std::clamp(now, hinge.GetLowerLimit(), hinge.GetUpperLimit());
    const double start = to_degrees(now);
    const double step = 0.5 / radius / radians_per_degree;
    const auto stop_towards = [&](int way) {
        const double room = seesaw.settings.free ? 360 : seesaw.settings.max_angle - way * start;
        auto buried = buried_at(start);
        for (int i = 1; i * step <= room; ++i) {
            const auto next = buried_at(start + way * i * step);
            if (next > buried) return start + way * (i - 1) * step;
            buried = next;
        }
        return start + way * std::max(room, 0.0);
    };
    const double lower = stop_towards(-1);
    const double upper = stop_towards(1);
    hinge.EnableLimit(!seesaw.settings.free || upper - lower < 719);
    hinge.SetLimits(to_radians(lower), to_radians(upper));
}

}  // namespace

void set_ground_stops(std::span<Seesaw> seesaws, const Mask& blocked, std::span<const Rect> changed) {
    for (const Seesaw& seesaw : seesaws) {
        if (seesaw.hinge == nullptr || !seesaw.definition->hits_ground) continue;
        const float radius = radius_of(seesaw.definition->shape);
        const Rect reach = Rect{0, 0, 1, 1}.moved(pixel_at(seesaw.pivot)).grown(floor_to_int(radius) + 2);
        if (std::any_of(changed.begin(), changed.end(), [&](Rect rect) { return overlap(rect, reach); }))
            set_stops(seesaw, blocked, radius);
    }
}

bool would_crush_character(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to) {
    if (from == to || context.characters.empty()) return false;
    const Obstacle moved = place_obstacle(seesaw.id, to, seesaw.definition->shape.parts);
    return std::any_of(context.characters.begin(), context.characters.end(), [&](const Character& character) {
        const Pixel centre = character.state.centre;
        return character.alive && !character.state.mounted &&
               moved.overlaps(character_box(character.state, context.settings)) &&
               !can_give_way(context, character, moved, shift_at(to_vec(centre), from.frame(), moved.frame));
    });
}

bool would_crush(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to) {
    if (from == to) return false;
    return would_crush_character(context, seesaw, from, to) ||
           would_jam(context.bodies, context.world, *context.bodies.find(seesaw.id),
                     place_obstacle(seesaw.id, to, seesaw.definition->shape.parts));
}

}  // namespace rubble
