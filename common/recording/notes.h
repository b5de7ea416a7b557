#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/core/bytes.h"

// What a room keeps in its files beside the match, such as undelivered reports. The simulation never sees
// it.
namespace rubble {

using Notes = std::map<std::string, std::string>;
/// A key with no value is erased.
using NoteChanges = std::map<std::string, std::optional<std::string>>;

/// The content of a notes block.
Bytes encode_notes(const NoteChanges& changes);
/// Throws InputError.
void apply_notes(ByteView content, Notes& notes);

}  // namespace rubble
