#include "server/script/script_call.h"

#include <cmath>

#include "common/core/error.h"
#include "server/script/machine.h"

namespace rubble {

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

bool ScriptCall::skips() {
    if (!lua_isnoneornil(lua_, next_)) return false;
    ++next_;
    return true;
}

bool ScriptCall::has_more() const {
    return next_ <= lua_gettop(lua_);
}

bool ScriptCall::next_is_number() const {
    return lua_type(lua_, next_) == LUA_TNUMBER;
}

bool ScriptCall::next_is_flag() const {
    return lua_isboolean(lua_, next_);
}

bool ScriptCall::next_is_text() const {
    return lua_type(lua_, next_) == LUA_TSTRING;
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

}  // namespace rubble
