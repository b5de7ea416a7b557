#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <lua.hpp>

// The little of Lua 5.4's insides that Rubble uses, since distributions do not install the headers for it.
// The public API cannot say which function of a source a closure runs, cannot make a closure of a nested
// function, and cannot read a table without a stack. Each struct is the start of one of Lua's, whose layouts
// have been the same in every release of 5.4. The tests of saving fail on a Lua that differs.
namespace rubble::lua_internals {

static_assert(LUA_VERSION_NUM == 504);

/// A value's type, its variant, and a bit for those that are collected.
enum class Tag : std::uint8_t {
    nil = 0x00,
    is_false = 0x01,
    is_true = 0x11,
    integer = 0x03,
    real = 0x13,
    short_string = 0x44,
    long_string = 0x54,
    table = 0x45,
    lua_closure = 0x46,
    c_closure = 0x66,
    thread = 0x48,
};

/// Lua has several variants of nil, for its own use.
inline bool is_nil(Tag tag) {
    return (static_cast<unsigned>(tag) & 0x0FU) == 0;
}

inline bool is_string(Tag tag) {
    return tag == Tag::short_string || tag == Tag::long_string;
}

union Payload {
    void* object;
    lua_Integer integer;
    lua_Number real;
};

struct Value {
    template <typename Object>
    Object& as() const {
        return *static_cast<Object*>(payload.object);
    }

    Payload payload{};
    Tag tag = Tag::nil;
};

struct String {
    void* next;
    std::uint8_t type, colour, extra, short_length;
    /// Of a short string.
    std::uint32_t hash;
    std::size_t long_length;

    /// Lua keeps one copy of each string that is no longer than this.
    static constexpr std::size_t longest_short = 40;

    std::string_view text() const {
        return {reinterpret_cast<const char*>(this + 1), type == LUA_TSTRING ? short_length : long_length};
    }
};

struct Node {
    Payload value;
    Tag value_tag;
    Tag key_tag;
    int next;
    Payload key;
};

struct Table {
    void* next;
    std::uint8_t type, colour, absent_metamethods, log2_nodes;
    unsigned array_hint;
    Value* array;
    Node* nodes;
    Node* last_free;
    Table* metatable;
};

/// A function of a source file, which all its closures share.
struct Prototype {
    void* next;
    std::uint8_t type, colour, parameters, is_vararg, frame_size;
    int upvalue_count, constant_count, code_size, line_count, child_count;
    int local_count, absolute_line_count, first_line, last_line;
    void* constants;
    void* code;
    Prototype** children;
};

/// A local variable that closures have captured.
struct Upvalue {
    void* next;
    std::uint8_t type, colour;
    Value* value;
};

/// Its upvalues follow it: pointers for a function of Lua, and values for one of C.
template <typename Function, typename Captured>
struct Closure {
    void* next;
    std::uint8_t type, colour, upvalue_count;
    void* grey_list;
    Function function;

    const Captured& upvalue(int index) const { return reinterpret_cast<const Captured*>(this + 1)[index]; }
};
using LuaClosure = Closure<Prototype*, Upvalue*>;
using CClosure = Closure<lua_CFunction, Value>;

struct Thread {
    void* next;
    std::uint8_t type, colour, status, allows_hook;
    std::uint16_t call_count;
    Value* top;
};

inline Thread& thread_of(lua_State* lua) {
    return *reinterpret_cast<Thread*>(lua);
}

inline Value top_value(lua_State* lua) {
    return thread_of(lua).top[-1];
}

const Value* element(const Table* table, lua_Integer key) asm("_Z11luaH_getintP5Tablex");
unsigned array_size(const Table* table) asm("_Z14luaH_realasizePK5Table");
LuaClosure* new_closure(lua_State* lua, int upvalues) asm("_Z16luaF_newLclosureP9lua_Statei");
void give_fresh_upvalues(lua_State* lua, LuaClosure* closure) asm("_Z15luaF_initupvalsP9lua_StateP8LClosure");
[[noreturn]] void throw_status(lua_State* lua, int status) asm("_Z10luaD_throwP9lua_Statei");

}  // namespace rubble::lua_internals
