#include "common/core/trig.h"

#include <cmath>
#include <cstdint>

namespace rubble {
namespace {

constexpr double largest_angle = 1e15;

std::int64_t nearest_multiple(double degrees, double of) {
    return static_cast<std::int64_t>(degrees / of + (degrees < 0 ? -0.5 : 0.5));
}

/// Taylor series, whose first omitted terms are below 1e-16 within an eighth of a turn.
SinCos sin_cos_near_zero(double radians) {
    const double z = radians * radians;
    double sin = 1;
    double cos = 1;
    for (int n = 16; n > 0; n -= 2) {
        sin = 1 - z * (1.0 / (n * (n + 1))) * sin;
        cos = 1 - z * (1.0 / (n * (n - 1))) * cos;
    }
    return {radians * sin, cos};
}

/// For a ratio from 0 to 1. Halving the angle twice makes the series converge in a dozen terms.
double atan_degrees(double ratio) {
    for (int halving = 0; halving < 2; ++halving) ratio /= 1 + std::sqrt(1 + ratio * ratio);
    double sum = 0;
    for (int n = 23; n > 0; n -= 2) sum = 1.0 / n - ratio * ratio * sum;
    return 4 * ratio * sum / radians_per_degree;
}

}  // namespace

SinCos sin_cos_degrees(double degrees) {
    if (!(std::abs(degrees) < largest_angle)) return {};
    const std::int64_t quarters = nearest_multiple(degrees, 90);
    const auto [sin, cos] =
        sin_cos_near_zero((degrees - 90 * static_cast<double>(quarters)) * radians_per_degree);
    switch (quarters & 3) {
        case 0: return {sin, cos};
        case 1: return {cos, -sin};
        case 2: return {-sin, -cos};
        default: return {-cos, sin};
    }
}

double atan2_degrees(double y, double x) {
    const double across = std::abs(x);
    const double down = std::abs(y);
    if (across == 0 && down == 0) return 0;
    double degrees = down <= across ? atan_degrees(down / across) : 90 - atan_degrees(across / down);
    if (x < 0) degrees = 180 - degrees;
    return y < 0 ? -degrees : degrees;
}

double wrap_degrees(double degrees) {
    if (!(std::abs(degrees) < largest_angle)) return 0;
    const double wrapped = degrees - 360 * static_cast<double>(nearest_multiple(degrees, 360));
    return wrapped <= -180 ? wrapped + 360 : wrapped;
}

}  // namespace rubble
