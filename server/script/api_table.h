#pragma once

#include "server/script/sandbox.h"

namespace rubble {

/// The field of the API's table that holds a script's lasting data.
inline constexpr std::string_view state_field = "state";

/// Sets `print` and the API's global table, and pushes that table. `api` must outlive the state.
void install_api(lua_State* lua, ScriptApi& api);

}  // namespace rubble
