#pragma once

#include <span>
#include <vector>

#include "common/core/bytes.h"
#include "common/world/edit.h"

namespace rubble {

/// Each edit as a record that starts with its length, so that a reader can pass over what it does not know.
Bytes encode_edits(std::span<const Edit> edits);

/// Throws InputError. An edit of an unknown kind stays in the list, where it counts and does nothing.
std::vector<Edit> decode_edits(ByteView bytes);

}  // namespace rubble
