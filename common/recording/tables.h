#pragma once

#include <span>
#include <vector>

#include "common/core/bytes.h"
#include "common/protocol/layout.h"
#include "common/world/event.h"

namespace rubble {

/// What a recording's writer knew: by default, what this build does.
struct Tables {
    Layout layout = Layout::current();
    std::uint32_t event_types = static_cast<std::uint32_t>(last_event_type) + 1;

    bool operator==(const Tables&) const = default;

    /// Without the events of types that the writer did not know.
    std::vector<Event> restrict(std::span<const Event> events) const;
};

/// The content of a tables block.
Bytes encode_tables(const Tables& tables);
/// Throws InputError.
Tables decode_tables(ByteView content);

}  // namespace rubble
