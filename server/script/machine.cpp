#include "server/script/machine.h"

#include <cstdlib>
#include <new>

#include <fmt/core.h>

namespace rubble {
namespace {

constexpr int steps_between_checks = 100;
constexpr std::size_t allocated_bytes_per_step = 32;
constexpr std::size_t collected_bytes_per_step = 128;
/// With the zero that ends it.
constexpr std::size_t string_header_bytes = 25;

std::string fault_in_growing(const Machine& machine, bool is_string, std::size_t from, std::size_t to) {
    if (is_string && to > max_script_string_bytes + string_header_bytes)
        return fmt::format("a string is longer than {} bytes", max_script_string_bytes);
    if (to > max_script_block_bytes) return "a table or string is too large, or calls are nested too deeply";
    if (machine.used_bytes - from + to > machine.max_bytes)
        return fmt::format("the script needs more than {} MiB of memory", max_script_memory_bytes >> 20);
    return {};
}

void* refuse_memory(Machine& machine, std::string fault) {
    machine.memory_fault = std::move(fault);
    // Lua answers a refusal by collecting all garbage.
    machine.steps_left -= static_cast<std::int64_t>(machine.used_bytes / collected_bytes_per_step);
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
    if (std::string fault = fault_in_growing(machine, type == LUA_TSTRING, old_size, size); !fault.empty())
        return refuse_memory(machine, std::move(fault));
    const bool can_be_a_key = type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD;
    void* grown = can_be_a_key ? machine.objects.take(size) : std::realloc(block, size);
    if (grown == nullptr) return refuse_memory(machine, "the script has run out of memory");
    machine.used_bytes += size - old_size;
    machine.steps_left -= static_cast<std::int64_t>(2 + size / allocated_bytes_per_step);
    return grown;
}

void count_instructions(lua_State* lua, lua_Debug* /*where*/) {
    spend(lua, steps_between_checks);
}

}  // namespace

lua_State* new_bounded_state(Machine& machine) {
    lua_State* lua = lua_newstate(allocate_for_lua, &machine);
    if (lua == nullptr) throw std::bad_alloc();
    // Coroutines inherit the hook.
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, steps_between_checks);
    return lua;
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
    if (machine.fatal_fault.empty()) {
        // Close to the memory limit, it is collecting that uses the steps up.
        machine.fatal_fault = fmt::format("{}the script took more than {} steps in one tick{}",
                                          line_prefix(lua), max_script_steps_per_tick,
                                          machine.memory_fault.empty() ? "" : ", and was short of memory");
    }
    // Whatever catches this error meets it again at its next instruction.
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, 1);
    lua_pushnil(lua);
    lua_error(lua);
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
