#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <lua.hpp>

#include "common/core/random.h"
#include "server/script/heap.h"
#include "server/script/lua_internals.h"
#include "server/script/modules.h"
#include "server/script/profiler.h"
#include "server/script/script_limits.h"

// Metering a Lua state. Nothing outside this folder sees Lua's headers.
//
// A state that is loaded from a checkpoint has the same values as the one that was saved, but its tables are
// laid out differently, it has no garbage, and its collector is elsewhere in its cycle. So nothing that a
// script can notice may depend on those. Steps are charged for what the script asks for (an instruction, a
// new table, a long string), and never for what Lua then decides to do (rebuild a table, grow a stack, intern
// a short string, collect). The limit on memory is on the values that can be reached, which the sandbox
// measures between calls, and not on the bytes that Lua holds.
namespace rubble {

/// Names a function by its place in the source.
struct FunctionPlace {
    /// 0 for the main file; modules count from 1, in the order of their names.
    std::uint32_t file = 0;
    /// Its place in what compile_file() gives.
    std::uint32_t function = 0;
};

/// What the host keeps about one Lua state.
struct Machine {
    Machine(const ScriptFiles& its_files, Random& match_random) : files(its_files), random(match_random) {}

    ScriptFiles files;
    Random& random;
    ObjectHeap objects;

    std::int64_t steps_allowed = max_script_steps_per_tick;
    std::int64_t steps_left = max_script_steps_per_tick;
    /// Set, with the line, once the steps have run out. No instruction runs until the call has ended.
    std::string steps_fault;
    /// How often the present call's instructions have been counted.
    unsigned instruction_checks = 0;

    /// The script was over its limit when it was last measured, so it may make nothing new.
    bool is_full = false;
    /// Which limit the last refused allocation met.
    std::string memory_fault;
    /// Whether collecting the garbage could get round that limit.
    bool should_collect = true;
    std::size_t used_bytes = 0;
    std::size_t allocated_bytes_in_tick = 0;

    bool is_restoring = false;
    bool has_yielded = false;
    /// Entries outlive their functions, and are overwritten when an address is used again.
    std::unordered_map<const lua_internals::Prototype*, FunctionPlace> places;
    /// The modules whose files are running now.
    std::set<std::string, std::less<>> loading;
    /// Lua's own coroutine.resume.
    lua_CFunction resume = nullptr;
    std::optional<Profiler> profiler;
};

/// While it lasts, work is the host's: it costs the script nothing, and is done even if the script is full.
class Unmetered {
public:
    explicit Unmetered(Machine& machine)
        : machine_(machine),
          steps_left_(std::exchange(machine.steps_left, INT64_MAX / 2)),
          was_full_(std::exchange(machine.is_full, false)) {}
    Unmetered(const Unmetered&) = delete;
    Unmetered& operator=(const Unmetered&) = delete;
    ~Unmetered() {
        machine_.steps_left = steps_left_;
        machine_.is_full = was_full_;
    }

private:
    Machine& machine_;
    std::int64_t steps_left_;
    bool was_full_;
};

inline constexpr std::size_t allocated_bytes_per_step = 32;
inline constexpr int steps_between_checks = 100;
/// Where the registry has the table of the functions that the host keeps for later.
inline constexpr const char* kept_functions_key = "kept functions";

/// The machine whose script this thread is running, for code that Lua hands no state.
Machine*& running_machine();

/// A state that is bounded by `machine` and has no library yet.
lua_State* new_bounded_state(Machine& machine);
Machine& machine_of(lua_State* lua);

/// Starts a thread's count of instructions from 0, so that no call pays for the end of an earlier one.
void restart_instruction_count(lua_State* lua);

/// Raises an error that the script cannot catch, if there are not that many steps left.
void spend(lua_State* lua, std::int64_t steps);

/// Raises a memory error if the script is full.
void require_room(lua_State* lua);

/// "game.lua:12: " for the innermost line of the script that is running, or nothing.
std::string line_prefix(lua_State* lua);

/// Raises an ordinary error, at that line.
[[noreturn]] void raise_error(lua_State* lua, std::string_view message);

std::string_view check_text(lua_State* lua, int index);
void push_text(lua_State* lua, std::string_view text);

}  // namespace rubble
