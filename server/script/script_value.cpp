#include "server/script/script_value.h"

#include "server/script/machine.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_value = 4;

struct ValuePusher {
    void operator()(std::monostate /*nothing*/) const { lua_pushnil(lua); }
    void operator()(bool flag) const { lua_pushboolean(lua, flag ? 1 : 0); }
    void operator()(std::int64_t whole) const { lua_pushinteger(lua, whole); }
    void operator()(double number) const { lua_pushnumber(lua, number); }
    void operator()(const std::string& text) const { push_text(lua, text); }

    void operator()(const ScriptList& list) const {
        lua_createtable(lua, static_cast<int>(list.size()), 0);
        lua_Integer place = 0;
        for (const ScriptValue& item : list) {
            push_value(lua, item);
            lua_rawseti(lua, -2, ++place);
        }
    }

    void operator()(const ScriptRecord& record) const {
        lua_createtable(lua, 0, static_cast<int>(record.size()));
        for (const auto& [key, value] : record) {
            push_text(lua, key);
            push_value(lua, value);
            lua_rawset(lua, -3);
        }
    }

    lua_State* lua;
};

}  // namespace

void push_value(lua_State* lua, const ScriptValue& value) {
    spend(lua, steps_per_value);
    luaL_checkstack(lua, 3, nullptr);
    std::visit(ValuePusher{lua}, value.held);
}

}  // namespace rubble
