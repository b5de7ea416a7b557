#include "server/script/script_limits.h"
#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

const std::string out_of_steps = "game.lua:1: the script took more than 1000000 steps in one tick";

void expect_each_runs_out_of_steps(std::initializer_list<const char*> sources) {
    for (const char* source : sources) {
        EXPECT_EQ(
            output_of(std::string("local function spin() while true do end end ") + source + " print(1)"),
            out_of_steps)
            << source;
    }
}

TEST(ScriptSteps, AnEndlessLoopIsStoppedAtItsLine) {
    EXPECT_THAT(output_of("\n\nwhile true do end"), StartsWith("game.lua:3: the script took more than"));
    expect_each_runs_out_of_steps({"::again:: goto again", "local function f() return f() end f()"});
}

TEST(ScriptSteps, EachTickHasItsOwn) {
    EXPECT_EQ(output_of("function host.on_tick(tick) for _ = 1, 900000 do end print(tick) end", 3),
              "1\n2\n3");
    EXPECT_EQ(output_of("for _ = 1, 1100000 do end"), out_of_steps);
}

TEST(ScriptSteps, CallsInOneTickShareThem) {
    ScriptRun run("function host.on_tick() for _ = 1, 600000 do end end");
    run.play(1);
    EXPECT_THROW(run.sandbox.call(0, {}), ScriptError);
}

TEST(ScriptSteps, RunningOutCannotBeCaught) {
    expect_each_runs_out_of_steps({
        "pcall(spin)",
        "while true do pcall(spin) end",
        "pcall(pcall, spin)",
        "xpcall(spin, spin)",
        "xpcall(error, spin)",
        "while true do xpcall(error, error) end",
        "coroutine.resume(coroutine.create(spin))",
        "while true do coroutine.wrap(function() end)() end",
        "pcall(function() local x <close> = setmetatable({}, {__close = spin}) spin() end)",
        "coroutine.wrap(function() local x <close> = setmetatable({}, {__close = spin}) spin() end)()",
        "coroutine.wrap(function() while true do xpcall(spin, spin) end end)()",
        "pcall(table.sort, {1, 2, 3}, spin)",
        "pcall(string.gsub, 'a', 'a', spin)",
        "print(setmetatable({}, {__tostring = spin}))",
    });
    EXPECT_EQ(
        output_of(
            "local function f() return 1 + f() end print((xpcall(f, function() while true do end end)))"),
        "false");
    EXPECT_EQ(output_of("return pcall(function() while true do end end)"), out_of_steps);
}

TEST(ScriptSteps, NoInstructionRunsOnceTheyAreOut) {
    ScriptRun run("pcall(function() while true do end end) function host.on_tick() end");
    run.play();
    EXPECT_FALSE(run.sandbox.defines(0));
}

TEST(ScriptSteps, TheCallsAfterOneThatRanOutHaveNewSteps) {
    ScriptRun run("function host.on_tick(turns) for _ = 1, turns do end end");
    run.play();
    run.sandbox.begin_tick();
    EXPECT_THROW(run.sandbox.call(0, {2'000'000}), ScriptError);
    EXPECT_NO_THROW(run.sandbox.call(0, {900'000}));
    EXPECT_THROW(run.sandbox.call(0, {900'000}), ScriptError);
    EXPECT_NO_THROW(run.sandbox.call(0, {90'000}));
    EXPECT_THROW(run.sandbox.call(0, {90'000}), ScriptError);
}

TEST(ScriptSteps, TheVariablesOfAFailedCallAreClosedWithinThem) {
    const std::string closing = "local x <close> = setmetatable({}, {__close = function() ";
    EXPECT_EQ(output_of(closing + "print('closed') end}) error('oops')"), "closed\ngame.lua:1: oops");
    EXPECT_EQ(output_of(closing + "while true do end end}) error('oops')"), "game.lua:1: oops");
    EXPECT_EQ(output_of(closing + "while true do end end}) while true do end"), out_of_steps);
}

TEST(ScriptSteps, LoopsInsideTheLibraryAreCounted) {
    expect_each_runs_out_of_steps({
        "string.rep('', math.maxinteger)",
        "table.move({}, 1, math.maxinteger - 1, 1)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 62 end}), 1, 0)",
        "table.remove(setmetatable({}, {__len = function() return 1 << 62 end}), 1)",
        "table.sort(setmetatable({}, {__len = function() return 1 << 30 end, __index = rawlen}))",
        "local t = {} for i = 1, 3000 do t[i] = i end for _ in next, t do end",
    });
}

TEST(ScriptSteps, PatternsThatBacktrackAreCounted) {
    expect_each_runs_out_of_steps({
        "string.find(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
        "string.match(('a'):rep(100), ('.-'):rep(20) .. 'b')",
        "string.gsub(('a'):rep(100), ('a*'):rep(20) .. 'b', '')",
        "for _ in (('('):rep(60000)):gmatch('%b()') do end",
        "string.find(('a'):rep(60000), ('a'):rep(30000) .. 'b', 1, true)",
        "string.find(('a'):rep(60000), '[' .. ('b'):rep(60000) .. ']')",
    });
    EXPECT_EQ(value_of("('a'):rep(300):find(('a?'):rep(300))"), "game.lua:1: pattern too complex");
    EXPECT_EQ(value_of("('a'):find(('()'):rep(33))"), "game.lua:1: too many captures");
}

TEST(ScriptSteps, WorkOnLongStringsCostsByTheirLength) {
    for (const char* work :
         {"a == b", "a < b", "a .. 'x'", "a:upper()", "utf8.len(a)", "tonumber(a)", "t[b]"}) {
        const auto source = fmt::format(
            "local a, b = ('1'):rep(60000), ('1'):rep(60000) local t = {{[a] = 1}} "
            "for _ = 1, 5000 do local _ = {} end",
            work);
        EXPECT_EQ(output_of(source), out_of_steps) << work;
    }
}

TEST(ScriptSteps, SlowInstructionsCostMore) {
    expect_each_runs_out_of_steps({
        "local t = {} for _ = 1, 1000 do t = setmetatable({}, {__index = t}) end for _ = 1, 2000 do local _ "
        "= t.x end",
        "local function f(...) for _ = 1, 2000 do local _ = {...} end end f(table.unpack({}, 1, 50000))",

        "local vast = 1e300 for _ = 1, 10000 do local _ = vast % 1e-300 end",
    });
}

TEST(ScriptMemory, AHoardIsStoppedAtSixteenMebibytes) {
    ScriptRun run(R"(local hoard = {}
        function host.on_tick(tick)
            for _ = 1, 16 do hoard[#hoard + 1] = ("x"):rep(65000) .. #hoard end
            print(tick)
        end)");
    EXPECT_THAT(run.play(30),
                testing::EndsWith("17\ngame.lua:3: the script needs more than 16 MiB of memory"));
}

TEST(ScriptMemory, AFullScriptCanMakeNothingUntilItLetsGo) {
    ScriptRun run(R"(local hoard, kept = {}, {n = 0}
        local keeper = coroutine.wrap(function()
            local own = {}
            while true do for i = 1, 16 do own[#own + 1] = ("x"):rep(65000) .. #own end coroutine.yield() end
        end)
        function host.on_tick(tick)
            if tick <= 17 then return keeper() end
            kept.n = tick
            if tick == 19 then rawset(kept, tick, 1) end
            if tick == 20 then keeper = nil end
            kept[tick] = true
        end)");
    run.play(17);
    EXPECT_EQ(run.tick(18), "game.lua:11: the script needs more than 16 MiB of memory");
    EXPECT_EQ(run.tick(19), "game.lua:9: the script needs more than 16 MiB of memory");
    for (int tick = 20; tick < 80; ++tick) run.tick(tick);
    EXPECT_EQ(run.tick(80), "");
}

TEST(ScriptMemory, RebuildingATableOverAndOverIsStopped) {
    EXPECT_EQ(output_of("local t = {} for i = 1, 100000 do t[16384 - i] = nil t[-i] = 1 end"),
              "game.lua:1: the script allocated more than 512 MiB in one tick");
}

TEST(ScriptMemory, GarbageDoesNotCount) {
    EXPECT_EQ(
        output_of("function host.on_tick() for _ = 1, 20000 do local _ = {{}, function() end} end end", 40),
        "");
}

TEST(ScriptMemory, StringsAndCallsHaveTheirOwnLimits) {
    EXPECT_EQ(value_of("#('x'):rep(65536)"), "65536");
    for (const char* longer :
         {"('x'):rep(65537)", "('x'):rep(65536) .. 'y'", "('x'):rep(99):gsub('x', ('y'):rep(999))"})
        EXPECT_EQ(value_of(longer), "game.lua:1: a string is longer than 65536 bytes");

    EXPECT_EQ(output_of("local t = {} for i = 1, 100000 do t[i], t[-i] = i, i end print(#t)"), "100000");
    EXPECT_EQ(output_of("local function f(n) return n > 0 and 1 + f(n - 1) or 0 end print(f(19000))"),
              "19000");
    EXPECT_EQ(output_of("local function f() return 1 + f() end f()"),
              "game.lua:1: stack overflow: calls are nested more than 20000 deep");
}

TEST(ScriptMemory, RecursionThroughTheLibraryCannotOverflowTheProgramsStack) {
    for (const char* body :
         {"coroutine.wrap(f)()", "('a'):gsub('a', f)", "table.sort({1, 2}, f)", "assert(pcall(f))",
          "print(setmetatable({}, {__tostring = f}))", "pairs(setmetatable({}, {__pairs = f}))"}) {
        EXPECT_THAT(output_of(fmt::format("local function f() {} end f()", body)),
                    HasSubstr("stack overflow"))
            << body;
    }
}

}  // namespace
}  // namespace rubble
