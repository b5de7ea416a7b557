#pragma once

#include "server/script/sandbox.h"

namespace rubble {

/// Sets `print` and the API's global table, less its extension, and pushes that table. `api` must outlive the
/// state.
void install_api(lua_State* lua, ScriptApi& api);

/// Adds a range of the API's functions to the table on top of the stack.
void add_functions(lua_State* lua, ScriptApi& api, std::size_t first, std::size_t end);

}  // namespace rubble
