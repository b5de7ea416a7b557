#pragma once

#include "common/protocol/flat.h"
#include "common/protocol/view_checker.h"
#include "schema/view_generated.h"

// The plain encoding of a View. Readers take a verified buffer, and throw InputError.
namespace rubble {

flatbuffers::Offset<fb::View> write_view(flat::Builder& builder, const View& view);

View read_view(const fb::View& view, const ViewChecker& checker);

/// For a View that holds only a part of a tick. Its size is bounded, but its values are still to be checked.
View read_unchecked_view(const fb::View& view);

}  // namespace rubble
