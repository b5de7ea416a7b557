#include "server/pile/surfaces.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "server/pile/tuning.h"

namespace rubble::pile {
namespace {

constexpr std::uint32_t ground_key = 0x8000'0000;
constexpr std::uint32_t platform_key = ground_key + 0xFFFF;

Vec2 quarter_turned(Vec2 v) {
    return {-v.y, v.x};
}

/// The ends of the side of a box that faces a plane, from the box's centre, in order along the tangent.
std::array<Vec2, 2> side_facing(const Place& place, Vec2 half, Vec2 normal) {
    const Vec2 across{place.cos, place.sin};
    const Vec2 down = quarter_turned(across);
    const bool is_end = std::abs(dot(across, normal)) > std::abs(dot(down, normal));
    Vec2 middle = is_end ? across * half.x : down * half.y;
    Vec2 along = is_end ? down * half.y : across * half.x;
    if (dot(middle, normal) > 0) middle = middle * -1;
    if (cross(normal, along) < 0) along = along * -1;
    return {middle - along, middle + along};
}

/// How much of a move takes a block to where it touches. distance(point) may be too small, but not too large.
template <typename Distance>
Vec2 move_until_touching(Vec2 centre, const Shape& shape, Vec2 move, Distance distance) {
    const float whole_px = length(move);
    if (whole_px < 2) return {};
    const float touching_px = std::clamp(std::min(shape.half_width, shape.half_height) - 1, 0.5F, 8.0F);
    float done_px = 0;
    float room_px = distance(centre) - touching_px;
    while (done_px < whole_px) {
        const float next_px = std::min(done_px + std::max(room_px, 0.9F), whole_px);
        room_px = distance(centre + move * (next_px / whole_px)) - touching_px;
        if (room_px < 0) break;
        done_px = next_px;
    }
    return move * (done_px / whole_px);
}

/// The plane nearest to `centre + offset`. If that is in a solid or beyond a thin one, a point further in is
/// asked.
template <typename PlaneNear>
Plane plane_for(Vec2 centre, Vec2 offset, PlaneNear plane_near) {
    for (const float share : {1.0F, 0.5F, 0.0F}) {
        const Plane plane = plane_near(centre + offset * share);
        const float from_centre = plane.distance_px - dot(plane.normal, offset) * share;
        if (share == 0 || (plane.distance_px > 0 && from_centre > 0)) return {from_centre, plane.normal};
    }
    return {};
}

/// Two cells that lie on one plane make one contact.
bool merge_into(SurfaceContact& first, const SurfaceContact& second) {
    if (first.normal != second.normal) return false;
    const auto level = [](const SurfaceContact& c) { return dot(c.points[0], c.normal) - c.gaps[0]; };
    if (std::abs(level(first) - level(second)) > 0.01F) return false;
    for (std::size_t i = 0; i < 2; ++i) {
        const Vec2 apart = first.points[1 - i] - second.points[i];
        if (dot(apart, apart) > 0.01F) continue;
        first.points[1 - i] = second.points[1 - i];
        first.gaps[1 - i] = second.gaps[1 - i];
        first.impact_px_per_s = std::max(first.impact_px_per_s, second.impact_px_per_s);
        return true;
    }
    return false;
}

/// Probes from `ahead` of the block, where it will touch. `velocity` is its own less the surface's.
template <typename PlaneNear>
void probe_cells(const Blocks& blocks, BlockIndex slot, Vec2 ahead, Vec2 velocity,
                 const SurfaceContact& pattern, PlaneNear plane_near, std::vector<SurfaceContact>& contacts) {
    const Place& place = blocks.places[slot];
    const Shape& shape = blocks.shapes[slot];
    const auto cells_in = [](float half) { return std::clamp(static_cast<int>(half / 4 + 0.99F), 2, 16); };
    const int columns = cells_in(shape.half_width);
    const int rows = cells_in(shape.half_height);
    const Vec2 half{shape.half_width / static_cast<float>(columns),
                    shape.half_height / static_cast<float>(rows)};
    const Vec2 centre = blocks.centre(slot);
    const Vec2 across{place.cos, place.sin};
    const float swing_px = std::abs(blocks.motions[slot].spin) * step_seconds * blocks.states[slot].radius;
    const float margin_px = surface_margin_px + std::min(swing_px, half.x);
    const auto first = static_cast<std::ptrdiff_t>(contacts.size());
    for (int row = 0; row < rows; ++row) {
        const int stride = row == 0 || row == rows - 1 ? 1 : columns - 1;
        for (int column = 0; column < columns; column += stride) {
            const Vec2 offset = across * (half.x * static_cast<float>(2 * column + 1 - columns)) +
                                quarter_turned(across) * (half.y * static_cast<float>(2 * row + 1 - rows));
            const auto [distance_px, normal] = plane_for(centre + ahead, offset, plane_near);
            if (normal == Vec2{}) continue;
            const std::array<Vec2, 2> ends = side_facing(place, half, normal);
            const float middle_gap = distance_px + dot(normal, offset - ahead);
            const std::array<float, 2> gaps{middle_gap + dot(normal, ends[0]),
                                            middle_gap + dot(normal, ends[1])};
            const float gap = std::min(gaps[0], gaps[1]);
            const float closing = std::max(-dot(velocity, normal), 0.0F);
            if (gap > margin_px + std::min(closing * step_seconds, std::max(-dot(ahead, normal), 0.0F) + 2))
                continue;
            SurfaceContact contact = pattern;
            contact.other = slot;
            contact.key += row * columns + column;
            contact.normal = normal;
            contact.points = {centre + offset + ends[0], centre + offset + ends[1]};
            contact.gaps = gaps;
            contact.impact_px_per_s = closing * step_seconds > gap ? closing : 0;
            if (std::none_of(contacts.begin() + first, contacts.end(),
                             [&](SurfaceContact& earlier) { return merge_into(earlier, contact); }))
                contacts.push_back(contact);
        }
    }
}

void look_up_material(SurfaceContact& contact, Environment& environment) {
    const std::size_t nearer = contact.gaps[0] < contact.gaps[1] ? 0 : 1;
    contact.material =
        environment.material_at(contact.points[nearer] - contact.normal * (contact.gaps[nearer] + 0.75F));
}

bool is_at_the_ground(Environment& environment, Vec2 point) {
    constexpr float by = centre_margin_px;
    return std::ranges::any_of(std::array<Vec2, 4>{{{-by, -by}, {by, -by}, {-by, by}, {by, by}}},
                               [&](Vec2 corner) { return environment.clearance_px(point + corner) < 0; });
}

}  // namespace

Hull::Hull(const Polygon& corners) : bounds_{corners[0], corners[0]} {
    edges_.reserve(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 corner = corners[i];
        bounds_.take_in(corner);
        const Vec2 edge = corners[(i + 1) % corners.size()] - corner;
        if (edge != Vec2{}) edges_.push_back({corner, edge * (1 / length(edge)), length(edge)});
    }
}

Plane Hull::plane_near(Vec2 point) const {
    const Edge* outermost = nullptr;
    float distance_px = std::numeric_limits<float>::lowest();
    for (const Edge& edge : edges_) {
        const float outside_px = cross(point - edge.start, edge.direction);
        if (outside_px <= distance_px) continue;
        distance_px = outside_px;
        outermost = &edge;
    }
    if (outermost == nullptr) return {std::numeric_limits<float>::max()};
    const float along = dot(point - outermost->start, outermost->direction);
    if (distance_px < 0.01F || (along >= 0 && along <= outermost->length))
        return {distance_px, quarter_turned(outermost->direction) * -1};
    const Vec2 away = point - (outermost->start + outermost->direction * (along < 0 ? 0 : outermost->length));
    return {length(away), away * (1 / std::max(length(away), 0.001F))};
}

void meet_ground(const Blocks& blocks, BlockIndex slot, Environment& environment,
                 std::vector<SurfaceContact>& contacts) {
    const Vec2 centre = blocks.centre(slot);
    const Vec2 move = blocks.velocity(slot) * step_seconds;
    const float near_px = blocks.states[slot].radius + surface_margin_px;
    const auto clearance = [&](Vec2 point) { return environment.clearance_px(point); };

    const Vec2 ahead = move_until_touching(centre, blocks.shapes[slot], move, clearance);
    if (clearance(centre + ahead) > near_px + 1) return;
    const std::size_t first = contacts.size();
    probe_cells(
        blocks, slot, ahead, blocks.velocity(slot), {.key = ground_key},
        [&](Vec2 point) { return environment.ground_near(point); }, contacts);
    for (std::size_t i = first; i < contacts.size(); ++i) look_up_material(contacts[i], environment);
}

void meet_platforms(const Blocks& blocks, BlockIndex slot, Environment& environment,
                    std::vector<SurfaceContact>& contacts) {
    constexpr float rising_px_per_s = -60;
    constexpr float no_platform_px = 1000;
    const Vec2 centre = blocks.centre(slot);
    const Vec2 velocity = blocks.velocity(slot);
    const Vec2 move = velocity * step_seconds;
    const Shape& shape = blocks.shapes[slot];
    SurfaceContact contact{.other = slot, .key = platform_key, .normal = {0, -1}};
    const auto ends = side_facing(blocks.places[slot], {shape.half_width, shape.half_height}, contact.normal);
    for (std::size_t i = 0; i < 2; ++i) {
        // A platform holds a block whose centre is above it. One that is on its way up must be clear of it.
        const float from = velocity.y < rising_px_per_s ? ends[i].y : 0;
        const float depth_px = ends[i].y - from + std::max(move.y, 0.0F) + 4 * surface_margin_px;
        const auto top =
            environment.platform_below(centre + Vec2{ends[i].x * 0.8F + move.x / 2, from}, depth_px);
        contact.points[i] = centre + ends[i];
        contact.gaps[i] = top ? *top - contact.points[i].y : no_platform_px;
    }
    const float gap = std::min(contact.gaps[0], contact.gaps[1]);
    if (gap == no_platform_px) return;
    contact.impact_px_per_s = move.y > std::max(gap, 0.0F) ? velocity.y : 0;
    look_up_material(contact, environment);
    contacts.push_back(contact);
}

void meet_hull(const Blocks& blocks, BlockIndex slot, const Hull& hull, const SurfaceContact& pattern,
               std::vector<SurfaceContact>& contacts) {
    const Vec2 centre = blocks.centre(slot);
    const Vec2 arm = centre - blocks.centre(pattern.surface);
    const Vec2 velocity = blocks.velocity(slot) - blocks.velocity(pattern.surface) -
                          quarter_turned(arm) * blocks.motions[pattern.surface].spin;
    const Vec2 move = velocity * step_seconds;
    const float near_px = blocks.states[slot].radius + surface_margin_px;
    const auto distance = [&](Vec2 point) { return hull.plane_near(point).distance_px; };
    const float reach_px = near_px + length(move);
    if (!hull.bounds().grown(reach_px + 1).contains(centre) || distance(centre) > reach_px) return;
    const Vec2 ahead = move_until_touching(centre, blocks.shapes[slot], move, distance);
    probe_cells(
        blocks, slot, ahead, velocity, pattern, [&](Vec2 point) { return hull.plane_near(point); }, contacts);
}

Vec2 farthest_free(Environment& environment, Vec2 from, Vec2 move) {
    const float whole_px = length(move);
    float room_px = environment.clearance_px(from);
    if (room_px >= whole_px + 2 * centre_margin_px || room_px < 0) return from + move;
    const bool keeps_margin = room_px > 1 || !is_at_the_ground(environment, from);
    Vec2 reached = from;
    for (float done_px = 0; done_px < whole_px;) {
        done_px = std::min(done_px + std::max(room_px, 0.45F), whole_px);
        const Vec2 next = done_px == whole_px ? from + move : from + move * (done_px / whole_px);
        // A wall may be pixels that touch only at their corners.
        const bool slips_through = room_px < 0.45F && environment.clearance_px({next.x, reached.y}) < 0 &&
                                   environment.clearance_px({reached.x, next.y}) < 0;
        room_px = environment.clearance_px(next);
        if (room_px < 0 || slips_through) break;
        if (keeps_margin && room_px < 1 && is_at_the_ground(environment, next)) break;
        reached = next;
    }
    return reached;
}

}  // namespace rubble::pile
