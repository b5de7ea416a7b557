#include "common/protocol/v1/status.h"

namespace rubble::v1 {
namespace {

bool is_long_key(const std::string& key) {
    return key.size() > 32;
}

}  // namespace

View downgraded(View view) {
    std::erase_if(view.values, [](const auto& entry) { return is_long_key(entry.first); });
    view.attributes = {};
    return view;
}

Update downgraded(Update update) {
    update.changes = downgraded(std::move(update.changes));
    std::erase_if(update.removed_keys, is_long_key);
    for (Event& event : update.events) {
        if (event.type == EventType::chat)
            event = {
                .tick = event.tick, .type = EventType::message, .text = event.player + ": " + event.text};
    }
    std::erase_if(update.events, [](const Event& event) { return event.type > EventType::script_error; });
    return update;
}

}  // namespace rubble::v1
