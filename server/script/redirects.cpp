#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "server/script/machine.h"
#include "server/script/portable_maths.h"

// What Lua calls in place of the functions that would make a script's course depend on the machine, or let it
// work unpaid. CMakeLists.txt does the redirecting. Operators such as `^` and `..` reach these from inside
// the interpreter, so replacing functions in Lua's library would not be enough.
namespace rubble {

static_assert(LUA_VERSION_NUM == 504, "the functions that are wrapped here are those of Lua 5.4");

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

int rubble_lua_memcmp(const void* a, const void* b, std::size_t size) {
    owe_steps(size / compared_bytes_per_step);
    return std::memcmp(a, b, size);
}

int rubble_lua_strcoll(const char* a, const char* b) {
    owe_steps(1 + std::strlen(a) / compared_bytes_per_step);
    return std::strcmp(a, b);
}
}

// The linker gives these their names. A Lua that lacks one of the last two fails to link.
unsigned fixed_hash_seed(const char* entropy, std::size_t size,
                         unsigned clock) asm("__wrap__Z9luaS_hashPKcmj");
const void* find_metamethod(void* table, int event,
                            void* name) asm("__wrap__Z10luaT_gettmP5Table3TMSP7TString");
const void* stock_find_metamethod(void*, int, void*) asm("__real__Z10luaT_gettmP5Table3TMSP7TString");
int paid_geti(lua_State* lua, int table, lua_Integer index) asm("__wrap_lua_geti");
int stock_geti(lua_State*, int, lua_Integer) asm("__real_lua_geti");

/// Only a new state calls luaS_hash from another file, to make the seed of its strings' hashes from the time
/// and some addresses.
unsigned fixed_hash_seed(const char* /*entropy*/, std::size_t /*size*/, unsigned /*clock*/) {
    return 0x5EED;
}

/// No table is weak, even if `__mode` was put in its metatable after setmetatable had looked.
const void* find_metamethod(void* table, int event, void* name) {
    constexpr int mode_event = 3;
    if (event == mode_event) return nullptr;
    // One instruction can follow a chain of 2,000 `__index` tables.
    owe_steps(1);
    return stock_find_metamethod(table, event, name);
}

/// Every loop in the table library reads an element each time round, and a script chooses how often that is.
int paid_geti(lua_State* lua, int table, lua_Integer index) {
    if (running_machine() != nullptr) spend(lua, 1);
    return stock_geti(lua, table, index);
}

}  // namespace rubble
