#pragma once

#include <cstdint>
#include <optional>

#include "common/world/edit.h"
#include "common/world/mask.h"

// Smooth random fields, for generating ground. They give the same bits everywhere, so an edit that carves all
// the caves of a world is a few numbers.
namespace rubble {

/// Gradient noise from -1 to 1, whose features are about 1 apart. The point must be within 10⁹ of the origin.
double gradient_noise(double x, double y, std::uint32_t seed);

inline constexpr int least_noise_scale_px = 8;
inline constexpr int noise_steps = 1 << 14;

/// The pixels of an area at which three octaves of noise lie between two values.
struct NoiseBand {
    enum class Use : std::uint8_t { carve, fill, coat };

    Use use = Use::carve;
    Rect area;
    /// The size of the largest features.
    int scale_px = 0;
    std::uint32_t seed = 0;
    /// In noise_steps.
    int from = -noise_steps;
    int to = noise_steps;
};

/// Those within `clip`. The noise is sampled every 8 px, and blended in between.
Mask pixels_of(const NoiseBand& band, Rect clip);

Edit noise_edit(const NoiseBand& band, std::optional<Color> color, MaterialId material);
/// Nothing if the edit is out of range.
std::optional<NoiseBand> band_of(const Edit& edit);

}  // namespace rubble
