#pragma once

#include <span>
#include <vector>

#include "common/protocol/flat.h"
#include "common/world/edit.h"
#include "schema/view_generated.h"

// Protocol 1 and recording format 1 give an edit as a struct, which holds the four first kinds.
namespace rubble::v1 {

using FlatEdits = flatbuffers::Vector<const fb::Edit*>;

bool can_hold(const Edit& edit);

flatbuffers::Offset<FlatEdits> write_edits(flat::Builder& builder, std::span<const Edit> edits);
/// Throws InputError.
std::vector<Edit> read_edits(const FlatEdits* edits);

}  // namespace rubble::v1
