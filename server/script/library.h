#pragma once

struct lua_State;

namespace rubble {

/// Gives a state the part of Lua's standard library that is deterministic and harmless. It may raise errors.
void open_confined_library(lua_State* lua);

/// The function that coroutine.wrap returns. Its upvalue is the coroutine.
int resume_wrapped(lua_State* lua);

}  // namespace rubble
