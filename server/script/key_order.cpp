#include "server/script/key_order.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <tuple>

#include "server/script/machine.h"

namespace rubble {
namespace {

/// The kind of key, its number and its text. A long double holds every integer and every float exactly,
/// though it is wider on Arm than on x86.
using KeyRank = std::tuple<int, long double, std::string_view>;
static_assert(std::numeric_limits<long double>::digits >= 64);

KeyRank numbered_rank(int kind, long double number) {
    return {kind, number, {}};
}

/// The text lives as long as the key does.
KeyRank rank_of_key(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
        case LUA_TNUMBER:
            if (lua_isinteger(lua, index) != 0) return numbered_rank(0, lua_tointeger(lua, index));
            return numbered_rank(0, lua_tonumber(lua, index));
        case LUA_TSTRING: return {1, 0.0L, check_text(lua, index)};
        case LUA_TBOOLEAN: return numbered_rank(2, lua_toboolean(lua, index));
        default: return numbered_rank(3, machine_of(lua).objects.serial_of(lua_topointer(lua, index)));
    }
}

std::int64_t steps_to_compare(const KeyRank& rank) {
    return 1 + std::ssize(std::get<std::string_view>(rank)) / 64;
}

}  // namespace

int next_sorted_pair(lua_State* lua) {
    for (lua_Integer place = lua_tointeger(lua, lua_upvalueindex(3)) + 1;; ++place) {
        spend(lua, 2);
        lua_settop(lua, 0);
        lua_pushinteger(lua, place);
        lua_replace(lua, lua_upvalueindex(3));
        if (lua_rawgeti(lua, lua_upvalueindex(2), place) == LUA_TNIL) return 1;
        lua_pushvalue(lua, 1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
    }
}

void push_sorted_keys(lua_State* lua, int table) {
    std::vector<std::pair<KeyRank, int>> order;
    std::int64_t steps_per_pass = 0;
    lua_newtable(lua);
    const int unsorted = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
        lua_copy(lua, -2, -1);
        order.emplace_back(rank_of_key(lua, -1), order.size() + 1);
        steps_per_pass += steps_to_compare(order.back().first);
        lua_rawseti(lua, unsorted, order.back().second);
    }
    spend(lua, steps_per_pass * static_cast<int>(2 + std::bit_width(order.size())));
    std::sort(order.begin(), order.end());
    lua_createtable(lua, static_cast<int>(order.size()), 0);
    lua_Integer place = 0;
    for (const auto& [rank, index] : order) {
        lua_rawgeti(lua, unsorted, index);
        lua_rawseti(lua, -2, ++place);
    }
    lua_replace(lua, unsorted);
}

int ordered_pairs(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    lua_pushvalue(lua, 1);
    push_sorted_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_sorted_pair, 3);
    lua_insert(lua, 1);
    lua_pushnil(lua);
    return 3;
}

int ordered_next(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    const auto previous = lua_isnil(lua, 2) ? std::nullopt : std::optional(rank_of_key(lua, 2));
    std::optional<KeyRank> least;
    constexpr int least_key = 3;
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        const KeyRank rank = rank_of_key(lua, -2);
        spend(lua, 2 * steps_to_compare(rank));
        if ((previous && !(*previous < rank)) || (least && *least < rank)) continue;
        least = rank;
        lua_copy(lua, -2, least_key);
    }
    if (!least) return 1;
    lua_pushvalue(lua, least_key);
    lua_rawget(lua, 1);
    return 2;
}

}  // namespace rubble
