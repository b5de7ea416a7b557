#pragma once

struct lua_State;

// `pairs` and `next` in one order, whatever the table's history: numbers rising, strings by their bytes,
// false, true, then tables, functions and coroutines from the oldest.
namespace rubble {

/// Pushes a list of the keys of the table at an absolute index.
void push_sorted_keys(lua_State* lua, int table);

int ordered_pairs(lua_State* lua);
int ordered_next(lua_State* lua);

/// The iterator that `pairs` returns. Its upvalues are the table, its sorted keys, and how many are done.
int next_sorted_pair(lua_State* lua);

}  // namespace rubble
