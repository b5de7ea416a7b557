#pragma once

struct lua_State;

// string.find, match, gmatch and gsub as the Lua manual has them, on the matcher that pays its way.
namespace rubble {

int bounded_find(lua_State* lua);
int bounded_match(lua_State* lua);
int bounded_gmatch(lua_State* lua);
int bounded_gsub(lua_State* lua);

}  // namespace rubble
