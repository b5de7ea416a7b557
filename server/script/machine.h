#pragma once

#include <string>
#include <string_view>

#include <lua.hpp>

#include "common/core/random.h"
#include "server/script/heap.h"
#include "server/script/script_limits.h"

// What the files of this folder share. Nothing outside it sees Lua's headers.
namespace rubble {

/// The accounts of one Lua state.
struct Machine {
    explicit Machine(Random& match_random) : random(match_random) {}

    Random& random;
    ObjectHeap objects;
    std::size_t used_bytes = 0;
    std::size_t max_bytes = max_script_memory_bytes;
    std::int64_t steps_left = max_script_steps_per_tick;
    /// Which limit the last refused allocation of this tick met.
    std::string memory_fault;
    /// Set once the steps have run out or a hook has failed, with the line. From then on no instruction runs.
    std::string fatal_fault;
};

/// The machine whose script this thread is running, for code that Lua hands no state.
Machine*& running_machine();

/// A state that is bounded by `machine` and has no library yet.
lua_State* new_bounded_state(Machine& machine);
Machine& machine_of(lua_State* lua);

/// Raises an error that no script can recover from, if there are not that many steps left.
void spend(lua_State* lua, std::int64_t steps);

/// "game.lua:12: " for the innermost line of the script that is running, or nothing.
std::string line_prefix(lua_State* lua);

/// Raises an ordinary error, at that line.
[[noreturn]] void raise_error(lua_State* lua, std::string_view message);

std::string_view check_text(lua_State* lua, int index);
void push_text(lua_State* lua, std::string_view text);

}  // namespace rubble
