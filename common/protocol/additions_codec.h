#pragma once

#include "common/core/bytes.h"
#include "common/world/world.h"

// A world's changed tiles, paint and pieces, as docs/protocol.md describes their bytes.
namespace rubble {

/// No bytes for empty additions.
Bytes encode_additions(const Additions& additions);

/// Throws InputError unless they fit the world's level and its limits.
Additions decode_additions(ByteView bytes, const World& world);

}  // namespace rubble
