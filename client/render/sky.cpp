#include <array>
#include <cmath>

#include "client/paint/pen.h"
#include "client/render/passes.h"
#include "client/scene/figures.h"
#include "common/core/random.h"

namespace rubble {
namespace {

constexpr Color zenith_color = rgb(0x4A90D9);
constexpr Color horizon_color = rgb(0xD5ECF5);
constexpr int cloud_spacing_px = 260;

struct Ridge {
    double parallax;
    /// As shares of the screen's height.
    double base;
    double relief;
    double wavelength_px;
    Color color;
};

constexpr std::array ridges{Ridge{0.12, 0.52, 0.10, 520, rgb(0xA3C4E0)},
                            Ridge{0.25, 0.66, 0.06, 390, rgb(0x8AB4C9)},
                            Ridge{0.4, 0.80, 0.04, 310, rgb(0x74A3AE)}};

void draw_clouds(Surface& target, double scroll_px) {
    const int first = floor_to_int(scroll_px / cloud_spacing_px) - 1;
    for (int cloud = first; cloud <= first + target.width / cloud_spacing_px + 2; ++cloud) {
        Random random(static_cast<std::uint64_t>(cloud) * 7919);
        const double x = (cloud + random.real(0, 0.6)) * cloud_spacing_px - scroll_px;
        const double y = random.real(0.08, 0.38) * target.height;
        const Pen pen(target, {static_cast<float>(x), static_cast<float>(y)},
                      static_cast<float>(random.real(0.6, 1.1)));
        constexpr Color puff = rgb(0xF4F9FF);
        pen.line({-38, 8}, {40, 8}, 16, rgb(0xDCE9F8));
        pen.line({-38, 5}, {40, 5}, 15, puff);
        pen.disc({-18, -3}, 14, puff);
        pen.disc({3, -9}, 19, puff);
        pen.disc({24, -1}, 12, puff);
    }
}

void draw_ridge(Surface& target, const Ridge& ridge, double scroll_px) {
    std::vector<int> tops(target.width);
    for (int x = 0; x < target.width; ++x) {
        const double phase = (x + std::floor(scroll_px * ridge.parallax)) / ridge.wavelength_px * 2 * pi;
        const double rise =
            0.6 * std::sin(phase) + 0.3 * std::sin(2.3 * phase + 1) + 0.1 * std::sin(5.1 * phase);
        tops[x] = round_to_int((ridge.base - ridge.relief * rise) * target.height);
    }
    const auto [highest, lowest] = std::ranges::minmax(tops);
    const Ink ink = ink_of(ridge.color);
    for (int y = highest; y < lowest; ++y) {
        Ink* const row = target.row(y);
        for (std::size_t x = 0; x < tops.size(); ++x) row[x] = y >= tops[x] ? ink : row[x];
    }
    fill(target, {0, lowest, target.width, target.height}, ridge.color);
}

}  // namespace

std::optional<Color> plain_sky_of(const World& world, Atlas& atlas) {
    const Level& level = world.level();
    if (level.background) return level.background;
    const auto back = std::ranges::find(level.layers, true, &Layer::visible);
    if (back == level.layers.end() || back->role != Role::decoration || back->figures.size() != 1)
        return std::nullopt;
    const Figure& figure = back->figures[0];
    const Surface* picture = figure.sprite ? atlas.picture_of(world, *figure.sprite) : nullptr;
    const Vec2 whole = to_vec({level.bounds.width, level.bounds.height});
    const bool covers = (back->repeat_x || figure.box_size.x >= whole.x) && figure.box_size.y >= whole.y;
    if (picture == nullptr || !covers || figure.sprite->source.empty() || tint_of(*back) != white)
        return std::nullopt;
    const Rect source = figure.sprite->source;
    const Ink ink = picture->row(source.y)[source.x + source.width / 2];
    const auto channel = [&](int shift) { return static_cast<std::uint8_t>(ink >> shift); };
    return channel(24) == 255 ? std::optional(Color{channel(0), channel(8), channel(16), 255}) : std::nullopt;
}

void draw_sky(Surface& target, Pixel corner, std::optional<Color> plain, double seconds) {
    if (plain) return fill(target, target.rect(), {plain->red, plain->green, plain->blue, 255});
    for (int y = 0; y < target.height; ++y) {
        const float height = 1.6F * static_cast<float>(y) / static_cast<float>(target.height);
        fill(target, {0, y, target.width, 1}, mixed(zenith_color, horizon_color, height));
    }
    draw_clouds(target, corner.x * 0.1 - seconds * 3);
    for (const Ridge& ridge : ridges) draw_ridge(target, ridge, corner.x);
}

}  // namespace rubble
