#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

struct lua_State;

namespace rubble {

struct ScriptValue;
using ScriptList = std::vector<ScriptValue>;
using ScriptRecord = std::vector<std::pair<std::string_view, ScriptValue>>;

/// What the host hands to a script. Lists and records become new tables.
struct ScriptValue {
    ScriptValue() = default;
    ScriptValue(bool flag) : held(flag) {}
    ScriptValue(std::integral auto whole) : held(static_cast<std::int64_t>(whole)) {}
    ScriptValue(std::floating_point auto number) : held(static_cast<double>(number)) {}
    ScriptValue(std::string text) : held(std::move(text)) {}
    ScriptValue(const char* text) : held(std::string(text)) {}
    ScriptValue(ScriptList list) : held(std::move(list)) {}
    ScriptValue(ScriptRecord record) : held(std::move(record)) {}

    /// Nil is not.
    bool is_false() const { return std::holds_alternative<bool>(held) && !std::get<bool>(held); }

    std::variant<std::monostate, bool, std::int64_t, double, std::string, ScriptList, ScriptRecord> held;
};

void push_value(lua_State* lua, const ScriptValue& value);

}  // namespace rubble
