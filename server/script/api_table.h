#pragma once

#include "server/script/sandbox.h"

namespace rubble {

/// Sets `print` and the API's global table, and pushes that table. `api` must outlive the state.
void install_api(lua_State* lua, ScriptApi& api);

}  // namespace rubble
