#pragma once

#include <span>
#include <utility>

#include "common/protocol/flat.h"
#include "common/world/attributes.h"
#include "schema/view_generated.h"

// Published values and attributes. Readers take a verified buffer, hold it to the limits, and throw
// InputError.
namespace rubble {

flatbuffers::Offset<fb::PublishedValue> write_value(flat::Builder& builder, const std::string& name,
                                                    const PublishedValue& value);
std::pair<std::string, PublishedValue> read_value(const fb::PublishedValue& from);

flat::List<fb::AttributeChange> write_attribute_changes(flat::Builder& builder,
                                                        std::span<const AttributeChange> changes);
std::vector<AttributeChange> read_attribute_changes(
    const flatbuffers::Vector<flatbuffers::Offset<fb::AttributeChange>>* changes);

}  // namespace rubble
