#pragma once

#include <optional>
#include <span>
#include <string>

#include "common/core/bytes.h"
#include "common/core/varint.h"
#include "server/script/machine.h"

// Saving and restoring a script's values. variables.cpp describes the method and the encoding.
namespace rubble {

/// The objects that every new state has, from which all of a script's variables can be reached.
using Roots = std::span<const lua_internals::Value>;

struct PlainData {
    Bytes bytes;
    std::size_t entries = 0;
    /// The first thing that was left out, as in ".doors[2].open is a function". Empty if nothing was.
    std::string fault;
};

/// Call it when a state has its library and its API. It keeps their functions for restore_variables(), even
/// if the script drops them.
void keep_built_in_functions(lua_State* lua, Roots roots);

/// Appends all that can be reached. False if a suspended coroutine is among it; then the bytes are useless.
/// Either way, if `state` is a table, `plain` gets what save_plain_data() would give for it.
bool save_variables(const Machine& machine, Roots roots, const lua_internals::Value& state, Bytes& out,
                    PlainData& plain);

/// Refills the roots of a new state. Throws InputError, or raises a Lua error.
void restore_variables(lua_State* lua, Roots roots, VarintReader& in);

/// The least memory that all that can be reached could take. It depends on the values alone.
std::size_t measure_variables(const Machine& machine, Roots roots);

/// Encodes the booleans, numbers, strings and tables in a table, without their metatables.
PlainData save_plain_data(const Machine& machine, const lua_internals::Value& table);

/// Fills the empty table on top of the stack. Throws InputError, or raises a Lua error.
void restore_plain_data(lua_State* lua, ByteView bytes);

}  // namespace rubble
