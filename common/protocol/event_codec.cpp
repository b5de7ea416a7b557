#include "common/protocol/event_codec.h"

#include <algorithm>

#include "common/core/text.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr std::size_t max_read_events = 1 << 18;

static_assert(static_cast<int>(fb::EventType::MAX) == static_cast<int>(last_event_type));

std::size_t max_text_bytes_of(EventType type) {
    return kind_of(type).is(event_trait::document) ? max_event_document_bytes : max_event_text_bytes;
}

Event read_event(const fb::Event& from) {
    if (from.type() > fb::EventType::MAX) return {.type = static_cast<EventType>(from.type())};
    const auto near = [](int coordinate) {
        return std::clamp(coordinate, -2 * max_coordinate_px, 2 * max_coordinate_px);
    };
    return {.tick = from.tick(),
            .type = static_cast<EventType>(from.type()),
            .player = flat::read_text(from.player(), max_event_text_bytes),
            .by = flat::read_text(from.by(), max_event_text_bytes),
            .at = {near(from.x()), near(from.y())},
            .amount = from.amount(),
            .text = flat::read_text(from.text(), max_text_bytes_of(static_cast<EventType>(from.type()))),
            .at2 = from.x2() ? std::optional(Pixel{near(*from.x2()), near(from.y2())}) : std::nullopt,
            .character = from.character()};
}

}  // namespace

flatbuffers::Offset<FlatEvents> write_events(flat::Builder& builder, std::span<const Event> events) {
    const auto write_cut = [&](std::string_view text) {
        return flat::write_text(builder, cut_to(text, max_event_text_bytes));
    };
    return flat::write_list(builder, events, [&](const Event& event) {
        const auto player = write_cut(event.player);
        const auto by = write_cut(event.by);
        const auto text = flat::write_text(builder, cut_to(event.text, max_text_bytes_of(event.type)));
        return fb::CreateEvent(builder, event.tick, static_cast<fb::EventType>(event.type), player, by,
                               event.at.x, event.at.y, event.amount, text,
                               event.at2 ? std::optional(event.at2->x) : std::nullopt,
                               event.at2.value_or(Pixel()).y, event.character);
    });
}

std::vector<Event> read_events(const FlatEvents* events) {
    std::vector<Event> result = flat::read_list(events, max_read_events, read_event);
    std::erase_if(result, [](const Event& event) { return event.type > last_event_type; });
    return result;
}

}  // namespace rubble
