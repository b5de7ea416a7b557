#include "client/paint/atlas.h"

#include <cmath>

#include "client/scene/figures.h"

namespace rubble {
namespace {

constexpr int texel_fraction_bits = 24;
/// A thinner sprite would overflow the fixed point, and could hardly be seen.
constexpr float smallest_sprite_px = 0.1F;

/// One coordinate of the picture as a linear function of the surface's, in fixed point.
struct TexelAxis {
    std::int64_t start = 0;
    std::int64_t per_column = 0;
    std::int64_t per_row = 0;
    std::uint64_t end = 0;
};

/// `side` runs along one side of the drawn box, and `first` is the first pixel's centre from the box's
/// corner.
TexelAxis texel_axis(Vec2 side, Vec2 first, int texels, bool flipped) {
    const std::int64_t end = std::int64_t{texels} << texel_fraction_bits;
    const double rate = static_cast<double>(end) / dot(side, side) * (flipped ? -1 : 1);
    const double start = (double{side.x} * first.x + double{side.y} * first.y) * rate;
    return {static_cast<std::int64_t>(start) + (flipped ? end - 1 : 0),
            static_cast<std::int64_t>(side.x * rate), static_cast<std::int64_t>(side.y * rate),
            static_cast<std::uint64_t>(end)};
}

template <typename Tint>
void copy_texels(Surface& target, Rect area, const Surface& picture, Rect source, TexelAxis u, TexelAxis v,
                 Tint tint) {
    const Ink* const texels = picture.row(source.y) + source.x;
    const std::int64_t stride = picture.width;
    for (int y = area.y; y < area.bottom(); ++y, u.start += u.per_row, v.start += v.per_row) {
        Ink* const row = target.row(y) + area.x;
        std::int64_t column = u.start;
        std::int64_t line = v.start;
        for (int x = 0; x < area.width; ++x, column += u.per_column, line += v.per_column) {
            if (static_cast<std::uint64_t>(column) >= u.end || static_cast<std::uint64_t>(line) >= v.end)
                continue;
            blend(row[x],
                  tint(texels[(line >> texel_fraction_bits) * stride + (column >> texel_fraction_bits)]));
        }
    }
}

Ink tinted(Ink ink, Color tint) {
    return (scaled(ink, tint.red) & 0xFF) | (scaled(ink, tint.green) & 0xFF00) |
           (scaled(ink, tint.blue) & 0xFF0000) | (ink & 0xFF000000);
}

}  // namespace

void draw_sprite(const Pen& pen, const Surface& picture, const Figure& figure) {
    const Vec2 across = pen.rotation().apply({figure.box_size.x * pen.scale(), 0});
    const Vec2 down = pen.rotation().apply({0, figure.box_size.y * pen.scale()});
    if (std::min(length(across), length(down)) < smallest_sprite_px) return;
    const Vec2 corner = pen.to_surface(figure.box_corner);
    const Vec2 centre = corner + (across + down) * 0.5F;
    const Vec2 reach{(std::abs(across.x) + std::abs(down.x)) / 2,
                     (std::abs(across.y) + std::abs(down.y)) / 2};
    const Pixel low = rounded(centre - reach);
    const Pixel size = rounded(centre + reach) - low;
    const Rect area = intersection({low.x, low.y, size.x, size.y}, pen.target().rect());
    if (area.empty()) return;

    const auto [index, source, flips] = *figure.sprite;
    const Vec2 first = to_vec({area.x, area.y}) + Vec2{0.5F, 0.5F} - corner;
    const int texels_across = flips.diagonal ? source.height : source.width;
    const int texels_down = flips.diagonal ? source.width : source.height;
    TexelAxis u = texel_axis(across, first, texels_across, flips.horizontal);
    TexelAxis v = texel_axis(down, first, texels_down, flips.vertical);
    if (flips.diagonal) std::swap(u, v);

    const Color tint = figure.color;
    if (tint == white) {
        copy_texels(pen.target(), area, picture, source, u, v, [](Ink ink) { return ink; });
    } else if (tint == rgb(0xFFFFFF, tint.alpha)) {
        copy_texels(pen.target(), area, picture, source, u, v,
                    [=](Ink ink) { return scaled(ink, tint.alpha); });
    } else {
        copy_texels(pen.target(), area, picture, source, u, v,
                    [=](Ink ink) { return scaled(tinted(ink, tint), tint.alpha); });
    }
}

const Surface* Atlas::picture_of(const World& world, const Sprite& sprite) {
    const std::size_t index = sprite.picture;
    if (index >= decoded_.size() || decoded_[index].pixels.empty()) {
        const Picture* picture = world.picture(index);
        if (picture == nullptr) return nullptr;
        decoded_.resize(std::max(decoded_.size(), index + 1));
        decoded_[index] = surface_of(decode_picture(*picture));
    }
    // A seek may have taken back the edit that added this picture, and another have given its number anew.
    return intersection(sprite.source, decoded_[index].rect()) == sprite.source ? &decoded_[index] : nullptr;
}

void Atlas::draw(const Pen& pen, const World& world, const Figure& figure) {
    const Pen local = pen.at(figure.origin, figure.angle_deg);
    if (!figure.sprite) return local.polygon(figure.outline, figure.color);
    if (const Surface* picture = picture_of(world, *figure.sprite)) draw_sprite(local, *picture, figure);
}

}  // namespace rubble
