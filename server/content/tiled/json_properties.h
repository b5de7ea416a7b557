#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/world/level_objects.h"

namespace rubble {

/// Flattens the JSON of a custom property's value as it is parsed. Its keys are the user's own, so none of
/// them means anything to Tiled or clashes with another.
class JsonPropertyValue {
public:
    struct Leaf {
        /// Such as "" for a plain value, ".a.b" for a member or ".1" for an item.
        std::string path;
        PropertyValue value;
        int line = 0;
    };

    /// How many objects and arrays are open.
    std::size_t depth() const { return scopes_.size(); }

    /// `key` is the last one that was parsed.
    void open(const std::string& key, bool is_list);
    void close() { scopes_.pop_back(); }
    void add(const std::string& key, PropertyValue value, int line);

    std::vector<Leaf> leaves;

private:
    /// Tiled wraps each item of a list in an object that has its `type` and its `value`.
    enum class Kind : std::uint8_t { members, list, item };
    struct Scope {
        Kind kind = Kind::members;
        /// None within what is no part of the value.
        std::optional<std::string> path;
        int items = 0;
    };

    std::optional<std::string> next_path(const std::string& key);

    std::vector<Scope> scopes_;
};

}  // namespace rubble
