#pragma once

#include "common/protocol/flat.h"
#include "common/world/view.h"
#include "schema/view_generated.h"

// Protocol 1 and recording format 1 give each kind of entity a FlatBuffers type of its own.
namespace rubble::v1 {

struct EntityLists {
    flat::List<fb::CharacterView> characters;
    flatbuffers::Offset<flatbuffers::Vector<const fb::SeesawView*>> seesaws;
    flat::List<fb::PropView> props;
    flatbuffers::Offset<flatbuffers::Vector<const fb::ProjectileView*>> projectiles;
};

EntityLists write_entities(flat::Builder& builder, const View& view);
/// Throws InputError.
void read_entities(const fb::View& from, View& view);

}  // namespace rubble::v1
