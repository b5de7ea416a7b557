#include "client/paint/terrain_look.h"

#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "common/core/hash.h"
#include "common/core/random.h"
#include "common/core/trig.h"
#include "common/world/blocks.h"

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

/// Each pass darkens all that lies within its reach of a crater, so the passes add up near the edge.
constexpr std::array<std::uint32_t, scorch_reaches_px.size()> scorch_brightness{165, 205, 225};

void scorch_crater_rims(Surface& layer, Pixel corner, const TerrainState& terrain) {
    for (std::size_t pass = 0; pass < scorch_reaches_px.size(); ++pass) {
        const auto near_a_crater = [&](Pixel first) {
            const std::uint64_t standing = terrain.unmoved_bits(first);
            return standing == 0 ? 0 : standing & terrain.scorched_bits(first, scorch_reaches_px[pass]);
        };
        for_each_marked(layer, corner, near_a_crater,
                        [&](Ink& ink, Pixel) { ink = darkened(ink, scorch_brightness[pass]); });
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

Ink grained(Color color, Pixel at) {
    return darkened(ink_of(color), 255 - static_cast<std::uint32_t>(speckle({at.x >> 1, at.y >> 1}) % 28));
}

/// The inks of terrain that is not the level's, a pixel at a time.
class AddedInks {
public:
    AddedInks(const TerrainState& terrain, const World& world, Atlas& atlas, const SourcePictures& sources)
        : terrain_(terrain), world_(world), atlas_(atlas), sources_(sources) {}

    Ink fill(Pixel at) const { return built(at, fill_color, rgb(0xE8C88A), rgb(0x5E4023)); }

    Ink colored(Pixel at, Color own) const {
        return built(at, own, mixed(own, rgb(0xFFFFE0), 0.35F), mixed(own, rgb(0), 0.55F));
    }

    /// `in_texture` is where the pixel was when it was filled.
    Ink of_material(const Material& material, bool is_edge, Pixel at, Pixel in_texture) const {
        const Ink ink =
            is_edge && material.edge ? grained(*material.edge, at) : textured(material, in_texture);
        return is_on_rim(at) ? darkened(ink, 140) : ink;
    }

    void draw(Ink* row, Rect run, const Deposit& deposit, bool is_weathered) {
        if (std::exchange(projected_, deposit.placement) != deposit.placement)
            projection_ = Projection(projected_);
        std::optional<Ink> flat;
        for (Pixel at{run.x, run.y}; at.x < run.right(); ++at.x, ++row) {
            if (!terrain_.present.at(at)) continue;
            if (deposit.is_flat && !flat) flat = crumb(deposit);
            Ink ink = flat ? *flat : of_deposit(deposit, at);
            for (std::size_t pass = 0; pass < scorch_brightness.size() && is_weathered; ++pass) {
                if ((deposit.scorch >> pass & 1) != 0) ink = darkened(ink, scorch_brightness[pass]);
            }
            blend(*row, ink);
        }
    }

private:
    bool is_on_rim(Pixel at) const {
        const Mask& present = terrain_.present;
        return !present.at(at + Pixel{1, 0}) || !present.at(at - Pixel{1, 0}) ||
               !present.at(at + Pixel{0, 1}) || !present.at(at - Pixel{0, 1});
    }

    Ink built(Pixel at, Color color, Color lit, Color rim) const {
        return is_on_rim(at) ? ink_of(rim) : grained(terrain_.present.at(at - Pixel{0, 3}) ? color : lit, at);
    }

    Ink textured(const Material& material, Pixel at) const {
        const Surface* picture = material.texture ? atlas_.picture_of(world_, *material.texture) : nullptr;
        if (picture == nullptr) return grained(material.color.value_or(fill_color), at);
        const Rect source = material.texture->source;
        const auto wrapped = [](int place, int size) { return place - floor_div(place, size) * size; };
        return picture->row(source.y + wrapped(at.y, source.height))[source.x + wrapped(at.x, source.width)];
    }

    Ink of_deposit(const Deposit& deposit, Pixel at) const {
        using Source = Deposit::Source;
        if (deposit.source == Source::fill) return fill(at);
        if (deposit.source == Source::color) return colored(at, rgb(deposit.index));
        const Pixel from = projection_.source_of(at);
        if (deposit.source == Source::level || deposit.source == Source::tile) return nearest(deposit, from);
        return of_material(world_.level().material(deposit.material), deposit.source == Source::edge, at,
                           from);
    }

    Ink pictured(const Deposit& deposit, Pixel from) const {
        return deposit.source == Deposit::Source::tile ? sources_.tile(deposit.layer, deposit.index, from)
                                                       : sources_.level(from, deposit.is_flat);
    }

    /// Mortar lies beyond the picture, and a block may be partly clear. Ground must show all the same.
    Ink nearest(const Deposit& deposit, Pixel from) const {
        for (const int reach : {0, 1, 2, 4, 8, 16}) {
            for (const Pixel way :
                 {Pixel{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
                if (const Ink ink = pictured(deposit, from + Pixel{way.x * reach, way.y * reach}); ink != 0)
                    return ink;
            }
        }
        return ink_of(fill_color);
    }

    /// The mean of a crumb's worth of the picture, as the crumb had while it fell.
    Ink crumb(const Deposit& deposit) const {
        const Pixel from{deposit.placement.x, deposit.placement.y};
        const Pixel first{floor_div(from.x, crumb_px) * crumb_px, floor_div(from.y, crumb_px) * crumb_px};
        MeanColor mean;
        for (int i = 0; i < crumb_px * crumb_px; ++i)
            mean.add(pictured(deposit, first + Pixel{i % crumb_px, i / crumb_px}));
        return mean.color() ? ink_of(*mean.color()) : nearest(deposit, from);
    }

    const TerrainState& terrain_;
    const World& world_;
    Atlas& atlas_;
    const SourcePictures& sources_;
    Placement projected_;
    Projection projection_{projected_};
};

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
        layer, corner, [&](Pixel first) { return ~terrain.unmoved_bits(first); },
        [](Ink& ink, Pixel) { ink = 0; });
}

void weather_terrain(Surface& layer, Pixel corner, const TerrainState& terrain, BackWall back_wall) {
    const auto walled = [&](Pixel first) { return back_wall_bits(terrain.original, first, back_wall); };
    const auto gone = [&](Pixel first) { return ~terrain.unmoved_bits(first); };
    for_each_marked(
        layer, corner, [&](Pixel first) { return gone(first) & ~walled(first); },
        [](Ink& ink, Pixel) { ink = 0; });
    for_each_marked(
        layer, corner, [&](Pixel first) { return gone(first) & walled(first); },
        [](Ink& ink, Pixel) { ink = scaled(darkened(ink, 90), 150); });
    scorch_crater_rims(layer, corner, terrain);
}

TerrainState terrain_under(const Surface& target, Pixel corner, const Level& level, const Mask& present,
                           const Paint& paint) {
    constexpr int farthest_look_px = 160;
    return TerrainState::near(target.rect().moved(corner), farthest_look_px, level, present, paint);
}

void draw_added_terrain(Surface& target, Pixel corner, const TerrainState& terrain, const World& world,
                        Atlas& atlas, const SourcePictures& sources, bool is_weathered) {
    AddedInks inks(terrain, world, atlas, sources);
    for_each_marked(
        target, corner,
        [&](Pixel first) { return terrain.unmoved_bits(first) & ~terrain.original.row_bits(first); },
        [&](Ink& ink, Pixel at) { ink = inks.fill(at); });
    const Rect area = target.rect().moved(corner);
    const auto row_of = [&](Rect run) { return target.row(run.y - corner.y) + (run.x - corner.x); };
    terrain.paint.coats.for_each_run(area, [&](Rect run, Color color) {
        const MaterialId id = coat::material_of(color);
        if (id == 0 && !coat::has_own_color(color)) return;
        const Material& material = world.level().material(id);
        for (std::uint64_t bits = terrain.unmoved_bits({run.x, run.y}) & bits_between(0, run.width);
             bits != 0; bits &= bits - 1) {
            const Pixel at{run.x + std::countr_zero(bits), run.y};
            blend(row_of(run)[at.x - run.x],
                  coat::has_own_color(color)
                      ? inks.colored(at, {color.red, color.green, color.blue, 255})
                      : inks.of_material(material, terrain.is_edge(material, at), at, at));
        }
    });
    terrain.paint.deposits.for_each_run(
        area, [&](Rect run, const Deposit& deposit) { inks.draw(row_of(run), run, deposit, is_weathered); });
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
