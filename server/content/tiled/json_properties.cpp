#include "server/content/tiled/json_properties.h"

#include "server/content/content_limits.h"

namespace rubble {

std::optional<std::string> JsonPropertyValue::next_path(const std::string& key) {
    if (scopes_.empty()) return "";
    Scope& scope = scopes_.back();
    if (!scope.path || scope.kind == Kind::item) return key == "value" ? scope.path : std::nullopt;
    return scope.path->substr(0, max_keys) + "." +
           (scope.kind == Kind::list ? std::to_string(++scope.items) : key);
}

void JsonPropertyValue::open(const std::string& key, bool is_list) {
    const Kind object = !scopes_.empty() && scopes_.back().kind == Kind::list ? Kind::item : Kind::members;
    scopes_.push_back({is_list ? Kind::list : object, next_path(key)});
}

void JsonPropertyValue::add(const std::string& key, PropertyValue value, int line) {
    if (std::optional<std::string> path = next_path(key))
        leaves.push_back({std::move(*path), std::move(value), line});
}

}  // namespace rubble
