#include "server/content/level/pictures.h"

#include <algorithm>
#include <memory>

#include <spng.h>

#include "common/core/png.h"
#include "common/core/polygon.h"
#include "common/protocol/level_check.h"
#include "server/content/level/map_object.h"

namespace rubble {
namespace {

constexpr std::string_view png_signature = "\x89PNG";

void require_png(int status) {
    if (status != SPNG_OK && status != SPNG_EOI) {
        throw InputError("the PNG is damaged or cut short ({}); export it again", spng_strerror(status));
    }
}

void set_opaque_runs(Mask& opaque, int y, std::span<const Color> row, std::optional<Color> key) {
    const auto is_opaque = [&](Color color) { return color.alpha != 0 && color != key; };
    for (auto start = row.begin(); (start = std::find_if(start, row.end(), is_opaque)) != row.end();) {
        const auto end = std::find_if_not(start, row.end(), is_opaque);
        opaque.fill({static_cast<int>(start - row.begin()), y, static_cast<int>(end - start), 1}, true);
        start = end;
    }
}

Mask opaque_pixels(ByteView png, std::optional<Color> key, std::int64_t pixels_left) {
    if (!text_of(png).starts_with(png_signature)) throw InputError("not a PNG picture; convert it to PNG");
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
    require_png(spng_set_chunk_limits(context.get(), max_document_bytes, max_document_bytes));
    require_png(spng_set_png_buffer(context.get(), png.data(), png.size()));
    spng_ihdr header{};
    require_png(spng_get_ihdr(context.get(), &header));
    const std::int64_t pixels = std::int64_t{header.width} * header.height;
    if (std::max(header.width, header.height) > max_image_side_px || pixels > max_image_pixels) {
        throw InputError(
            "the picture is {} x {} pixels, and the limits are {} a side and {} in all; split it",
            header.width, header.height, max_image_side_px, max_image_pixels);
    }
    if (pixels > pixels_left) {
        throw InputError("with this one the level's pictures have more than {} pixels",
                         max_level_picture_pixels);
    }
    require_png(spng_decode_image(context.get(), nullptr, 0, SPNG_FMT_RGBA8,
                                  SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE));
    Mask opaque({0, 0, static_cast<int>(header.width), static_cast<int>(header.height)});
    std::vector<Color> row;
    for (int status = SPNG_OK; status != SPNG_EOI;) {
        spng_row_info place{};
        require_png(spng_get_row_info(context.get(), &place));
        // Each pass over an interlaced picture writes only some of a row's pixels.
        row.assign(header.width, Color{});
        status = spng_decode_row(context.get(), row.data(), row.size() * sizeof(Color));
        require_png(status);
        set_opaque_runs(opaque, static_cast<int>(place.row_num), row, key);
    }
    return opaque;
}

/// The pixel of the picture that a point of the figure's own frame shows.
std::optional<Pixel> source_pixel(const Figure& figure, Vec2 local) {
    const auto& [picture, source, flips] = *figure.sprite;
    double u = (double{local.x} - figure.box_corner.x) / figure.box_size.x;
    double v = (double{local.y} - figure.box_corner.y) / figure.box_size.y;
    if (u < 0 || u >= 1 || v < 0 || v >= 1) return {};
    if (flips.horizontal) u = 1 - u;
    if (flips.vertical) v = 1 - v;
    if (flips.diagonal) std::swap(u, v);
    return Pixel{source.x + std::min(floor_to_int(u * source.width), source.width - 1),
                 source.y + std::min(floor_to_int(v * source.height), source.height - 1)};
}

}  // namespace

Sprite Pictures::add(Bytes png, std::optional<Color> color_key) {
    if (pictures_.size() == max_pictures)
        throw InputError("the level has more than {} pictures", max_pictures);
    if (color_key) color_key->alpha = 255;
    const Rect area =
        opaque_.emplace_back(opaque_pixels(png, color_key, max_level_picture_pixels - pixels_)).area();
    pixels_ += std::int64_t{area.width} * area.height;
    pictures_.push_back({area.width, area.height, std::move(png), color_key});
    return {static_cast<std::uint32_t>(pictures_.size() - 1), area};
}

Sprite Pictures::add_file(SourceFiles& files, const std::filesystem::path& path,
                          std::optional<Color> color_key) {
    const std::pair key{path.lexically_normal(),
                        color_key ? color_key->red << 16 | color_key->green << 8 | color_key->blue : -1};
    if (const auto known = by_file_.find(key); known != by_file_.end()) return known->second;
    Bytes png = files.read(path, max_content_bytes);
    return by_file_[key] = Origin::of(path.string()).blame([&] { return add(std::move(png), color_key); });
}

void Pictures::stamp(const Figure& figure, Mask& mask) const {
    if (figure.box_size.x <= 0 || figure.box_size.y <= 0) return;
    const Mask& opaque = opaque_[figure.sprite->picture];
    const Frame frame{figure.origin, Rotation::of_degrees(figure.angle_deg)};
    const Rect covered = bounds_of(to_world(frame, box_polygon(figure.box_corner, figure.box_size)));
    if (is_plain_copy(figure)) {
        const Rect source = figure.sprite->source;
        return mask.stamp(opaque, {covered.x - source.x, covered.y - source.y}, covered);
    }
    const Rect clipped = intersection(covered, mask.area());
    for (int y = clipped.y; y < clipped.bottom(); ++y) {
        for (int x = clipped.x; x < clipped.right(); ++x) {
            const auto shown = source_pixel(figure, frame.to_local(to_vec({x, y}) + Vec2{0.5F, 0.5F}));
            if (shown && opaque.at(*shown)) mask.set({x, y}, true);
        }
    }
}

Figure figure_at(const Sprite& sprite, Vec2 corner) {
    return {
        .origin = corner, .sprite = sprite, .box_size = to_vec({sprite.source.width, sprite.source.height})};
}

bool is_plain_copy(const Figure& figure) {
    const Vec2 corner = figure.origin + figure.box_corner;
    const Rect source = figure.sprite->source;
    return figure.angle_deg == 0 && figure.sprite->flips == Flips{} && to_vec(pixel_at(corner)) == corner &&
           figure.box_size == to_vec({source.width, source.height});
}

}  // namespace rubble
