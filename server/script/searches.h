#pragma once

struct lua_State;

// string.find, match, gmatch and gsub as the Lua manual has them, on a matcher that costs steps.
namespace rubble {

int bounded_find(lua_State* lua);
int bounded_match(lua_State* lua);
int bounded_gmatch(lua_State* lua);
int bounded_gsub(lua_State* lua);

/// The iterator that `gmatch` returns. Its upvalues are the subject, the pattern, where to go on, and whether
/// a match ended there.
int next_gmatch(lua_State* lua);

}  // namespace rubble
