#include <fmt/core.h>
#include <gmock/gmock.h>

#include "server/script/script_limits.h"
#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

std::unique_ptr<ScriptRun> reloaded(const ScriptRun& run) {
    auto copy = std::make_unique<ScriptRun>(run.source, run.random.state(), run.modules);
    copy->sandbox.restore_variables(run.sandbox.save_variables().value());
    return copy;
}

/// Runs a script twice, once with a save and a load before every `period`th tick. Both must print the same,
/// take the same steps and hold the same values. It gives what the last tick printed.
std::string last_output_across_loads(std::string_view source, int ticks, const ScriptModules& modules = {},
                                     int period = 1) {
    ScriptRun unbroken(source, 1, modules);
    auto broken = std::make_unique<ScriptRun>(source, 1, modules);
    broken = reloaded(*broken);
    EXPECT_EQ(unbroken.play(), "");
    broken->play();
    for (int tick = 1; tick <= ticks && !testing::Test::HasFailure(); ++tick) {
        if (tick % period == 0) {
            EXPECT_TRUE(broken->sandbox.save_variables() == unbroken.sandbox.save_variables()) << tick;
            broken = reloaded(*broken);
        }
        EXPECT_EQ(broken->tick(tick), unbroken.tick(tick)) << tick;
        EXPECT_EQ(broken->sandbox.steps_left(), unbroken.sandbox.steps_left()) << tick;
    }
    return unbroken.output;
}

TEST(SavedVariables, KeepEveryKindOfValueToTheBit) {
    EXPECT_EQ(
        last_output_across_loads(R"(
        local all = {true, false, 0, -1, 1 << 31, math.mininteger, 76561198000000001, 1.0, -0.0, 0.1, -math.huge,
                     "", "a\0b", ("long"):rep(20)}
        local nan, by_key = 0 / 0, {}
        for i, value in ipairs(all) do by_key[value] = i end
        function host.on_tick()
            print(nan, by_key[0.1], by_key[("long"):rep(20)], #all[13], table.unpack(all, 1, 11))
        end)",
                                 2),
        "nan 10 14 3 true false 0 -1 2147483648 -9223372036854775808 76561198000000001 1.0 -0.0 0.1 -inf");
}

TEST(SavedVariables, ClosuresStillShareTheirUpvaluesAndOnlyThose) {
    EXPECT_EQ(last_output_across_loads(R"(
        local function counter() local n = 0 return function() n = n + 1 end, function() return n end end
        local add_a, get_a = counter()
        local add_b, get_b = counter()
        function host.on_tick() add_a() add_a() add_b() print(get_a(), get_b()) end)",
                                       3),
              "6 3");
}

TEST(SavedVariables, KeepMetatablesCyclesAndChangesToTheLibrary) {
    EXPECT_EQ(last_output_across_loads(R"(
        local Class = {}
        Class.__index = Class
        function Class:next() return self.ring end
        local a = setmetatable({}, Class)
        a.ring = setmetatable({ring = a}, Class)
        Class.__gc, Class.__mode = print, "v"
        local floor = math.floor
        math.floor, string.shout, table = nil, string.upper, nil
        getmetatable("").__unm = string.reverse
        setmetatable(_G, {__index = function(_, name) return "no " .. name end})
        function host.on_tick()
            for _ = 1, 20000 do local _ = {} end
            print(a:next():next() == a, floor(1.5), math.floor, ("a"):shout(), -"ab", table)
        end)",
                                       3),
              "true 1 nil A ba no table");
}

TEST(SavedVariables, ObjectsKeepTheirNumbersAndSoTheirOrderAsKeys) {
    EXPECT_THAT(last_output_across_loads(R"(
        local set = {[print] = 0}
        function host.on_tick(tick)
            set[tick % 2 == 0 and {} or function() end] = tick
            local order = {}
            for key, value in pairs(set) do order[#order + 1] = value print(key) end
            print(table.concat(order))
        end)",
                                         6),
                testing::EndsWith("\n0123456"));
}

TEST(SavedVariables, IteratorsAndCoroutinesThatAreNotSuspendedGoOn) {
    EXPECT_EQ(last_output_across_loads(R"(
        local by_key, word = pairs{a = 1, b = 2, c = 3}, ("x y z"):gmatch("%a")
        local by_place, code = ipairs{}, utf8.codes("")
        local fresh, wrapped = coroutine.create(math.abs), coroutine.wrap(function(n) return n * 2 end)
        local failed, get = coroutine.create(function() local n = 7 _G.get = function() return n end error() end)
        coroutine.resume(failed)
        local runner = coroutine.running()
        function host.on_tick(tick)
            local key, letter = by_key(), word()
            if tick < 3 then return end
            print(key, letter, by_place == ipairs{}, code("a", 0), select(2, coroutine.resume(fresh, -4)),
                  wrapped(4), coroutine.status(failed), _G.get(), runner == coroutine.running())
        end)",
                                       3),
              "c z true 1 4 8 dead 7 true");
}

TEST(SavedVariables, TablesInTheLastingStateStayThemselvesWhateverElseItHolds) {
    for (const std::string extra : {"1", "print", "bare"}) {
        const std::string source = R"(
            local long, bare = ("long"):rep(20), getmetatable("")
            for key in pairs(bare) do bare[key] = nil end
            local door = setmetatable({name = long}, {__index = host.state, __call = function() return 7 end})
            local names = {[door] = long}
            host.state.doors, host.state.extra = {door, door}, )" +
                                   extra + R"(
            function host.on_tick()
                print(door == door.doors[2], door(), names[host.state.doors[1]] == door.name, door.extra == )" +
                                   extra + ", door) end";
        EXPECT_THAT(last_output_across_loads(source, 3), StartsWith("true 7 true true table")) << extra;

        ScriptRun run(source);
        run.play();
        Bytes lasting;
        run.sandbox.save_variables(&lasting);
        EXPECT_EQ(lasting, run.sandbox.save_state()) << extra;
    }
}

TEST(SavedVariables, ModulesAreNotRunAgainAndCanStillBeLoaded) {
    EXPECT_EQ(last_output_across_loads(
                  "function host.on_tick(tick) print(require('a').add(), tick > 2 and require('b')()) end", 4,
                  {{"a", "print('a') local n = 0 return {add = function() n = n + 1 return n end}"},
                   {"b", "return function() return require('a').add() end"},
                   {"stray", "if"}}),
              "5 6");
}

TEST(SavedVariables, DataOfAnyDepthIsSaved) {
    EXPECT_EQ(last_output_across_loads(R"(local list for _ = 1, 30000 do list = {list} end
        function host.on_tick() local n, at = 0, list while at do n, at = n + 1, at[1] end print(n) end)",
                                       1),
              "30000");
}

TEST(SavedVariables, NeitherLengthsNorStepsDependOnTheLayoutOrTheCollector) {
    EXPECT_THAT(last_output_across_loads(R"(
        local tables, long, meta = {}, ("k"):rep(200), {}
        local constant = "a string in the source that is too long for Lua to keep only one copy of it, by a good way"
        for i = 1, 8 do tables[i] = setmetatable({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, meta) end
        local keys = {
            function() return math.random(40) end, function() return math.random(20) end,
            function() return "k" .. math.random(30) end, function() return long .. math.random(9) end,
            function() return tables[math.random(8)] end, function() return math.random(9) / 4 end}
        local function depth(n) return n > 0 and depth(n - 1) + 1 or 0 end
        function host.on_tick(tick)
            local sum = 0
            for _ = 1, 300 do
                local t, key = tables[math.random(8)], keys[math.random(#keys)]()
                t[key] = math.random(2) == 1 and key or nil
                if math.random(9) == 1 then table.insert(t, "a string in the source") end
                sum = sum * 31 + #t + (t.absent and 1 or 0) + (next(t) == 1 and 1 or 0)
                if t[1] == constant then sum = sum + 1 end
            end
            tables[tick % 8 + 1][1] = constant
            print(sum, depth(math.random(300)), #table.concat({long, long, long, long, long, long}), pcall(error))
            if tick % 7 == 0 then error("a failed call") end
            if tick % 20 == 0 then depth(1e9) end
        end)",
                                         60),
                HasSubstr("stack overflow"));
}

TEST(SavedVariables, MemoryRunsOutInTheSameCall) {
    EXPECT_THAT(last_output_across_loads(R"(
        local ballast, block, emptied, count = {}, ("x"):rep(65000), {}, 0
        for i = 1, 240 do ballast[i] = block .. i end
        for i = 1, 40000 do emptied[i] = i end
        for i = 1, 40000 do emptied[i] = nil end
        function host.on_tick()
            print(count, #emptied)
            for _ = 1, 30 do local _ = block .. "garbage" end
            for _ = 1, 3 do count = count + 1 ballast[#ballast + 1] = block .. -count end
        end)",
                                         12, {}, 4),
                HasSubstr("needs more than 16 MiB"));
}

TEST(SavedVariables, WaitForASuspendedCoroutineToEndOrBeDropped) {
    ScriptRun run(R"(local job = coroutine.wrap(function() coroutine.yield() end)
        local dropped = coroutine.wrap(function() coroutine.yield() end)
        function host.on_tick(tick)
            if tick <= 2 then job() elseif tick == 3 then dropped() else dropped = nil end
        end)");
    run.play();
    for (int tick = 1; tick <= 4; ++tick) {
        run.tick(tick);
        EXPECT_EQ(run.sandbox.can_save_variables(), tick % 2 == 0);
        EXPECT_EQ(run.sandbox.save_variables().has_value(), tick % 2 == 0);
    }
}

TEST(SavedVariables, OfOtherRulesAreRefused) {
    const Bytes saved = ScriptRun("x = 1").sandbox.save_variables().value();
    EXPECT_THAT([&] { ScriptRun("x = 2").sandbox.restore_variables(saved); },
                testing::ThrowsMessage<InputError>(HasSubstr("they are of other rules")));
}

TEST(SavedVariables, DamagedOnesAreRefusedOrRunSafely) {
    ScriptRun run(R"(
        local by_key, word, job = pairs{a = 1}, ("x y"):gmatch("%a"), coroutine.wrap(function() end)
        local object, print = setmetatable({1.5}, {__index = {x = 1}}), print
        function host.on_tick() print(by_key(), word(), object.x, job()) end
        for name in pairs(_G) do if name ~= "_G" then _G[name] = nil end end
        )");
    run.play();
    const Bytes saved = run.sandbox.save_variables().value();
    Random random(1);
    int refused = 0;
    for (std::size_t place = 0; place < saved.size(); ++place) {
        Bytes damaged = saved;
        damaged[place] = static_cast<std::uint8_t>(random.integer(0, 15));
        ScriptRun copy(run.source);
        try {
            copy.sandbox.restore_variables(damaged);
            copy.tick(1);
            copy.sandbox.save_variables();
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
    EXPECT_THROW(ScriptRun(run.source).sandbox.restore_variables(ByteView(saved).first(saved.size() - 1)),
                 InputError);
}

/// What other rules print when they are given the state that some rules left.
std::string output_with_state(ByteView state, std::string_view source) {
    ScriptRun run(source);
    run.sandbox.restore_state(state);
    return run.play();
}

Bytes state_after(std::string_view source) {
    ScriptRun run(source);
    EXPECT_EQ(run.play(), "");
    return run.sandbox.save_state();
}

TEST(LastingState, KeepsPlainDataWithItsSharingButNoMetatables) {
    const Bytes state = state_after(R"(local shared = setmetatable({n = 1 << 60}, {})
        host.state = {a = shared, b = shared, [2.5] = {1, nil, "x"}, [true] = false}
        host.state.self = host.state)");
    EXPECT_EQ(output_with_state(state, R"(local s = host.state
        print(s.a == s.b, s.a.n, getmetatable(s.a), s[2.5][3], s[true], s.self == s))"),
              "true 1152921504606846976 nil x false true");
}

/// Saves hold such bytes, so this must pass for ever.
TEST(LastingState, OfTheFirstEncodingIsRead) {
    // clang-format off
    const Bytes state{1,
        6, 1, 2, 3, 5, 4, 1, 0, 0, 0, 0, 0, 0, 16, 5, 0, 0, 0, 0, 0, 0, 0xF8, 0x3F, 8,
        1, 7, 2, 'h', 'i', 6, 1,
        1, 6, 2, 0};
    // clang-format on
    EXPECT_EQ(
        output_with_state(state, "local s = host.state print(s.hi == s[6], s.hi[1], table.unpack(s, 1, 5))"),
        "true hi false true -3 1152921504606846977 1.5");
}

TEST(LastingState, ThatIsDamagedOrNewerIsRefusedWithTheCause) {
    for (const auto& [bytes, cause] :
         std::vector<std::pair<Bytes, std::string>>{{{2, 0, 0}, "needs a newer Rubble"},
                                                    {{1, 200, 200, 200, 1, 2}, "cut short"},
                                                    {{1, 1, 6, 5, 0}, "there is no object 5"},
                                                    {{1, 1, 9, 0}, "unknown type 9"},
                                                    {{1, 0, 1, 0, 2}, "index is nil"},
                                                    {{1, 0, 0, 0}, "bytes after its end"}}) {
        const Bytes& state = bytes;
        EXPECT_THAT([&] { output_with_state(state, ""); },
                    testing::ThrowsMessage<InputError>(HasSubstr(cause)));
    }
}

TEST(LastingState, SaysOnceWhereItIsNotPlainAndKeepsTheRest) {
    for (const auto& [assignment, fault] : std::vector<std::pair<std::string, std::string>>{
             {"s.doors = {{}, {open = print}}", ".doors[2].open is a function"},
             {"s['a b'] = {1, coroutine.create(print), 3}", "[\"a b\"][2] is a coroutine"},
             {"s.seen = {[{}] = true}", ".seen has a table as a key"}}) {
        ScriptRun run("local s = host.state function host.on_tick() s.gold = 5 " + assignment + " end");
        run.play();
        EXPECT_THAT(run.tick(1), StartsWith("game.lua: host.state" + fault + "; only numbers"));
        EXPECT_EQ(run.tick(2), "");
        EXPECT_EQ(output_with_state(run.sandbox.save_state(), "print(host.state.gold)"), "5");
    }
    ScriptRun run("host.state = nil host.state = 5");
    run.play();
    EXPECT_THAT(run.tick(1), HasSubstr("host.state is not a table"));
}

}  // namespace
}  // namespace rubble
