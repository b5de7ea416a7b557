#pragma once

#include "common/protocol/flat.h"
#include "common/protocol/layout.h"
#include "schema/view_generated.h"

// The plain encoding of a View. Readers take a verified buffer, and throw InputError.
namespace rubble {

flatbuffers::Offset<fb::View> write_view(flat::Builder& builder, const View& view, const Layout& layout);
/// Its size is bounded, but its values are still for a ViewChecker to check.
View read_unchecked_view(const fb::View& from, const Layout& layout);

/// Version 1 has no tables, and no tables mean version 1.
flat::List<fb::KindTable> write_layout(flat::Builder& builder, const Layout& layout);
Layout read_layout(const flatbuffers::Vector<flatbuffers::Offset<fb::KindTable>>* tables);

}  // namespace rubble
