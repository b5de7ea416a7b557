#include "client/render/landings.h"

#include <cmath>
#include <utility>

namespace rubble {
namespace {

constexpr float least_jolt_px_per_s = 60;
constexpr float speed_kept_a_tick = 0.93F;
/// After a longer gap, as in a seek, nothing is known of the way between.
constexpr double longest_gap_ticks = 8;
constexpr int most_probes_a_side = 128;
constexpr std::size_t most_thuds_a_landing = 12;

float mean_speed(const Piece& piece, Pose from, Pose to, double ticks) {
    const Vec2 way = to.frame().to_world(piece.centre_of_mass) - from.frame().to_world(piece.centre_of_mass);
    const double turn_px =
        wrap_degrees(to.degrees() - from.degrees()) * radians_per_degree * std::sqrt(piece.gyration_px2);
    return static_cast<float>(std::hypot(length(way), turn_px) / (ticks * tick_seconds));
}

/// Those of its points that have ground just under them, about a puff apart.
void add_thuds(std::vector<Thud>& thuds, const Scene& scene, const Piece& piece, Pose pose,
               float jolt_px_per_s) {
    const float size_px = std::sqrt(static_cast<float>(piece.pixels));
    const float radius_px = std::clamp(4 + size_px * jolt_px_per_s / 500, 8.0F, 36.0F);
    const Rect area = piece.shape.area();
    const int stride = 2 + std::max(area.width, area.height) / most_probes_a_side;
    const Frame frame = pose.frame();
    const std::size_t first = thuds.size();
    for (int y = area.y; y < area.bottom(); y += stride) {
        for (int x = area.x; x < area.right(); x += stride) {
            if (!piece.shape.at({x, y})) continue;
            const Vec2 at = piece.to_world(frame, to_vec({x, y}));
            const auto is_near = [&](const Thud& other) { return length(other.at - at) < radius_px; };
            if (!scene.world.blocked().at(pixel_at(at) + Pixel{0, stride + 3}) ||
                std::ranges::any_of(std::span(thuds).subspan(first), is_near))
                continue;
            thuds.push_back({at, radius_px, scene.view.tick});
            if (thuds.size() == first + most_thuds_a_landing) return;
        }
    }
}

}  // namespace

std::vector<Thud> LandingWatch::observe(const Scene& scene) {
    const double ticks = scene.time - std::exchange(time_ticks_, scene.time);
    const std::map<EntityId, Track> before = std::exchange(tracks_, {});
    std::vector<Thud> thuds;
    for (const PieceView& placed : scene.view.pieces) {
        Track& track = tracks_[placed.id] = {placed.pose};
        const auto earlier = before.find(placed.id);
        const std::shared_ptr<const Piece> piece = scene.world.piece(placed.id);
        if (earlier == before.end() || !piece || ticks <= 0 || ticks > longest_gap_ticks) continue;
        track.speed = mean_speed(*piece, earlier->second.pose, placed.pose, ticks);
        const float jolt_px_per_s = earlier->second.speed - track.speed;
        if (jolt_px_per_s >= least_jolt_px_per_s) {
            add_thuds(thuds, scene, *piece, placed.pose, jolt_px_per_s);
        } else {
            track.speed = std::max(track.speed, earlier->second.speed * speed_kept_a_tick);
        }
    }
    return thuds;
}

}  // namespace rubble
