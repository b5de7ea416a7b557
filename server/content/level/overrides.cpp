#include "server/content/level/overrides.h"

#include <algorithm>

#include "common/core/text.h"
#include "common/world/setting_fields.h"

namespace rubble {
namespace {

bool is_in_section(std::string_view key, std::string_view section) {
    return key.starts_with(section) && key.substr(section.size()).starts_with('.');
}

}  // namespace

std::vector<std::string_view> overridable_keys(std::string_view section) {
    std::vector<std::string_view> keys;
    for (const Field<Settings>& field : setting_fields()) {
        const bool is_match_wide = field.key == "debris.max_blocks";
        if (is_in_section(field.key, section) && !is_match_wide) keys.push_back(field.key);
    }
    return keys;
}

std::vector<Override> read_overrides(const Attributes& properties, std::string_view section) {
    if (properties.entries().empty()) return {};
    const std::vector<std::string_view> keys = overridable_keys(section);
    for (const Attributes::Entry& entry : properties.entries()) {
        if (!is_in_section(entry.key, section) || std::ranges::find(keys, entry.key) != keys.end()) continue;
        properties.origin_of(entry.key).fail("{} is no setting that a property can override{}",
                                             in_quotes(entry.key), suggestion(entry.key, keys));
    }
    std::vector<Override> overrides;
    for (const std::string_view key : keys) {
        const std::string_view written = properties.has(key) ? key : short_key(key);
        if (!properties.has(written)) continue;
        const Field<Settings>& field = setting_field(key);
        thread_local Settings scratch;
        properties.origin_of(written).blame([&] { field.set(scratch, trimmed(properties.text(written))); });
        overrides.push_back({std::string(key), field.get(scratch)});
    }
    return overrides;
}

std::vector<Override> combined(std::vector<Override> weaker, const std::vector<Override>& stronger) {
    for (const Override& winner : stronger) {
        std::erase_if(weaker, [&](const Override& other) { return other.key == winner.key; });
        weaker.push_back(winner);
    }
    return weaker;
}

}  // namespace rubble
