#include "common/world/obstacle.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/core/polygon.h"
#include "common/world/entity_lookup.h"

namespace rubble {
namespace {

/// A resting body's pose wavers by less than this, which must not count as running into someone.
constexpr float graze_px = 0.125F;

/// Whether one of the part's edges has the whole box outside it.
bool edge_separates(const Polygon& part, Vec2 centre, Vec2 half) {
    Vec2 from = part.back();
    for (const Vec2 to : part) {
        const Vec2 outward{to.y - from.y, from.x - to.x};
        const float box_reach = std::abs(outward.x) * half.x + std::abs(outward.y) * half.y;
        if (dot(outward, centre - from) >= box_reach) return true;
        from = to;
    }
    return false;
}

/// Whether one of the box's sides has the whole part outside it.
bool side_separates(const Polygon& part, Vec2 centre, Vec2 half) {
    Vec2 low = part[0];
    Vec2 high = low;
    for (const Vec2 corner : part) {
        low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
        high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
    return low.x >= centre.x + half.x || high.x <= centre.x - half.x || low.y >= centre.y + half.y ||
           high.y <= centre.y - half.y;
}

}  // namespace

/// Most calls end at the bounds, whose test GCC would else leave as a call.
[[gnu::flatten]] bool Obstacle::overlaps(Rect box, float margin_px) const {
    if (!overlap(bounds.grown(static_cast<int>(margin_px) + 1), box)) return false;
    const Vec2 size = to_vec({box.width, box.height});
    const Vec2 centre = to_vec({box.x, box.y}) + size * 0.5F;
    const Vec2 half = size * 0.5F + Vec2{1, 1} * (margin_px - graze_px);
    if (piece) return piece->overlaps(frame, centre, half);
    return std::any_of(parts.begin(), parts.end(), [&](const Polygon& part) {
        return !side_separates(part, centre, half) && !edge_separates(part, centre, half);
    });
}

Obstacle place_obstacle(EntityId id, Pose pose, const std::vector<Polygon>& local_parts) {
    Obstacle obstacle{.id = id, .pose = pose, .frame = pose.frame(), .parts = local_parts};
    for (Polygon& part : obstacle.parts) {
        for (Vec2& corner : part) corner = obstacle.frame.to_world(corner);
        obstacle.bounds = enclosing(obstacle.bounds, bounds_of(part));
    }
    return obstacle;
}

Obstacle place_obstacle(Pose pose, std::shared_ptr<const Piece> piece) {
    const Frame frame = pose.frame();
    return {piece->id, pose, frame, piece->bounds(frame), {}, std::move(piece)};
}

std::vector<Polygon> plain_box_parts(Pixel size) {
    return {box_polygon(to_vec(size) * -0.5F, to_vec(size))};
}

bool is_solid(const PropView& prop, const Level& level) {
    return !prop.is_attached() &&
           (prop.user_kind == 0 || level.kinds[prop.user_kind - 1].body != KindBody::none);
}

std::vector<Obstacle> obstacles_in(const View& view, const World& world) {
    const Level& level = world.level();
    std::vector<Obstacle> obstacles;
    for (std::size_t i = 0; i < std::min(view.seesaws.size(), level.seesaws.size()); ++i) {
        obstacles.push_back(
            place_obstacle(static_cast<EntityId>(i + 1), view.seesaws[i].pose, level.seesaws[i].shape.parts));
    }
    for (const PropView& prop : view.props) {
        if (!is_solid(prop, level)) continue;
        if (const auto shape = shape_of(prop, world)) {
            obstacles.push_back(place_obstacle(prop.id, prop.pose, shape->parts));
        } else if (prop.definition < 0) {
            obstacles.push_back(place_obstacle(prop.id, prop.pose, plain_box_parts(prop.size)));
        }
    }
    for (const PieceView& placed : view.pieces) {
        if (auto piece = world.piece(placed.id))
            obstacles.push_back(place_obstacle(placed.pose, std::move(piece)));
    }
    if (!view.pieces.empty()) std::ranges::stable_sort(obstacles, {}, &Obstacle::id);
    return obstacles;
}

}  // namespace rubble
