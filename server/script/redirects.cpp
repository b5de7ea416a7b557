#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <utility>

#include "server/script/machine.h"
#include "server/script/portable_maths.h"

// What Lua calls in place of the functions that would make a script's course depend on the machine or on the
// layout of the heap, or let it work unpaid. CMakeLists.txt does the redirecting. Operators such as `^` and
// `..` reach these from inside the interpreter, so replacing functions in Lua's library would not be enough.
namespace rubble {

Machine*& running_machine() {
    thread_local Machine* machine = nullptr;
    return machine;
}

namespace {

constexpr std::size_t compared_bytes_per_step = 64;

/// The script is stopped at the next check.
void owe_steps(std::size_t steps) {
    if (Machine* machine = running_machine()) machine->steps_left -= static_cast<std::int64_t>(steps);
}

/// Lua formats one value at a time, and its conversion comes last.
int format_one_value(char* out, std::size_t size, const char* format, std::va_list value) {
    const std::string_view pattern = format;
    if (pattern.back() == 'p') {
        const Machine* machine = running_machine();
        const unsigned long long serial = machine ? machine->objects.serial_of(va_arg(value, void*)) : 0;
        const std::string numeric = std::string(pattern.substr(0, pattern.size() - 1)) + "llu";
        return std::snprintf(out, size, numeric.c_str(), serial);
    }
    if (std::strchr("aAeEfFgG", pattern.back()) == nullptr) return std::vsnprintf(out, size, format, value);
    // 0/0 has its sign bit set on x86 and clear on Arm.
    const double number = va_arg(value, double);
    const int written = std::snprintf(out, size, format, std::isnan(number) ? std::abs(number) : number);
    owe_steps(20 + written);
    return written;
}

}  // namespace

extern "C" {

// clang-format off
double rubble_lua_sin(double x) { return portable::sin(x); }
double rubble_lua_cos(double x) { return portable::cos(x); }
double rubble_lua_tan(double x) { return portable::tan(x); }
double rubble_lua_asin(double x) { return portable::asin(x); }
double rubble_lua_acos(double x) { return portable::acos(x); }
double rubble_lua_atan2(double y, double x) { return portable::atan2(y, x); }
double rubble_lua_exp(double x) { return portable::exp(x); }
double rubble_lua_log(double x) { return portable::log(x); }
double rubble_lua_log2(double x) { return portable::log2(x); }
double rubble_lua_log10(double x) { return portable::log10(x); }
double rubble_lua_pow(double x, double y) { return portable::pow(x, y); }

/// table.sort draws its pivots from these two.
std::clock_t rubble_lua_clock() { return 0; }
std::time_t rubble_lua_time(std::time_t* /*unused*/) { return 0; }
// clang-format on

int rubble_lua_snprintf(char* out, std::size_t size, const char* format, ...) {
    std::va_list value;
    va_start(value, format);
    const int written = format_one_value(out, size, format, value);
    va_end(value);
    return written;
}

int rubble_lua_snprintf_chk(char* out, std::size_t size, int /*flag*/, std::size_t /*room*/,
                            const char* format, ...) {
    std::va_list value;
    va_start(value, format);
    const int written = format_one_value(out, size, format, value);
    va_end(value);
    return written;
}

/// It is exact, but takes a turn of a loop for each bit of the quotient.
double rubble_lua_fmod(double x, double y) {
    if (std::isnormal(x) && y != 0 && std::isfinite(y))
        owe_steps(std::max(std::ilogb(x) - std::ilogb(y), 0) / 8);
    return std::fmod(x, y);
}

int rubble_lua_strcoll(const char* a, const char* b) {
    owe_steps(1 + std::strlen(a) / compared_bytes_per_step);
    return std::strcmp(a, b);
}
}

// The linker's --wrap gives these their names. A Lua that lacks one of the stock functions fails to link.
using lua_internals::String;
using lua_internals::Table;
using lua_internals::Value;
#define RUBBLE_WRAPS(result, name, parameters, symbol) \
    result name parameters asm("__wrap_" symbol);      \
    result stock_##name parameters asm("__real_" symbol)
// clang-format off
RUBBLE_WRAPS(unsigned, hash_seed, (const char*, std::size_t, unsigned), "_Z9luaS_hashPKcmj");
RUBBLE_WRAPS(const Value*, find_metamethod, (Table*, int, String*), "_Z10luaT_gettmP5Table3TMSP7TString");
RUBBLE_WRAPS(int, read_element, (lua_State*, int, lua_Integer), "lua_geti");
RUBBLE_WRAPS(lua_Unsigned, length_of_table, (Table*), "_Z9luaH_getnP5Table");
RUBBLE_WRAPS(const Value*, look_up, (Table*, const Value*), "_Z8luaH_getP5TablePK6TValue");
RUBBLE_WRAPS(void, add_entry, (lua_State*, Table*, const Value*, const Value*, Value*), "_Z14luaH_finishsetP9lua_StateP5TablePK6TValueS5_PS3_");
RUBBLE_WRAPS(void, size_new_table, (lua_State*, Table*, unsigned, unsigned), "_Z11luaH_resizeP9lua_StateP5Tablejj");
RUBBLE_WRAPS(void, size_new_list, (lua_State*, Table*, unsigned), "_Z16luaH_resizearrayP9lua_StateP5Tablej");
RUBBLE_WRAPS(void, copy_varargs, (lua_State*, void*, void*, int), "_Z15luaT_getvarargsP9lua_StateP8CallInfoP10StackValuei");
RUBBLE_WRAPS(int, are_equal_strings, (String*, String*), "_Z13luaS_eqlngstrP7TStringS0_");
RUBBLE_WRAPS(String*, new_c_string, (lua_State*, const char*), "_Z8luaS_newP9lua_StatePKc");
RUBBLE_WRAPS(void, collect_all, (lua_State*, int), "_Z11luaC_fullgcP9lua_Statei");
// clang-format on
#undef RUBBLE_WRAPS
int are_equal_keys(String* a, String* b) asm("rubble_lua_equal_keys");
String* new_string(lua_State* lua, const char* text, std::size_t size) asm("_Z12luaS_newlstrP9lua_StatePKcm");

/// Only a new state calls luaS_hash from another file, to make the seed of its strings' hashes from the time
/// and some addresses.
unsigned hash_seed(const char* /*entropy*/, std::size_t /*size*/, unsigned /*clock*/) {
    return 0x5EED;
}

/// No table is weak or has a finaliser, even if its metatable gained one after setmetatable had looked.
const Value* find_metamethod(Table* table, int event, String* name) {
    constexpr int gc_event = 2;
    constexpr int mode_event = 3;
    const Machine* machine = running_machine();
    if (event == mode_event || (event == gc_event && machine != nullptr && machine->is_restoring))
        return nullptr;
    const Value* found = stock_find_metamethod(table, event, name);
    // One instruction can follow a chain of 2,000 `__index` tables. A miss is free, because Lua caches it.
    if (found != nullptr) owe_steps(1);
    return found;
}

/// Every loop in the table library reads an element each time round, and a script chooses how often that is.
int read_element(lua_State* lua, int table, lua_Integer index) {
    if (running_machine() != nullptr) spend(lua, 1);
    return stock_read_element(lua, table, index);
}

/// `#` may stop at any hole, and Lua's own stops where the table's layout suggests. This one looks only at
/// the keys. A short list ends at its last value, as `{...}` with a nil among the arguments does in plain
/// Lua.
lua_Unsigned length_of_table(Table* table) {
    const lua_Unsigned in_array = array_size(table);
    const auto has = [&](lua_Unsigned key) {
        if (key <= in_array) return !is_nil(table->array[key - 1].tag);
        return !is_nil(lua_internals::element(table, static_cast<lua_Integer>(key))->tag);
    };
    constexpr lua_Unsigned short_list = 8;
    constexpr lua_Unsigned largest = LUA_MAXINTEGER;
    lua_Unsigned present = short_list;
    while (present > 0 && !has(present)) --present;
    if (present < short_list) return present;
    lua_Unsigned absent = 2 * present;
    for (; has(absent); absent = std::min(2 * absent, largest)) {
        if (absent == largest) return largest;
        present = absent;
    }
    while (absent - present > 1) {
        const lua_Unsigned middle = present + (absent - present) / 2;
        const bool is_there = has(middle);
        present = is_there ? middle : present;
        absent = is_there ? absent : middle;
    }
    return present;
}

const Value* look_up(Table* table, const Value* key) {
    if (key->tag == lua_internals::Tag::long_string)
        owe_steps(key->as<String>().text().size() / compared_bytes_per_step);
    return stock_look_up(table, key);
}

/// Lua calls it to assign to a key that has no value.
void add_entry(lua_State* lua, Table* table, const Value* key, const Value* slot, Value* value) {
    if (running_machine() != nullptr && !is_nil(value->tag)) require_room(lua);
    stock_add_entry(lua, table, key, slot, value);
}

/// Only constructors call these two from another file. A table that grows later is rebuilt for free.
void size_new_table(lua_State* lua, Table* table, unsigned elements, unsigned fields) {
    owe_steps(2 +
              (elements * sizeof(Value) + fields * sizeof(lua_internals::Node)) / allocated_bytes_per_step);
    stock_size_new_table(lua, table, elements, fields);
}

void size_new_list(lua_State* lua, Table* table, unsigned elements) {
    owe_steps(2 + elements * sizeof(Value) / allocated_bytes_per_step);
    stock_size_new_list(lua, table, elements);
}

void copy_varargs(lua_State* lua, void* call, void* to, int wanted) {
    constexpr int values_per_step = 16;
    stock_copy_varargs(lua, call, to, wanted);
    if (wanted == LUA_MULTRET) owe_steps(static_cast<std::size_t>(lua_gettop(lua) / values_per_step));
}

/// For `==`. It costs the same when the two are one object, which they may not be after a load.
int are_equal_strings(String* a, String* b) {
    if (a->text().size() == b->text().size()) owe_steps(a->text().size() / compared_bytes_per_step);
    return stock_are_equal_strings(a, b);
}

/// How many keys a table compares depends on its layout, so look_up() charges for them.
int are_equal_keys(String* a, String* b) {
    return stock_are_equal_strings(a, b);
}

/// Lua's own has a cache by address, which the collector empties.
String* new_c_string(lua_State* lua, const char* text) {
    return new_string(lua, text, std::strlen(text));
}

/// Lua answers every refused allocation by collecting all garbage, which is slow and seldom of use.
void collect_all(lua_State* lua, int is_emergency) {
    if (is_emergency == 0 || running_machine() == nullptr || machine_of(lua).should_collect)
        stock_collect_all(lua, is_emergency);
}

}  // namespace rubble
