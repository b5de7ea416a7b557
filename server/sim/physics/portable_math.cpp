#include "server/sim/physics/portable_math.h"

#include <cstdint>

#include "common/core/trig.h"

namespace rubble {
namespace {

/// Good to a float's precision and no further, because Box2D spends much of its time here.
SinCos sin_cos_for_box2d(double radians) {
    if (!(radians > -1e9 && radians < 1e9)) return {};
    const auto quarters = static_cast<std::int64_t>(radians * (2 / pi) + (radians < 0 ? -0.5 : 0.5));
    const double x = radians - static_cast<double>(quarters) * (pi / 2);
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const double sin =
        x * ((1 - x2 * (1.0 / 6)) + x4 * ((1.0 / 120 - x2 * (1.0 / 5040)) + x4 * (1.0 / 362'880)));
    const double cos =
        (1 - x2 * 0.5) + x4 * ((1.0 / 24 - x2 * (1.0 / 720)) + x4 * (1.0 / 40'320 - x2 * (1.0 / 3'628'800)));
    const SinCos turned = (quarters & 1) != 0 ? SinCos{cos, -sin} : SinCos{sin, cos};
    return (quarters & 2) != 0 ? SinCos{-turned.sin, -turned.cos} : turned;
}

}  // namespace

void link_portable_math() {}

}  // namespace rubble

extern "C" {

[[gnu::visibility("default")]] void sincosf(float radians, float* sine, float* cosine) noexcept {
    const rubble::SinCos result = rubble::sin_cos_for_box2d(radians);
    *sine = static_cast<float>(result.sin);
    *cosine = static_cast<float>(result.cos);
}

[[gnu::visibility("default")]] float sinf(float radians) noexcept {
    return static_cast<float>(rubble::sin_cos_for_box2d(radians).sin);
}

[[gnu::visibility("default")]] float cosf(float radians) noexcept {
    return static_cast<float>(rubble::sin_cos_for_box2d(radians).cos);
}
}
