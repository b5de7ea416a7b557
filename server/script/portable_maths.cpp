#include "server/script/portable_maths.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "common/core/trig.h"

namespace rubble::portable {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinite = std::numeric_limits<double>::infinity();
/// ln 2 in two parts. The first ends in zero bits, so that its multiples are exact.
constexpr double ln2_high = 0x1.62e42feep-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;

SinCos sin_cos(double radians) {
    if (!std::isfinite(radians)) return {not_a_number, not_a_number};
    return sin_cos_degrees(radians / radians_per_degree);
}

/// x = 2^twos * e^rest
struct Logarithm {
    double twos = 0;
    double rest = 0;
};

Logarithm logarithm_of(double x) {
    if (!(x > 0)) return {0, x == 0 ? -infinite : not_a_number};
    if (x == infinite) return {0, infinite};
    int twos = 0;
    double near_one = std::frexp(x, &twos);
    if (near_one < std::numbers::sqrt2 / 2) {
        near_one *= 2;
        --twos;
    }
    // The series of 2 atanh(s), where |s| < 0.172.
    const double s = (near_one - 1) / (near_one + 1);
    double sum = 0;
    for (int n = 23; n > 0; n -= 2) sum = 1.0 / n + s * s * sum;
    return {static_cast<double>(twos), 2 * s * sum};
}

double whole_power(double x, unsigned exponent) {
    double result = 1;
    for (; exponent != 0; exponent /= 2, x *= x) {
        if (exponent % 2 == 1) result *= x;
    }
    return result;
}

}  // namespace

double sin(double x) {
    return sin_cos(x).sin;
}

double cos(double x) {
    return sin_cos(x).cos;
}

double tan(double x) {
    const SinCos both = sin_cos(x);
    return both.sin / both.cos;
}

double asin(double x) {
    return atan2(x, std::sqrt((1 - x) * (1 + x)));
}

double acos(double x) {
    return atan2(std::sqrt((1 - x) * (1 + x)), x);
}

double atan2(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return not_a_number;
    if (std::isinf(x) && std::isinf(y)) return atan2(y < 0 ? -1 : 1, x < 0 ? -1 : 1);
    return atan2_degrees(y, x) * radians_per_degree;
}

double exp(double x) {
    if (std::isnan(x)) return x;
    if (std::abs(x) > 750) return x < 0 ? 0 : infinite;
    const int twos = round_to_int(x / std::numbers::ln2);
    const double rest = (x - twos * ln2_high) - twos * ln2_low;
    double sum = 1;
    for (int n = 14; n > 0; --n) sum = 1 + rest / n * sum;
    return std::ldexp(sum, twos);
}

double log(double x) {
    const auto [twos, rest] = logarithm_of(x);
    return twos * ln2_high + (rest + twos * ln2_low);
}

double log2(double x) {
    const auto [twos, rest] = logarithm_of(x);
    return twos + rest / std::numbers::ln2;
}

double log10(double x) {
    const double tens = log(x) / std::numbers::ln10;
    const double whole = std::round(tens);
    return pow(10, whole) == x ? whole : tens;
}

double pow(double x, double y) {
    if (y == 0 || x == 1 || (x == -1 && std::isinf(y))) return 1;
    const bool is_whole = y == std::floor(y);
    if (is_whole && std::abs(y) <= 1024) {
        const double power = whole_power(x, static_cast<unsigned>(std::abs(y)));
        return y < 0 ? 1 / power : power;
    }
    if (x < 0 && !is_whole && x != -infinite) return not_a_number;
    if (y == 0.5) return std::sqrt(std::abs(x));
    const double size = exp(y * log(std::abs(x)));
    return x < 0 && std::abs(std::fmod(y, 2)) == 1 ? -size : size;
}

}  // namespace rubble::portable
