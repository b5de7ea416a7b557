#include "client/paint/terrain_look.h"

#include <array>
#include <bit>

#include "common/core/hash.h"
#include "common/core/random.h"
#include "common/core/trig.h"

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

void scorch_crater_rims(Surface& layer, Pixel corner, const TerrainState& terrain) {
    const auto carved_bits = [&](Pixel first) {
        return terrain.original.row_bits(first) & ~terrain.present.row_bits(first);
    };
    // Each pass darkens all that lies within its distance of a crater, so the passes add up near the edge.
    constexpr std::array<std::pair<int, std::uint32_t>, 3> passes{{{1, 165}, {3, 205}, {5, 225}}};
    for (const auto& pass : passes) {
        const int far = pass.first;
        const int slant = (far * 7 + 3) / 10;
        const auto near_a_crater = [&](Pixel first) {
            const std::uint64_t standing = terrain.present.row_bits(first);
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

std::uint64_t back_wall_bits(const Mask& original, Pixel first, BackWall back_wall) {
    if (back_wall == BackWall::none) return 0;
    std::uint64_t bits = original.row_bits(first) & original.row_bits(first - Pixel{0, back_wall_depth_px});
    if (back_wall == BackWall::everywhere || bits == 0) return bits;
    // A hill is broad, and has more of itself underneath. The terrain is taken to go on past its mask.
    const Rect area = original.area();
    for (const Pixel step :
         {Pixel{-17, 0}, {17, 0}, {-60, 30}, {60, 30}, {-30, 15}, {30, 15}, {0, 30}, {0, 60}, {0, 90}}) {
        const int x = std::clamp(first.x + step.x, area.x, std::max(area.x, area.right() - chunk_side_px));
        bits &= original.row_bits({x, std::min(first.y + step.y, area.bottom() - 1)});
    }
    return bits;
}

/// An edge follows the ground as it was built, so craters get none.
Ink material_ink(const Material& material, Pixel at, const TerrainState& terrain, const World& world,
                 Atlas& atlas) {
    const auto grain = [&] { return static_cast<std::uint32_t>(speckle({at.x >> 1, at.y >> 1}) % 28); };
    if (material.edge) {
        const int ragged_px = static_cast<int>(speckle({at.x >> 1, 0}) % (1 + material.edge_px / 2));
        const Pixel above = at - Pixel{0, material.edge_px - material.edge_px / 4 + ragged_px};
        const std::optional<Color> over = terrain.paint.at(above);
        if (over ? *over == coat::hollow : !terrain.original.at(above))
            return darkened(ink_of(*material.edge), 255 - grain());
    }
    const Surface* picture = material.texture ? atlas.picture_of(world, *material.texture) : nullptr;
    if (picture == nullptr) return darkened(ink_of(material.color.value_or(fill_color)), 255 - grain());
    const Rect source = material.texture->source;
    const auto wrapped = [](int place, int size) { return place - floor_div(place, size) * size; };
    return picture->row(source.y + wrapped(at.y, source.height))[source.x + wrapped(at.x, source.width)];
}

void draw_crack(Surface& tile, Vec2 at, double degrees, float length_px, Random random) {
    const auto shade = [&](Pixel pixel, Color color) {
        if (!tile.rect().contains(pixel)) return;
        Ink& ink = tile.row(pixel.y)[pixel.x];
        if (ink >= 0x80000000) blend(ink, ink_of(color));
    };
    Vec2 way;
    for (int step = 0; step < static_cast<int>(length_px); ++step, at = at + way) {
        if (step % 3 == 0) way = Rotation::of_degrees(degrees + random.real(-50, 50)).apply({1, 0});
        shade(pixel_at(at) + Pixel{1, 1}, rgb(0xFFFFFF, 60));
        shade(pixel_at(at), rgb(0x14101A, 215));
    }
}

}  // namespace

void cut_to_terrain(Surface& layer, Pixel corner, const TerrainState& terrain) {
    for_each_marked(
        layer, corner, [&](Pixel first) { return ~terrain.present.row_bits(first); },
        [](Ink& ink, Pixel) { ink = 0; });
}

void weather_terrain(Surface& layer, Pixel corner, const TerrainState& terrain, BackWall back_wall) {
    const auto walled = [&](Pixel first) { return back_wall_bits(terrain.original, first, back_wall); };
    const auto gone = [&](Pixel first) { return ~terrain.present.row_bits(first); };
    for_each_marked(
        layer, corner, [&](Pixel first) { return gone(first) & ~walled(first); },
        [](Ink& ink, Pixel) { ink = 0; });
    for_each_marked(
        layer, corner, [&](Pixel first) { return gone(first) & walled(first); },
        [](Ink& ink, Pixel) { ink = scaled(darkened(ink, 90), 150); });
    scorch_crater_rims(layer, corner, terrain);
}

Mask first_terrain_near(Rect area, const Mask& original, const Paint& paint) {
    constexpr int farthest_look_px = 160;
    Mask terrain = original.cropped(intersection(area.grown(farthest_look_px), original.area()));
    if (terrain.any(terrain.area()))
        terrain.erase(paint.pixels_where(terrain.area(), [](Color color) { return color == coat::hollow; }));
    return terrain;
}

void draw_added_terrain(Surface& target, Pixel corner, const TerrainState& terrain, const World& world,
                        Atlas& atlas) {
    const Mask& present = terrain.present;
    const auto is_on_rim = [&](Pixel at) {
        return !present.at(at + Pixel{1, 0}) || !present.at(at - Pixel{1, 0}) ||
               !present.at(at + Pixel{0, 1}) || !present.at(at - Pixel{0, 1});
    };
    const auto built = [&](Pixel at, Color color, Color lit, Color rim) {
        if (is_on_rim(at)) return ink_of(rim);
        const auto grain = static_cast<std::uint32_t>(speckle({at.x >> 1, at.y >> 1}) % 28);
        return darkened(ink_of(present.at(at - Pixel{0, 3}) ? color : lit), 255 - grain);
    };
    for_each_marked(
        target, corner,
        [&](Pixel first) { return present.row_bits(first) & ~terrain.original.row_bits(first); },
        [&](Ink& ink, Pixel at) { ink = built(at, fill_color, rgb(0xE8C88A), rgb(0x5E4023)); });
    if (terrain.paint.empty()) return;
    for_each_marked(
        target, corner, [&](Pixel first) { return present.row_bits(first); },
        [&](Ink& ink, Pixel at) {
            const std::optional<Color> color = terrain.paint.at(at);
            if (!color) return;
            if (coat::has_own_color(*color)) {
                const Color own{color->red, color->green, color->blue, 255};
                ink = built(at, own, mixed(own, rgb(0xFFFFE0), 0.35F), mixed(own, rgb(0), 0.55F));
            } else if (const MaterialId material = coat::material_of(*color); material != 0) {
                const Ink look = material_ink(world.level().material(material), at, terrain, world, atlas);
                blend(ink, is_on_rim(at) ? darkened(look, 140) : look);
            }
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

void draw_cracks(Surface& tile, Pixel corner, float damage) {
    constexpr int most_cracks = 7;
    // Each next crack falls in the widest gap between those before it.
    constexpr double golden_angle_deg = 137.5;
    Random random(speckle(corner));
    const auto across = static_cast<float>(random.real(0.35, 0.65));
    const auto down = static_cast<float>(random.real(0.35, 0.65));
    const double first_deg = random.real(0, 360);
    const float reach_px = static_cast<float>(std::max(tile.width, tile.height)) * (0.25F + 0.6F * damage);
    for (int crack = 0; crack < 2 + round_to_int(damage * (most_cracks - 2)); ++crack) {
        draw_crack(tile, {tile.size().x * across, tile.size().y * down}, first_deg + crack * golden_angle_deg,
                   reach_px, Random(random.next()));
    }
}

}  // namespace rubble
