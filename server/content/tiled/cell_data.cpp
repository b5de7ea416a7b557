#include "server/content/tiled/cell_data.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <sodium.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "common/protocol/level_check.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

using Gids = std::vector<std::uint32_t>;

bool inflate_exactly(ByteView packed, std::span<std::byte> out) {
    constexpr int zlib_or_gzip = MAX_WBITS + 32;
    z_stream stream{};
    if (inflateInit2(&stream, zlib_or_gzip) != Z_OK) throw std::bad_alloc();
    stream.next_in = packed.data();
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    return whole;
}

/// Unpacks straight into `count` cells, so no data can take more memory than its layer.
Gids gids_of_base64(std::string_view text, const Attributes& format, std::size_t count,
                    const Origin& origin) {
    const Bytes packed = decode_base64(text, origin);
    Gids gids(count);
    const std::span<std::byte> out = std::as_writable_bytes(std::span(gids));
    bool whole = packed.size() == out.size();
    if (trimmed(format.text("compression", "")).empty()) {
        if (whole) std::memcpy(out.data(), packed.data(), out.size());
    } else if (format.choice("compression", std::array<std::string_view, 3>{"zstd", "zlib", "gzip"}) == 0) {
        whole = ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size()) == out.size();
    } else {
        whole = inflate_exactly(packed, out);
    }
    if (!whole) {
        origin.fail(
            "the tile data is damaged or does not hold exactly {} cells; save the map again from Tiled",
            count);
    }
    return gids;
}

Gids gids_of_csv(std::string_view text, std::size_t count, const Origin& origin) {
    constexpr std::string_view separators = ", \t\r\n";
    Gids gids;
    gids.reserve(std::min(count, text.size()));
    std::size_t end = 0;
    for (std::size_t start = 0;
         (start = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
        end = text.find_first_of(separators, start);
        const std::string_view word = text.substr(start, end - start);
        const std::optional<double> gid = parse_number(word);
        if (!gid || *gid < 0 || *gid > UINT32_MAX || *gid != std::trunc(*gid)) {
            origin.fail("cell {} holds {}, which is no tile number", gids.size() + 1, in_quotes(word));
        }
        if (gids.size() == count) origin.fail("the tile data holds more than the layer's {} cells", count);
        gids.push_back(static_cast<std::uint32_t>(*gid));
    }
    if (gids.size() < count)
        origin.fail("the tile data holds {} of the layer's {} cells", gids.size(), count);
    return gids;
}

Gids read_gids(std::string_view text, const Attributes& format, Rect grid, const Origin& origin) {
    const std::size_t count = static_cast<std::size_t>(grid.width) * grid.height;
    const bool is_csv = trimmed(format.text("encoding", "")).empty() ||
                        format.choice("encoding", std::array<std::string_view, 2>{"csv", "base64"}) == 0;
    return is_csv ? gids_of_csv(text, count, origin) : gids_of_base64(text, format, count, origin);
}

Rect grid_of(const Attributes& attributes) {
    return {attributes.whole("x", -max_coordinate_px, max_coordinate_px, 0),
            attributes.whole("y", -max_coordinate_px, max_coordinate_px, 0),
            attributes.whole("width", 1, max_level_side_px),
            attributes.whole("height", 1, max_level_side_px)};
}

void check_cell_count(std::int64_t cells, std::int64_t max_cells, const Origin& origin) {
    if (cells <= max_cells) return;
    origin.fail("with this layer's {} cells the map has more than {}; make it smaller or merge layers", cells,
                max_level_cells);
}

CellData read_chunks(const Element& data, std::int64_t max_cells, const Origin& origin) {
    CellData cells;
    std::int64_t stored = 0;
    for (const Element& chunk : data.children) {
        const Rect grid = grid_of(chunk.attributes);
        cells.grid = enclosing(cells.grid, grid);
        stored += std::int64_t{grid.width} * grid.height;
    }
    const std::int64_t spanned = std::int64_t{cells.grid.width} * cells.grid.height;
    check_cell_count(std::max(stored, spanned), max_cells, origin);
    if (stored > spanned) origin.fail("its chunks overlap; save the map again from Tiled");
    cells.gids.resize(spanned);
    for (const Element& chunk : data.children) {
        const Rect grid = grid_of(chunk.attributes);
        const Gids gids =
            read_gids(chunk.text, data.attributes, grid, origin.at_line(chunk.attributes.origin.line));
        for (int row = 0; row < grid.height; ++row) {
            std::copy_n(gids.begin() + row * grid.width, grid.width,
                        cells.gids.begin() + (grid.y + row - cells.grid.y) * cells.grid.width +
                            (grid.x - cells.grid.x));
        }
    }
    return cells;
}

}  // namespace

Bytes decode_base64(std::string_view text, const Origin& origin) {
    Bytes bytes(text.size() / 4 * 3 + 3);
    std::size_t size = 0;
    if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), " \t\r\n", &size, nullptr,
                          sodium_base64_VARIANT_ORIGINAL) != 0) {
        origin.fail("the Base64 data is damaged; save the file again from Tiled");
    }
    bytes.resize(size);
    return bytes;
}

CellData read_cell_data(const Element& layer, std::int64_t max_cells) {
    const Origin& origin = layer.attributes.origin;
    const Element* data = layer.child("data");
    if (data == nullptr) origin.fail("it has no tile data; save the map again from Tiled");
    // An empty layer of an infinite map has neither chunks nor cells.
    if (!data->children.empty() || trimmed(data->text).empty()) return read_chunks(*data, max_cells, origin);
    const Rect grid = grid_of(layer.attributes);
    check_cell_count(std::int64_t{grid.width} * grid.height, max_cells, origin);
    return {grid, read_gids(data->text, data->attributes, grid, origin)};
}

}  // namespace rubble
