#include "common/recording/tables.h"

#include <algorithm>
#include <iterator>

#include "common/protocol/view_codec.h"
#include "schema/recording_generated.h"

namespace rubble {

std::vector<Event> Tables::restrict(std::span<const Event> events) const {
    std::vector<Event> known;
    std::ranges::copy_if(events, std::back_inserter(known), [this](const Event& event) {
        return static_cast<std::uint32_t>(event.type) < event_types;
    });
    return known;
}

Bytes encode_tables(const Tables& tables) {
    flat::Builder builder;
    const auto kinds = write_layout(builder, tables.layout);
    return flat::finish(builder, fb::recording::CreateTables(builder, kinds, tables.event_types));
}

Tables decode_tables(ByteView content) {
    const auto& stored = flat::verified<fb::recording::Tables>(content, "a tables block");
    return {read_layout(stored.kinds()), stored.event_types()};
}

}  // namespace rubble
