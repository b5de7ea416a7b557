#include "server/sim/physics/portable_math.h"

#include "common/core/trig.h"

void rubble::link_portable_math() {}

extern "C" {

[[gnu::visibility("default")]] void sincosf(float radians, float* sine, float* cosine) noexcept {
    const rubble::SinCos result = rubble::sin_cos_degrees(radians * (1 / rubble::radians_per_degree));
    *sine = static_cast<float>(result.sin);
    *cosine = static_cast<float>(result.cos);
}

[[gnu::visibility("default")]] float sinf(float radians) noexcept {
    return static_cast<float>(rubble::sin_cos_degrees(radians * (1 / rubble::radians_per_degree)).sin);
}

[[gnu::visibility("default")]] float cosf(float radians) noexcept {
    return static_cast<float>(rubble::sin_cos_degrees(radians * (1 / rubble::radians_per_degree)).cos);
}
}
