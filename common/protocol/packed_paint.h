#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "common/core/bytes.h"
#include "common/world/paint.h"

namespace rubble {

/// Packs the coats of one level's ground. It keeps each row of squares, and packs again only those that have
/// changed.
class PaintPacker {
public:
    /// No bytes for no coats. `area` is the terrain's.
    Bytes pack(const Coats& coats, Rect area);

private:
    /// By row, with their checksums.
    std::map<int, std::pair<std::uint64_t, Bytes>> bands_;
};

/// Throws InputError.
Coats unpack_paint(ByteView bytes, Rect area);

}  // namespace rubble
