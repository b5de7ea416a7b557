#include "client/render/terrain_look.h"

#include <array>
#include <bit>

#include "common/core/hash.h"

namespace rubble {
namespace {

constexpr int back_wall_depth_px = 18;

/// Calls `visit` with the ink and the place of each pixel for which `bits_at`, given the first of 64 pixels,
/// sets a bit.
template <typename Bits, typename Visit>
void for_each_marked(Surface& surface, Pixel corner, Bits bits_at, Visit visit) {
    for (int y = 0; y < surface.height; ++y) {
        for (int x = 0; x < surface.width; x += 64) {
            for (std::uint64_t bits = bits_at(corner + Pixel{x, y}); bits != 0; bits &= bits - 1) {
                const int column = x + std::countr_zero(bits);
                if (column >= surface.width) break;
                visit(surface.row(y)[column], corner + Pixel{column, y});
            }
        }
    }
}

Ink darkened(Ink ink, std::uint32_t brightness) {
    return (scaled(ink, brightness) & 0x00FFFFFF) | (ink & 0xFF000000);
}

std::uint64_t speckle(Pixel pixel) {
    return Hasher().add(pixel).value();
}

void scorch_crater_rims(Surface& layer, Pixel corner, const World& world) {
    const auto carved_bits = [&](Pixel first) {
        return world.level().terrain.row_bits(first) & ~world.terrain().row_bits(first);
    };
    // Each pass darkens all that lies within its distance of a crater, so the passes add up near the edge.
    constexpr std::array<std::pair<int, std::uint32_t>, 3> passes{{{1, 165}, {3, 205}, {5, 225}}};
    for (const auto& pass : passes) {
        const int far = pass.first;
        const int slant = (far * 7 + 3) / 10;
        const auto near_a_crater = [&](Pixel first) {
            const std::uint64_t standing = world.terrain().row_bits(first);
            if (standing == 0) return standing;
            std::uint64_t bits = 0;
            for (const Pixel step : {Pixel{far, 0}, {0, far}, {slant, slant}, {slant, -slant}}) {
                bits |= carved_bits(first + step) | carved_bits(first - step);
            }
            return bits & standing;
        };
        for_each_marked(layer, corner, near_a_crater,
                        [&](Ink& ink, Pixel) { ink = darkened(ink, pass.second); });
    }
}

}  // namespace

void cut_to_terrain(Surface& layer, Pixel corner, const World& world) {
    for_each_marked(
        layer, corner, [&](Pixel first) { return ~world.terrain().row_bits(first); },
        [](Ink& ink, Pixel) { ink = 0; });
}

void weather_terrain(Surface& layer, Pixel corner, const World& world) {
    const Mask& original = world.level().terrain;
    for_each_marked(
        layer, corner, [&](Pixel first) { return ~world.terrain().row_bits(first); },
        [&](Ink& ink, Pixel at) {
            if (ink == 0) return;
            const bool deep = original.at(at) && original.at(at - Pixel{0, back_wall_depth_px});
            ink = deep ? scaled(darkened(ink, 90), 150) : 0;
        });
    scorch_crater_rims(layer, corner, world);
}

void draw_added_terrain(Surface& target, Pixel corner, const World& world) {
    const Mask& terrain = world.terrain();
    for_each_marked(
        target, corner,
        [&](Pixel first) { return terrain.row_bits(first) & ~world.level().terrain.row_bits(first); },
        [&](Ink& ink, Pixel at) {
            const bool on_rim = !terrain.at(at + Pixel{1, 0}) || !terrain.at(at - Pixel{1, 0}) ||
                                !terrain.at(at + Pixel{0, 1}) || !terrain.at(at - Pixel{0, 1});
            const Color clay = terrain.at(at - Pixel{0, 3}) ? rgb(0xC79A5B) : rgb(0xE8C88A);
            const auto grain = static_cast<std::uint32_t>(speckle({at.x >> 1, at.y >> 1}) % 28);
            ink = on_rim ? ink_of(rgb(0x5E4023)) : darkened(ink_of(clay), 255 - grain);
        });
}

void draw_plain_ground(Surface& target, Pixel corner, const Mask& shape, Color color, bool textured) {
    const Ink plain = ink_of(color);
    const Ink lit = ink_of(mixed(color, rgb(0xFFFFE0, color.alpha), 0.45F));
    const auto look = [&](Pixel at) {
        if (!shape.at(at + Pixel{1, 0}) || !shape.at(at - Pixel{1, 0}) || !shape.at(at + Pixel{0, 1}) ||
            !shape.at(at - Pixel{0, 1})) {
            return darkened(plain, 120);
        }
        if (!shape.at(at - Pixel{0, 3})) return lit;
        if (!shape.at(at - Pixel{0, 4 + static_cast<int>(speckle({at.x >> 1, 0}) % 3)}))
            return darkened(plain, 200);
        const std::uint64_t luck = speckle({at.x >> 2, at.y >> 1}) % 40;
        return luck < 3 ? darkened(plain, 205 + 12 * luck) : plain;
    };
    for_each_marked(
        target, corner, [&](Pixel first) { return shape.row_bits(first); },
        [&](Ink& ink, Pixel at) { blend(ink, textured ? look(at) : plain); });
}

}  // namespace rubble
