#include <lua.hpp>

#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

/// Tries the four searches with random patterns, and gives a line for each, in which all errors look alike.
constexpr std::string_view pattern_trials = R"lua(
    local state = 1
    local function pick(list)
        state = (state * 1103515245 + 12345) % 2147483648
        return list[(state >> 12) % #list + 1]
    end
    local function join(parts, lengths)
        local text = ""
        for _ = 1, pick(lengths) do text = text .. pick(parts) end
        return text
    end
    local function shown(ok, ...)
        local values = ok and table.pack(...) or {"error", n = 1}
        for i = 1, values.n do values[i] = type(values[i]) .. tostring(values[i]) end
        return table.concat(values, ",")
    end
    local function all_matches(...)
        local found = {}
        for a, b in string.gmatch(...) do found[#found + 1] = a .. "/" .. tostring(b) end
        return table.concat(found, ";")
    end
    local letters = {"a", "a", "a", "b", "b", "1", " ", "(", ")", "B", "-", "]", "\0", "\xe9", "%", "^"}
    local items = {"a", "a", "b", ".", ".", "%a", "%d", "%S", "%p", "%w", "%L", "%u", "%x", "%c", "%g", "%%", "%(",
        "[ab]", "[^a]", "[a-c1]", "[%d-]", "[]a]", "[^]]", "[a-]", "[\x80-\xff]", "*", "*", "+", "-", "?", "(", ")", "()",
        "(a*)", "(.)", "(.-)", "%1", "%2", "%0", "%b()", "%baa", "%f[%w]", "%f[^a]", "%f", "%b", "^", "$", "[", "]", "%", "\0"}
    local replacements = {"x", "", "<%0>", "%1%1", "%2", "%%", "%", "%z", 7, {a = "A", b = false, [1] = 2, [" "] = {}},
        function(a, b) return b or a .. a end}
    function trial()
        local s, p = join(letters, {0, 1, 3, 6, 9, 12}), join(items, {0, 1, 1, 2, 2, 3, 3, 4, 6})
        local from = pick{1, 1, 1, 1, 0, 2, 4, -2, -99, 13, 99, math.mininteger, math.maxinteger}
        return ("%q %q %d: "):format(s, p, from) .. table.concat({
            shown(pcall(string.find, s, p, from)), shown(pcall(string.find, s, p, from, true)),
            shown(pcall(string.match, s, p, from)), shown(pcall(all_matches, s, p, from)),
            shown(pcall(string.gsub, s, p, pick(replacements), pick{99, 99, 99, 1, 0, -1}))}, " | ")
    end
)lua";

TEST(ScriptPatterns, GiveWhatLuasOwnMatcherGives) {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> stock(luaL_newstate(), lua_close);
    luaL_openlibs(stock.get());
    ASSERT_EQ(luaL_dostring(stock.get(), std::string(pattern_trials).c_str()), LUA_OK);
    ScriptRun ours(std::string(pattern_trials) + "function host.on_tick() print(trial()) end");
    ASSERT_EQ(ours.play(), "");

    for (int trial = 0; trial < 20'000; ++trial) {
        lua_getglobal(stock.get(), "trial");
        lua_call(stock.get(), 0, 1);
        ours.output.clear();
        ours.sandbox.begin_tick();
        ours.sandbox.call(0, {});
        ASSERT_EQ(ours.output, std::string(lua_tostring(stock.get(), 1), lua_rawlen(stock.get(), 1)));
        lua_pop(stock.get(), 1);
    }
}

}  // namespace
}  // namespace rubble
