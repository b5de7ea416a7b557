#pragma once

#include "common/protocol/flat.h"
#include "common/protocol/layout.h"
#include "common/protocol/rows.h"
#include "schema/view_generated.h"

// The plain encoding of a View. Readers take a verified buffer, and throw InputError.
namespace rubble {

flatbuffers::Offset<fb::View> write_view(flat::Builder& builder, const View& view, const Layout& layout);
/// The view's size is bounded, but its values are still for a ViewChecker to check.
View read_unchecked_view(const fb::View& from, const Layout& layout);

/// A view that has only these entities.
flatbuffers::Offset<fb::View> write_rows_as_view(flat::Builder& builder, KindNumber kind, const Rows& rows);

/// A status, as update.h describes it. Its characters have only slots and names, so it needs no tables.
flatbuffers::Offset<fb::View> write_status(flat::Builder& builder, const View& status);
View read_status(const fb::View& from);

flat::List<fb::KindTable> write_layout(flat::Builder& builder, const Layout& layout);
Layout read_layout(const flatbuffers::Vector<flatbuffers::Offset<fb::KindTable>>* tables);

}  // namespace rubble
