#pragma once

#include "common/core/geometry.h"
#include "server/content/tiled/element.h"

namespace rubble {

/// A tile layer's global tile ids, with their flip bits.
struct CellData {
    Rect grid;
    std::vector<std::uint32_t> gids;
};

/// Reads a `layer` in any encoding, whole or in chunks. Refuses one of more than `max_cells`.
CellData read_cell_data(const Element& layer, std::int64_t max_cells);

/// The bytes of a `data` element in Base64.
Bytes decode_base64(std::string_view text, const Origin& origin);

}  // namespace rubble
