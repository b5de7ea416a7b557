#include "server/script/machine.h"

#include <cstdlib>
#include <new>

#include <fmt/core.h>

namespace rubble {
namespace {

/// With the zero that ends it.
constexpr std::size_t string_header_bytes = sizeof(lua_internals::String) + 1;

std::string too_much_memory() {
    return fmt::format("the script needs more than {} MiB of memory", max_script_memory_bytes >> 20);
}

/// Whether Lua allocates such a block whenever a script asks for its value, whatever the state of the heap.
bool is_metered(int type, std::size_t size) {
    if (type == LUA_TSTRING) return size > string_header_bytes + lua_internals::String::longest_short;
    return type != LUA_TNIL;
}

/// Empty if there is none.
std::string fault_in_allocating(const Machine& machine, int type, std::size_t size) {
    if (type == LUA_TSTRING && size > max_script_string_bytes + string_header_bytes)
        return fmt::format("a string is longer than {} bytes", max_script_string_bytes);
    if (size > max_script_block_bytes) return "a table or string is too large";
    if (machine.is_full && is_metered(type, size)) return too_much_memory();
    if (machine.allocated_bytes_in_tick > max_script_allocated_bytes_per_tick)
        return fmt::format("the script allocated more than {} MiB in one tick",
                           max_script_allocated_bytes_per_tick >> 20);
    return {};
}

void* refuse_memory(Machine& machine, std::string fault, bool should_collect) {
    machine.memory_fault = std::move(fault);
    machine.should_collect = should_collect;
    if (should_collect) machine.allocated_bytes_in_tick += machine.used_bytes;
    return nullptr;
}

/// For a new block, Lua gives the type of what it is for in place of the old size.
void* allocate_for_lua(void* owner, void* block, std::size_t size_or_type, std::size_t size) {
    Machine& machine = *static_cast<Machine*>(owner);
    const std::size_t old_size = block != nullptr ? size_or_type : 0;
    const int type = block != nullptr ? LUA_TNIL : static_cast<int>(size_or_type);
    if (size == 0) {
        machine.used_bytes -= old_size;
        machine.objects.holds(block) ? machine.objects.give_back(block, old_size) : std::free(block);
        return nullptr;
    }
    if (std::string fault = fault_in_allocating(machine, type, size); !fault.empty())
        return refuse_memory(machine, std::move(fault), false);
    if (machine.used_bytes - old_size + size > max_script_heap_bytes)
        return refuse_memory(machine, too_much_memory(), true);
    const bool can_be_a_key = type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD;
    void* grown = can_be_a_key ? machine.objects.take(size) : std::realloc(block, size);
    if (grown == nullptr) return refuse_memory(machine, "the script has run out of memory", true);
    machine.used_bytes += size - old_size;
    machine.allocated_bytes_in_tick += size;
    if (is_metered(type, size))
        machine.steps_left -= static_cast<std::int64_t>(2 + size / allocated_bytes_per_step);
    return grown;
}

void count_instructions(lua_State* lua, lua_Debug* /*where*/) {
    // Lua turns counting off during this call, and an error would leave it off for handlers and `__close`.
    lua_internals::thread_of(lua).allows_hook = 1;
    spend(lua, steps_between_checks);
    // Finding the depth takes a turn of a loop for each call, so it is seldom done.
    constexpr unsigned checks_between_depths = 32;
    lua_Debug frame{};
    if (++machine_of(lua).instruction_checks % checks_between_depths == 0 &&
        lua_getstack(lua, max_script_call_depth, &frame) != 0)
        raise_error(lua,
                    fmt::format("stack overflow: calls are nested more than {} deep", max_script_call_depth));
}

/// Each coroutine has its own, as it has its own count in Lua.
int& uncounted_instructions(lua_State* lua) {
    return *static_cast<int*>(lua_getextraspace(lua));
}

/// It counts at the same instructions as Lua would, so that a profile changes nothing.
void profile_instruction(lua_State* lua, lua_Debug* where) {
    const bool is_due = ++uncounted_instructions(lua) == steps_between_checks;
    machine_of(lua).profiler->note_instruction(lua, *where, is_due ? steps_between_checks : 0);
    if (!is_due) return;
    uncounted_instructions(lua) = 0;
    count_instructions(lua, where);
}

}  // namespace

lua_State* new_bounded_state(Machine& machine) {
    lua_State* lua = lua_newstate(allocate_for_lua, &machine);
    if (lua == nullptr) throw std::bad_alloc();
    // Coroutines inherit the hook.
    restart_instruction_count(lua);
    return lua;
}

void restart_instruction_count(lua_State* lua) {
    uncounted_instructions(lua) = 0;
    if (machine_of(lua).profiler) return lua_sethook(lua, profile_instruction, LUA_MASKCOUNT, 1);
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, steps_between_checks);
}

Machine& machine_of(lua_State* lua) {
    void* owner = nullptr;
    lua_getallocf(lua, &owner);
    return *static_cast<Machine*>(owner);
}

void spend(lua_State* lua, std::int64_t steps) {
    Machine& machine = machine_of(lua);
    machine.steps_left -= steps;
    if (machine.steps_left >= 0) return;
    if (machine.steps_fault.empty()) {
        machine.steps_fault = fmt::format("{}the script took more than {} steps in one tick",
                                          line_prefix(lua), machine.steps_allowed);
    }
    // Whatever catches this error meets it again at its next instruction.
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, 1);
    lua_pushnil(lua);
    lua_error(lua);
}

void require_room(lua_State* lua) {
    Machine& machine = machine_of(lua);
    if (!machine.is_full) return;
    machine.memory_fault = too_much_memory();
    lua_internals::throw_status(lua, LUA_ERRMEM);
}

std::string line_prefix(lua_State* lua) {
    lua_Debug frame{};
    for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline > 0) return fmt::format("{}:{}: ", frame.short_src, frame.currentline);
    }
    return {};
}

void raise_error(lua_State* lua, std::string_view message) {
    push_text(lua, line_prefix(lua).append(message));
    lua_error(lua);
    __builtin_unreachable();
}

std::string_view check_text(lua_State* lua, int index) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(lua, index, &size);
    return {text, size};
}

void push_text(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
}

}  // namespace rubble
