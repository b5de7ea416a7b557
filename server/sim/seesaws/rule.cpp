#include "server/sim/seesaws/rule.h"

#include <algorithm>
#include <cmath>

#include "common/core/time.h"
#include "common/core/trig.h"

namespace rubble {
namespace {

constexpr double fastest_deg_per_s = 720;
/// Below this a coasting seesaw stops, and is no longer sent.
constexpr double slowest_deg_per_s = 1e-5;
constexpr int most_reversals = 3;

double speed_asked_by(const Load& load, const SeesawSettings& settings) {
    const double x = load.arm.x;
    const double y = load.arm.y;
    if (std::abs(x) <= settings.dead_zone) return 0;
    const double speed = load.weight * std::sqrt(x * x + y * y) * settings.sensitivity;
    return (x > 0) == (y <= 0) ? speed : -speed;
}

}  // namespace

Swing next_swing(Swing swing, std::span<const Load> loads, const SeesawSettings& settings) {
    double speed =
        loads.empty() ? swing.speed_deg_per_s * std::max(0.0, 1 - settings.slowdown * tick_seconds) : 0;
    for (const Load& load : loads) speed += speed_asked_by(load, settings);
    speed =
        std::abs(speed) < slowest_deg_per_s ? 0 : std::clamp(speed, -fastest_deg_per_s, fastest_deg_per_s);
    const double angle = swing.angle_deg + speed * tick_seconds;
    if (settings.free) return {wrap_degrees(angle), speed};
    const double allowed = std::clamp(angle, -settings.max_angle, settings.max_angle);
    return {allowed, allowed == angle ? speed : 0};
}

bool ShiverGuard::is_shivering() const {
    return reversals >= most_reversals;
}

bool ShiverGuard::allows(Swing now, Swing next) {
    constexpr double shiver_deg = 0.5;
    // Anything wider may be somebody's game.
    constexpr double widest_deg = 8;
    const auto [low_deg, high_deg] = std::ranges::minmax(turned_back_at_deg);
    if (high_deg - low_deg > widest_deg || now.angle_deg <= low_deg - shiver_deg ||
        now.angle_deg >= high_deg + shiver_deg)
        reversals = 0;
    if (std::abs(next.speed_deg_per_s - refused_deg_per_s) < std::abs(refused_deg_per_s) / 4) return false;
    refused_deg_per_s = 0;
    if (now.speed_deg_per_s * next.speed_deg_per_s >= 0) return true;
    const bool is_near = std::ranges::any_of(turned_back_at_deg, [&](double angle_deg) {
        return std::abs(now.angle_deg - angle_deg) < shiver_deg;
    });
    turned_back_at_deg = {now.angle_deg, turned_back_at_deg[0]};
    reversals = is_near ? std::min(reversals + 1, most_reversals) : 0;
    if (!is_shivering()) return true;
    refused_deg_per_s = next.speed_deg_per_s;
    return false;
}

}  // namespace rubble
