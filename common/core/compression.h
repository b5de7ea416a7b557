#pragma once

#include "common/core/bytes.h"

namespace rubble {

/// One zstd frame that states its size.
Bytes compress(ByteView bytes, int level = 3);

/// Throws InputError if the frame is damaged, does not state its size, or would exceed `max_bytes`.
Bytes decompress(ByteView frame, std::size_t max_bytes);

}  // namespace rubble
