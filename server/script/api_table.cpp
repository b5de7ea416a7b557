#include "server/script/api_table.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/script/machine.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_host_call = 10;
constexpr std::int64_t steps_per_suggestion = 2'000;

ScriptApi& api_of_closure(lua_State* lua) {
    return *static_cast<ScriptApi*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

/// Its second upvalue is the function's place in the API.
int call_host(lua_State* lua) {
    const ScriptApi& api = api_of_closure(lua);
    const ScriptFunction& function = api.functions[lua_tointeger(lua, lua_upvalueindex(2))];
    spend(lua, steps_per_host_call);
    try {
        ScriptCall call(lua);
        const ScriptValue result = function.body(call);
        // Later versions may give further arguments a meaning.
        call.finish();
        push_value(lua, result);
        return 1;
    } catch (const InputError& error) {
        raise_error(lua, fmt::format("{}.{}: {}", api.table, function.name, error.what()));
    }
}

int print_to_host(lua_State* lua) {
    ScriptCall call(lua);
    std::string line;
    for (bool is_first = true; call.has_more() && line.size() < max_script_string_bytes; is_first = false)
        line.append(is_first ? "" : " ").append(call.anything_as_text());
    api_of_closure(lua).print(call, line);
    return 0;
}

/// A hook with a mistyped name would otherwise never be called, and nothing would say why.
int define_hook(lua_State* lua) {
    const ScriptApi& api = api_of_closure(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    const std::string_view name = check_text(lua, 2);
    const bool is_hook = name != state_field;
    if (is_hook && std::ranges::find(api.hooks, name) == api.hooks.end()) {
        spend(lua, steps_per_suggestion);
        raise_error(lua, fmt::format("{}.{} is not a hook{}", api.table, name, suggestion(name, api.hooks)));
    }
    lua_settop(lua, 3);
    if (is_hook && !lua_isfunction(lua, 3) && !lua_isnil(lua, 3))
        raise_error(lua, fmt::format("{}.{} must be a function", api.table, name));
    lua_rawset(lua, 1);
    return 0;
}

void push_api_closure(lua_State* lua, ScriptApi& api, lua_CFunction function, std::size_t index = 0) {
    lua_pushlightuserdata(lua, &api);
    lua_pushinteger(lua, static_cast<lua_Integer>(index));
    lua_pushcclosure(lua, function, 2);
}

}  // namespace

void install_api(lua_State* lua, ScriptApi& api) {
    push_api_closure(lua, api, print_to_host);
    lua_setglobal(lua, "print");

    lua_newtable(lua);
    for (std::size_t index = 0; index < api.functions.size(); ++index) {
        push_text(lua, api.functions[index].name);
        push_api_closure(lua, api, call_host, index);
        lua_rawset(lua, -3);
    }
    push_text(lua, state_field);
    lua_newtable(lua);
    lua_rawset(lua, -3);
    lua_newtable(lua);
    push_api_closure(lua, api, define_hook);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);

    lua_pushglobaltable(lua);
    push_text(lua, api.table);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

}  // namespace rubble
