#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

std::string compile_error_of(std::string_view source) {
    try {
        const ScriptRun run(source);
    } catch (const InputError& error) {
        return error.what();
    }
    return "it compiled";
}

TEST(Sandbox, ASyntaxErrorIsAnInputErrorWithItsLine) {
    EXPECT_EQ(compile_error_of("x = 1\nx = = 2"), "game.lua:2: unexpected symbol near '='");
    EXPECT_THAT(compile_error_of("x = " + std::string(10'000, '(')), StartsWith("game.lua:"));
    EXPECT_THAT(compile_error_of("x = '" + std::string(70'000, 'a') + "'"), HasSubstr("longer than 65536"));
}

TEST(Sandbox, BytecodeIsRefused) {
    EXPECT_THAT(compile_error_of("\x1bLuaT"), HasSubstr("attempt to load a binary chunk"));
}

TEST(Sandbox, AScriptSavedOnWindowsRunsOrSaysWhyNot) {
    EXPECT_EQ(output_of("\xEF\xBB\xBFprint(#[[a\r\nb]])\r\nerror('x')\r\n"), "3\ngame.lua:3: x");
    EXPECT_THAT(compile_error_of(std::string_view("\xFF\xFEx\0", 4)), HasSubstr("save it as UTF-8"));
}

TEST(Sandbox, EveryKindOfErrorNamesTheLine) {
    EXPECT_THAT(output_of("local t\n\nprint(t.x)"), StartsWith("game.lua:3: attempt to index a nil value"));
    EXPECT_EQ(output_of("\nerror('bare', 0)"), "game.lua:2: bare");
    EXPECT_EQ(output_of("\nerror({})"), "game.lua:2: an error was raised with a table value");
    EXPECT_EQ(output_of("\nassert(false)"), "game.lua:2: assertion failed!");
    EXPECT_THAT(output_of("\nmath.floor('x')"), StartsWith("game.lua:2: bad argument #1 to 'floor'"));
    EXPECT_EQ(output_of("local f = coroutine.wrap(function()\nerror('inside') end)\nf()"),
              "game.lua:2: inside");
    EXPECT_THAT(output_of("\ncoroutine.yield()"), StartsWith("game.lua:2: attempt to yield"));
}

TEST(Sandbox, ATracebackListsTheInnermostCalls) {
    ScriptRun run("local function dig(n)\nif n == 0 then error('deep') end dig(n - 1) end dig(100)");
    try {
        run.sandbox.run_main_chunk();
        ADD_FAILURE() << "it did not fail";
    } catch (const ScriptError& error) {
        const std::string traceback = error.traceback();
        EXPECT_THAT(
            traceback,
            StartsWith("stack traceback:\n\t[C]: in function 'error'\n\tgame.lua:2: in function 'dig'"));
        EXPECT_THAT(traceback, testing::EndsWith("\n\t..."));
        EXPECT_EQ(std::ranges::count(traceback, '\n'), 25);
    }
}

TEST(Sandbox, TheHostsArgumentsAreCheckedWithoutCoercion) {
    EXPECT_EQ(value_of("host.half(5)"), "2.5");
    const std::string expected = "game.lua:1: host.half: x must be a number from 0 to 10, not ";
    EXPECT_EQ(value_of("host.half(11)"), expected + "11");
    EXPECT_EQ(value_of("host.half(0/0)"), expected + "nan");
    EXPECT_EQ(value_of("host.half('5')"), expected + "a string");
    EXPECT_EQ(value_of("host.half()"), expected + "nil");
    EXPECT_EQ(value_of("host.half(1, 2)"), "game.lua:1: host.half: it takes at most 1 argument, not 2");
    EXPECT_EQ(value_of("(pcall(host.half, -1))"), "false");
}

TEST(Sandbox, AMistypedHookIsAnError) {
    EXPECT_EQ(output_of("\nfunction host.on_tik() end"),
              R"(game.lua:2: host.on_tik is not a hook; did you mean "on_tick"?)");
    EXPECT_EQ(output_of("host.on_tick = 1"), "game.lua:1: host.on_tick must be a function");
}

TEST(Sandbox, AHookCanBeReplacedAndRemoved) {
    EXPECT_EQ(output_of(R"(function host.on_tick()
        host.on_tick = function(tick) print(tick) host.on_tick = nil end end)",
                        5),
              "2");
}

TEST(Sandbox, CoroutinesLastFromTickToTickAndYieldThroughPcall) {
    EXPECT_EQ(output_of(R"(host.on_tick = coroutine.wrap(function(tick)
        print(tick, pcall(coroutine.yield))
        print(xpcall(function() coroutine.yield() error("late", 0) end, string.upper))
        end))",
                        3),
              "1 true 2\nfalse LATE");
}

TEST(Sandbox, OnlyTheHarmlessPartOfTheLibraryExists) {
    EXPECT_EQ(
        output_of(R"(
        for _, library in ipairs{_G, coroutine, math, string, table, utf8, getmetatable("")} do
            local names = {}
            for name in pairs(library) do names[#names + 1] = name end
            print(table.concat(names, " "))
        end
        print(getmetatable("").__index == string))"),
        "_G _VERSION assert coroutine error getmetatable host ipairs math next pairs pcall print rawequal "
        "rawget rawlen rawset require select setmetatable string table tonumber tostring type utf8 xpcall\n"
        "create isyieldable resume running status wrap yield\n"
        "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad "
        "random sin sqrt tan tointeger type ult\n"
        "byte char find format gmatch gsub len lower match rep reverse sub upper\n"
        "concat insert move pack remove sort unpack\n"
        "char charpattern codepoint codes len offset\n"
        "__add __div __idiv __index __mod __mul __pow __sub __unm\n"
        "true");
}

TEST(Sandbox, TwoShareNothing) {
    ScriptRun first("shared = 1 string.upper = nil");
    first.play();
    EXPECT_EQ(value_of("shared, ('a'):upper()"), "nil A");
}

}  // namespace
}  // namespace rubble
