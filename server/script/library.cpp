#include "server/script/library.h"

#include <algorithm>
#include <initializer_list>

#include <fmt/core.h>

#include "server/script/key_order.h"
#include "server/script/machine.h"
#include "server/script/searches.h"

namespace rubble {
namespace {

/// Every function of the library is a closure of call_metered() with these upvalues.
constexpr int body_upvalue = lua_upvalueindex(1);
constexpr int stock_upvalue = lua_upvalueindex(2);

constexpr std::int64_t steps_per_call = 4;
constexpr std::int64_t read_bytes_per_step = 16;
/// Raising an error unwinds the C++ stack, which is slow.
constexpr std::int64_t steps_per_catch = 200;

int call_metered(lua_State* lua) {
    std::int64_t steps = steps_per_call + lua_gettop(lua);
    for (int index = lua_gettop(lua); index > 0; --index) {
        if (lua_type(lua, index) == LUA_TSTRING)
            steps += static_cast<std::int64_t>(lua_rawlen(lua, index)) / read_bytes_per_step;
    }
    spend(lua, steps);
    const int results = lua_tocfunction(lua, body_upvalue)(lua);
    machine_of(lua).steps_left -= results;
    return results;
}

/// Runs Lua's own function of the same name, in this call's frame.
int call_stock(lua_State* lua) {
    return lua_tocfunction(lua, stock_upvalue)(lua);
}

int draw_random(lua_State* lua) {
    Random& random = machine_of(lua).random;
    const int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, random.unit());
        return 1;
    }
    if (count > 2) raise_error(lua, "wrong number of arguments to 'random'");
    lua_Integer low = count == 1 ? 1 : luaL_checkinteger(lua, 1);
    lua_Integer high = luaL_checkinteger(lua, count);
    if (count == 1 && high == 0) {
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    const lua_Unsigned choices = static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low) + 1;
    const lua_Unsigned drawn = choices == 0 ? random.next() : random.next() % choices;
    lua_pushinteger(lua, static_cast<lua_Integer>(static_cast<lua_Unsigned>(low) + drawn));
    return 1;
}

int set_plain_metatable(lua_State* lua) {
    for (const std::string_view field : {"__gc", "__mode"}) {
        if (!lua_istable(lua, 2)) break;
        push_text(lua, field);
        if (lua_rawget(lua, 2) != LUA_TNIL)
            raise_error(lua,
                        std::string(field) + " is not allowed: it would depend on the garbage collector");
        lua_pop(lua, 1);
    }
    return call_stock(lua);
}

/// Lua goes round its loop even when there is nothing to copy.
int repeat_paid(lua_State* lua) {
    const auto count = std::clamp<lua_Integer>(luaL_checkinteger(lua, 2), 0, 8 * max_script_steps_per_tick);
    spend(lua, count / 4);
    if (static_cast<std::size_t>(count) * check_text(lua, 1).size() > max_script_string_bytes)
        raise_error(lua, fmt::format("a string is longer than {} bytes", max_script_string_bytes));
    return call_stock(lua);
}

int set_raw_field(lua_State* lua) {
    if (!lua_isnoneornil(lua, 3)) require_room(lua);
    return call_stock(lua);
}

int yield_noted(lua_State* lua) {
    machine_of(lua).has_yielded = true;
    return call_stock(lua);
}

/// For ipairs and utf8.codes, whose iterators are bare C functions. Each has one metered closure, which the
/// registry keeps under the bare one.
int iterate_metered(lua_State* lua) {
    const int results = call_stock(lua);
    lua_pushvalue(lua, -results);
    if (lua_rawget(lua, LUA_REGISTRYINDEX) == LUA_TNIL) {
        lua_copy(lua, -results - 1, -1);
        lua_pushvalue(lua, -1);
        lua_pushcclosure(lua, call_metered, 1);
        lua_copy(lua, -1, -results - 2);
        lua_rawset(lua, LUA_REGISTRYINDEX);
    } else {
        lua_replace(lua, -results - 1);
    }
    return results;
}

int catch_paid(lua_State* lua) {
    spend(lua, steps_per_catch);
    return call_stock(lua);
}

/// Wraps the handler of an xpcall, which is its upvalue.
int call_handler_if_steps_remain(lua_State* lua) {
    if (machine_of(lua).steps_left < 0) return 1;
    // An error in a handler is handed to the handler again.
    spend(lua, steps_per_catch);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 1, 1);
    return 1;
}

int xpcall_guarded(lua_State* lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, call_handler_if_steps_remain, 1);
    lua_replace(lua, 2);
    return catch_paid(lua);
}

/// Lua's coroutine.wrap would resume at no price in steps.
int wrap_without_closing(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_State* coroutine = lua_newthread(lua);
    lua_pushvalue(lua, 1);
    lua_xmove(lua, coroutine, 1);
    machine_of(lua).resume = lua_tocfunction(lua, stock_upvalue);
    lua_pushcclosure(lua, resume_wrapped, 1);
    return 1;
}

struct LibraryMember {
    LibraryMember(const char* member_name, lua_CFunction own_body = call_stock,
                  const char* built_on = nullptr)
        : name(member_name), body(own_body), stock_name(built_on != nullptr ? built_on : member_name) {}

    const char* name;
    lua_CFunction body;
    const char* stock_name;
};

/// Replaces the table on top of the stack with one that has only these of its members.
void keep_members(lua_State* lua, std::initializer_list<LibraryMember> members) {
    lua_newtable(lua);
    for (const LibraryMember& member : members) {
        if (lua_getfield(lua, -2, member.stock_name) == LUA_TFUNCTION) {
            lua_pushcfunction(lua, member.body);
            lua_insert(lua, -2);
            lua_pushcclosure(lua, call_metered, 2);
        }
        lua_setfield(lua, -2, member.name);
    }
    lua_replace(lua, -2);
}

void push_library(lua_State* lua, lua_CFunction open, std::initializer_list<LibraryMember> members) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    keep_members(lua, members);
}

/// Lua's metatable for strings leads to its own string library.
void replace_string_metatable(lua_State* lua) {
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    keep_members(lua, {"__add", "__sub", "__mul", "__mod", "__pow", "__div", "__idiv", "__unm"});
    lua_getglobal(lua, "string");
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

/// Lua and this file make some objects at their first use. If a script were that first use, it would pay for
/// them again after a load.
void use_everything_once(lua_State* lua) {
    constexpr std::string_view uses =
        "ipairs{} utf8.codes('') utf8.codes('', true) coroutine.wrap(type) string.rep('a long buffer', 500)";
    if (luaL_loadbufferx(lua, uses.data(), uses.size(), "", "t") != LUA_OK) lua_error(lua);
    lua_call(lua, 0, 0);
}

}  // namespace

int resume_wrapped(lua_State* lua) {
    spend(lua, steps_per_catch + lua_gettop(lua));
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    const int results = machine_of(lua).resume(lua);
    return lua_toboolean(lua, -results) != 0 ? results - 1 : lua_error(lua);
}

void open_confined_library(lua_State* lua) {
    // clang-format off
    push_library(lua, luaopen_base,
        {"_VERSION", "assert", "error", "getmetatable", {"ipairs", iterate_metered}, {"next", ordered_next},
         {"pairs", ordered_pairs}, {"pcall", catch_paid}, "rawequal", "rawget", "rawlen",
         {"rawset", set_raw_field}, "select",
         {"setmetatable", set_plain_metatable}, "tonumber", "tostring", "type", {"xpcall", xpcall_guarded}});
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    lua_setglobal(lua, "_G");

    push_library(lua, luaopen_coroutine,
        {"create", "isyieldable", {"resume", catch_paid}, "running", "status",
         {"wrap", wrap_without_closing, "resume"}, {"yield", yield_noted}});
    lua_setglobal(lua, "coroutine");
    push_library(lua, luaopen_math,
        {"abs", "acos", "asin", "atan", "ceil", "cos", "deg", "exp", "floor", "fmod", "huge", "log", "max",
         "maxinteger", "min", "mininteger", "modf", "pi", "rad", {"random", draw_random}, "sin", "sqrt", "tan",
         "tointeger", "type", "ult"});
    lua_setglobal(lua, "math");
    push_library(lua, luaopen_string,
        {"byte", "char", {"find", bounded_find}, "format", {"gmatch", bounded_gmatch}, {"gsub", bounded_gsub},
         "len", "lower", {"match", bounded_match}, {"rep", repeat_paid}, "reverse", "sub", "upper"});
    lua_setglobal(lua, "string");
    push_library(lua, luaopen_table, {"concat", "insert", "move", "pack", "remove", "sort", "unpack"});
    lua_setglobal(lua, "table");
    push_library(lua, luaopen_utf8, {"char", "charpattern", "codepoint", {"codes", iterate_metered}, "len", "offset"});
    lua_setglobal(lua, "utf8");
    // clang-format on
    replace_string_metatable(lua);
    use_everything_once(lua);
}

}  // namespace rubble
