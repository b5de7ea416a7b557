#pragma once

#include <string>

struct lua_State;

namespace rubble {

/// Appends the value at an absolute index as `tostring` gives it, but a table without `__tostring` as it
/// would be written: `{1, 2, name = "Mo"}`. It stops soon after `text` has `max_bytes`.
void append_value_text(lua_State* lua, int index, std::string& text, std::size_t max_bytes);

}  // namespace rubble
