#pragma once

#include <vector>

#include "common/protocol/flat.h"
#include "common/world/edit.h"
#include "common/world/view.h"
#include "schema/view_generated.h"

// Recording format 1 has no field tables: each kind of entity, and an edit, has a FlatBuffers type of its
// own. Only its stored files need these readers, which throw InputError.
namespace rubble::v1 {

void read_entities(const fb::View& from, View& view);
std::vector<Edit> read_edits(const flatbuffers::Vector<const fb::Edit*>* edits);

}  // namespace rubble::v1
