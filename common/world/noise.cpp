#include "common/world/noise.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/core/hash.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr int noise_cell_px = 8;

/// The height at (dx, dy) from a lattice point of the slope through it.
double slope_from(std::int64_t column, std::int64_t row, std::uint32_t seed, double dx, double dy) {
    constexpr double along = 0.9238795325112867;
    constexpr double across = 0.3826834323650898;
    const std::uint64_t bits = Hasher().add(column, row, seed).value();
    const bool is_steep = (bits & 1) != 0;
    return ((bits & 2) != 0 ? dx : -dx) * (is_steep ? across : along) +
           ((bits & 4) != 0 ? dy : -dy) * (is_steep ? along : across);
}

double eased_mix(double from, double to, double share) {
    return from + (to - from) * share * share * share * (share * (share * 6 - 15) + 10);
}

int band_sample(const NoiseBand& band, int x_px, int y_px) {
    const double x = static_cast<double>(x_px) / band.scale_px;
    const double y = static_cast<double>(y_px) / band.scale_px;
    // The octaves are shifted, or all would be 0 at the same lattice points.
    const double sum = gradient_noise(x, y, band.seed) +
                       gradient_noise(2 * x + 0.37, 2 * y + 0.61, ~band.seed) / 2 +
                       gradient_noise(4 * x + 0.19, 4 * y + 0.83, band.seed ^ 0x5555'5555) / 4;
    return std::clamp(round_to_int(sum * noise_steps), -noise_steps, noise_steps);
}

/// One row of a cell, from the samples at its corners: top left, top right, bottom left and bottom right.
std::uint64_t cell_row_bits(const NoiseBand& band, const std::array<int, 4>& corners, int row) {
    constexpr int area = noise_cell_px * noise_cell_px;
    const int left = corners[0] * (noise_cell_px - row) + corners[2] * row;
    const int right = corners[1] * (noise_cell_px - row) + corners[3] * row;
    std::uint64_t bits = 0;
    for (int x = 0; x < noise_cell_px; ++x) {
        const int value = left * (noise_cell_px - x) + right * x;
        bits |= std::uint64_t{value >= band.from * area && value <= band.to * area} << x;
    }
    return bits;
}

/// Sets a cell's pixels in `rows`, from bit `left` on.
void add_cell(std::array<std::uint64_t, noise_cell_px>& rows, int left, const NoiseBand& band,
              const std::array<int, 4>& corners) {
    const auto [least, most] = std::ranges::minmax(corners);
    if (most < band.from || least > band.to) return;
    const bool is_whole = least >= band.from && most <= band.to;
    for (int row = 0; row < noise_cell_px; ++row)
        rows[row] |= (is_whole ? 0xFF : cell_row_bits(band, corners, row)) << left;
}

}  // namespace

double gradient_noise(double x, double y, std::uint32_t seed) {
    constexpr double to_full_range = 1.5;
    const auto column = static_cast<std::int64_t>(std::floor(x));
    const auto row = static_cast<std::int64_t>(std::floor(y));
    const double dx = x - static_cast<double>(column);
    const double dy = y - static_cast<double>(row);
    const double top =
        eased_mix(slope_from(column, row, seed, dx, dy), slope_from(column + 1, row, seed, dx - 1, dy), dx);
    const double bottom = eased_mix(slope_from(column, row + 1, seed, dx, dy - 1),
                                    slope_from(column + 1, row + 1, seed, dx - 1, dy - 1), dx);
    return std::clamp(eased_mix(top, bottom, dy) * to_full_range, -1.0, 1.0);
}

Mask pixels_of(const NoiseBand& band, Rect clip) {
    const Rect area = intersection(band.area, clip);
    if (area.empty()) return {};
    Mask pixels(area);
    // Cells count from the origin, so that neighbouring areas join up.
    const Pixel first{floor_div(area.x, noise_cell_px) * noise_cell_px,
                      floor_div(area.y, noise_cell_px) * noise_cell_px};
    const int cells = (area.right() - first.x + noise_cell_px - 1) / noise_cell_px;
    const auto samples_along = [&](int y) {
        std::vector<int> samples(cells + 1);
        for (int i = 0; i <= cells; ++i) samples[i] = band_sample(band, first.x + i * noise_cell_px, y);
        return samples;
    };
    std::vector<int> below = samples_along(first.y);
    for (int y = first.y; y < area.bottom(); y += noise_cell_px) {
        const std::vector<int> above = std::exchange(below, samples_along(y + noise_cell_px));
        for (int word = 0; word < cells; word += chunk_side_px / noise_cell_px) {
            std::array<std::uint64_t, noise_cell_px> rows{};
            for (int i = word; i < std::min(cells, word + chunk_side_px / noise_cell_px); ++i)
                add_cell(rows, (i - word) * noise_cell_px, band,
                         {above[i], above[i + 1], below[i], below[i + 1]});

            for (int row = 0; row < noise_cell_px; ++row) {
                if (rows[row] != 0) pixels.add_row_bits({first.x + word * noise_cell_px, y + row}, rows[row]);
            }
        }
    }
    return pixels;
}

Edit noise_edit(const NoiseBand& band, std::optional<Color> color, MaterialId material) {
    Edit edit = fill_polygon_edit({}, color, material);
    edit.kind = EditKind::noise;
    edit.at = {band.area.x, band.area.y};
    edit.radius_px = band.scale_px;
    edit.numbers.insert(edit.numbers.end(), {static_cast<int>(band.use), band.area.width, band.area.height,
                                             static_cast<std::int32_t>(band.seed), band.from, band.to});
    return edit;
}

std::optional<NoiseBand> band_of(const Edit& edit) {
    const std::vector<std::int32_t>& numbers = edit.numbers;
    if (numbers.size() < 7 || numbers[1] < 0 || numbers[1] > static_cast<int>(NoiseBand::Use::coat) ||
        !within_reach(edit.at) || !within_reach(Pixel{numbers[2], numbers[3]}) ||
        edit.radius_px < least_noise_scale_px)
        return std::nullopt;
    const auto level = [&](std::size_t i) { return std::clamp(numbers[i], -noise_steps, noise_steps); };
    return NoiseBand{static_cast<NoiseBand::Use>(numbers[1]),
                     {edit.at.x, edit.at.y, numbers[2], numbers[3]},
                     edit.radius_px,
                     static_cast<std::uint32_t>(numbers[4]),
                     level(5),
                     level(6)};
}

}  // namespace rubble
