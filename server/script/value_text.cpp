#include "server/script/value_text.h"

#include <algorithm>
#include <vector>

#include "common/core/text.h"
#include "server/script/key_order.h"
#include "server/script/machine.h"

namespace rubble {
namespace {

bool is_lua_name(std::string_view text) {
    constexpr std::string_view letters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return !text.empty() && text[0] > '9' && text.find_first_not_of(letters) == std::string_view::npos;
}

class ValueTextWriter {
public:
    ValueTextWriter(lua_State* lua, std::string& text, std::size_t max_bytes)
        : lua_(lua), text_(text), max_bytes_(max_bytes) {}

    void write(int index) {
        luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
        const int top = lua_gettop(lua_);
        if (lua_istable(lua_, index) && luaL_getmetafield(lua_, index, "__tostring") == LUA_TNIL) {
            write_table(index);
        } else if (lua_type(lua_, index) == LUA_TSTRING && !open_tables_.empty()) {
            write_quoted(check_text(lua_, index));
        } else {
            luaL_tolstring(lua_, index, nullptr);
            text_ += cut_to(check_text(lua_, -1), max_bytes_);
        }
        lua_settop(lua_, top);
    }

private:
    void write_quoted(std::string_view string) {
        text_ += '"';
        for (const char letter : cut_to(string, max_bytes_)) {
            if (letter == '"' || letter == '\\') text_ += '\\';
            text_ += letter;
        }
        text_ += '"';
    }

    void write_key(int index) {
        if (lua_type(lua_, index) == LUA_TSTRING &&
            is_lua_name(cut_to(check_text(lua_, index), max_bytes_))) {
            text_ += cut_to(check_text(lua_, index), max_bytes_);
        } else {
            text_ += '[';
            write(index);
            text_ += ']';
        }
        text_ += " = ";
    }

    void write_table(int table) {
        constexpr std::size_t most_levels = 8;
        constexpr std::int64_t steps_per_entry = 8;
        const void* address = lua_topointer(lua_, table);
        if (open_tables_.size() == most_levels || std::ranges::count(open_tables_, address) > 0) {
            text_ += "{...}";
            return;
        }
        open_tables_.push_back(address);
        push_sorted_keys(lua_, table);
        const int keys = lua_gettop(lua_);
        text_ += '{';
        for (lua_Integer place = 1, listed = 0;
             text_.size() < max_bytes_ && lua_rawgeti(lua_, keys, place) != LUA_TNIL; ++place) {
            spend(lua_, steps_per_entry);
            if (place > 1) text_ += ", ";
            if (lua_isinteger(lua_, -1) != 0 && lua_tointeger(lua_, -1) == listed + 1) {
                ++listed;
            } else {
                write_key(keys + 1);
            }
            lua_rawget(lua_, table);
            write(keys + 1);
            lua_settop(lua_, keys);
        }
        text_ += '}';
        open_tables_.pop_back();
    }

    lua_State* lua_;
    std::string& text_;
    std::size_t max_bytes_;
    /// Those that the value being written is inside, outermost first.
    std::vector<const void*> open_tables_;
};

}  // namespace

void append_value_text(lua_State* lua, int index, std::string& text, std::size_t max_bytes) {
    ValueTextWriter(lua, text, max_bytes).write(index);
}

}  // namespace rubble
