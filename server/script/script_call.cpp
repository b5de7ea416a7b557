#include "server/script/script_call.h"

#include <algorithm>
#include <cmath>

#include "common/core/error.h"
#include "server/script/key_order.h"
#include "server/script/machine.h"
#include "server/script/value_text.h"

namespace rubble {
namespace {

constexpr std::int64_t steps_per_table_entry = 4;
constexpr int slots_to_read_a_table = 8;

}  // namespace

double ScriptCall::number(std::string_view name, double min, double max) {
    const double value = lua_tonumber(lua_, next_);
    if (!next_is_number() || std::isnan(value) || value < min || value > max)
        refuse_next(name, fmt::format("a number from {} to {}", min, max));
    ++next_;
    return value;
}

int ScriptCall::whole(std::string_view name, int min, int max) {
    const double value = lua_tonumber(lua_, next_);
    if (!next_is_number() || std::isnan(value) || value < min || value > max || value != std::floor(value))
        refuse_next(name, fmt::format("a whole number from {} to {}", min, max));
    ++next_;
    return static_cast<int>(value);
}

std::int64_t ScriptCall::integer(std::string_view name) {
    if (!next_is_integer()) refuse_next(name, "an integer");
    return lua_tointeger(lua_, next_++);
}

bool ScriptCall::flag(std::string_view name) {
    if (!next_is_flag()) refuse_next(name, "true or false");
    return lua_toboolean(lua_, next_++) != 0;
}

std::string_view ScriptCall::text(std::string_view name) {
    if (!next_is_text()) refuse_next(name, "a string");
    const std::string_view value = check_text(lua_, next_++);
    spend(std::ssize(value) / 16);
    return value;
}

std::string_view ScriptCall::anything_as_text() {
    luaL_tolstring(lua_, next_, nullptr);
    lua_replace(lua_, next_);
    return text("");
}

void ScriptCall::append_anything(std::string& text, std::size_t max_bytes) {
    if (text.size() < max_bytes) append_value_text(lua_, next_, text, max_bytes);
    ++next_;
}

void ScriptCall::keep_function(std::string_view name, std::int64_t key) {
    if (!lua_isfunction(lua_, next_)) refuse_next(name, "a function");
    require_room(lua_);
    lua_getfield(lua_, LUA_REGISTRYINDEX, kept_functions_key);
    lua_pushvalue(lua_, next_++);
    lua_rawseti(lua_, -2, key);
    lua_pop(lua_, 1);
}

void ScriptCall::drop_function(std::int64_t key) {
    lua_getfield(lua_, LUA_REGISTRYINDEX, kept_functions_key);
    lua_pushnil(lua_);
    lua_rawseti(lua_, -2, key);
    lua_pop(lua_, 1);
}

void ScriptCall::list(std::string_view name, const std::function<void(ScriptCall&)>& visit) {
    if (!next_is_table()) refuse_next(name, "a list");
    if (!next_is_list())
        throw InputError("{} must be a list, with the keys 1, 2, 3 and so on and no others", name);
    const int top = lua_gettop(lua_);
    for (lua_Integer place = 1; lua_rawgeti(lua_, next_, place) != LUA_TNIL; ++place) {
        spend(steps_per_table_entry);
        ScriptCall item(lua_, top + 1);
        visit(item);
        lua_settop(lua_, top);
    }
    lua_settop(lua_, top);
    ++next_;
}

void ScriptCall::fields(std::string_view name,
                        const std::function<void(std::string_view, ScriptCall&)>& visit) {
    if (!next_is_table()) refuse_next(name, "a table");
    luaL_checkstack(lua_, slots_to_read_a_table, nullptr);
    push_sorted_keys(lua_, next_);
    const int keys = lua_gettop(lua_);
    for (lua_Integer place = 1; lua_rawgeti(lua_, keys, place) != LUA_TNIL; ++place) {
        spend(steps_per_table_entry);
        if (lua_isstring(lua_, -1) == 0)
            throw InputError("{} has a {} as a key, where a string must be", name, luaL_typename(lua_, -1));
        lua_pushvalue(lua_, -1);
        lua_rawget(lua_, next_);
        ScriptCall value(lua_, keys + 2);
        visit(check_text(lua_, keys + 1), value);
        lua_settop(lua_, keys);
    }
    lua_settop(lua_, keys - 1);
    ++next_;
}

bool ScriptCall::skips() {
    if (!lua_isnoneornil(lua_, next_)) return false;
    ++next_;
    return true;
}

bool ScriptCall::has_more() const {
    return next_ <= lua_gettop(lua_);
}

void ScriptCall::finish() const {
    if (!has_more()) return;
    if (next_ == 1) throw InputError("it takes no arguments");
    throw InputError("it takes at most {} argument{}, not {}", next_ - 1, next_ == 2 ? "" : "s",
                     lua_gettop(lua_));
}

bool ScriptCall::next_is_number() const {
    return lua_type(lua_, next_) == LUA_TNUMBER;
}

bool ScriptCall::next_is_integer() const {
    return lua_isinteger(lua_, next_) != 0;
}

bool ScriptCall::next_is_flag() const {
    return lua_isboolean(lua_, next_);
}

bool ScriptCall::next_is_text() const {
    return lua_type(lua_, next_) == LUA_TSTRING;
}

bool ScriptCall::next_is_table() const {
    return lua_istable(lua_, next_);
}

bool ScriptCall::next_is_list() const {
    if (!next_is_table()) return false;
    luaL_checkstack(lua_, slots_to_read_a_table, nullptr);
    lua_Integer keys = 0;
    lua_Integer highest = 0;
    for (lua_pushnil(lua_); lua_next(lua_, next_) != 0; lua_pop(lua_, 1)) {
        const lua_Integer key = lua_isinteger(lua_, -2) != 0 ? lua_tointeger(lua_, -2) : 0;
        highest = std::max(highest, key < 1 ? LUA_MAXINTEGER : key);
        ++keys;
    }
    rubble::spend(lua_, keys);
    return highest == keys;
}

void ScriptCall::refuse_next(std::string_view name, std::string_view expected) const {
    std::string given = "nil";
    if (next_is_number() || next_is_flag()) {
        given = luaL_tolstring(lua_, next_, nullptr);
    } else if (!lua_isnoneornil(lua_, next_)) {
        given = fmt::format("a {}", luaL_typename(lua_, next_));
    }
    throw InputError("{} must be {}, not {}", name, expected, given);
}

void ScriptCall::spend(std::int64_t steps) {
    rubble::spend(lua_, steps);
}

std::int64_t ScriptCall::steps_left() const {
    return machine_of(lua_).steps_left;
}

}  // namespace rubble
