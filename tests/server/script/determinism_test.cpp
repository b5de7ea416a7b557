#include <clocale>
#include <cmath>
#include <thread>

#include "server/script/portable_maths.h"
#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

/// Runs a script in several states that are alive at once, so that each has other addresses, and on several
/// threads. All must print the same and take the same steps.
std::string agreed_output_of(std::string_view source, int ticks = 0) {
    std::array<std::unique_ptr<ScriptRun>, 4> runs;
    {
        std::vector<std::jthread> threads;
        threads.reserve(runs.size());
        for (auto& run : runs)
            threads.emplace_back([&] { (run = std::make_unique<ScriptRun>(source))->play(ticks); });
    }
    for (const auto& run : runs) {
        EXPECT_EQ(run->output, runs[0]->output);
        EXPECT_EQ(run->sandbox.steps_left(), runs[0]->sandbox.steps_left());
    }
    return runs[0]->output;
}

TEST(ScriptOrder, PairsAndNextGoThroughEveryKindOfKeyInOneOrder) {
    EXPECT_EQ(output_of(R"(
        local older, middle, newer = {}, function() end, coroutine.create(print)
        local keys = {-math.huge, -1, 0.5, 2, 10, (1 << 53), (1 << 53) + 1, "", "10", "2", "B", "a", "a\0", "\xff",
                      false, true, math.abs, older, middle, newer}
        local t, by_pairs, by_next = {}, {}, {}
        for place = #keys, 1, -1 do t[keys[place]] = place end
        for _, place in pairs(t) do by_pairs[#by_pairs + 1] = place end
        for _, place in next, t do by_next[#by_next + 1] = place end
        print(table.concat(by_pairs, " "), table.concat(by_pairs) == table.concat(by_next), next({})))"),
              "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 true nil");
}

TEST(ScriptOrder, KeysMayBeClearedOrChangedOnTheWay) {
    for (const char* iterator : {"pairs(t)", "next, t"}) {
        EXPECT_EQ(output_of(fmt::format("local t = {{a = 1, b = 2, c = 3}} "
                                        "for k, v in {} do print(k, v) t.a, t.b, t.c = nil, nil, 9 end",
                                        iterator)),
                  "a 1\nc 9");
    }
    EXPECT_EQ(output_of("for _, v in pairs(setmetatable({}, {__pairs = function() return ipairs{7} end})) do "
                        "print(v) end"),
              "7");
}

TEST(ScriptOrder, SortingTiesComeOutTheSame) {
    // Lua draws a pivot from the clock after a lopsided split of a long list, which this order gives it.
    agreed_output_of(R"(
        local list, sum = {}, 0
        for i = 1, 3000 do list[i] = {key = i % 7 + 1, id = i} end
        list[1].key, list[1500].key = 0, 0
        table.sort(list, function(a, b) return a.key < b.key end)
        for place, item in ipairs(list) do sum = sum * 31 + place * item.id end
        print(sum))");
}

TEST(ScriptLength, OfAListIsItsLastKeyAndOfAShortOneEvenAcrossHoles) {
    EXPECT_EQ(output_of("local t = {} for i = 1, 600 do t[i] = i assert(#t == i) end "
                        "for i = 600, 1, -1 do t[i] = nil assert(#t == i - 1) end"),
              "");
    EXPECT_EQ(value_of("#{nil, 2}, #{1, nil, nil, 4, nil}, select('#', table.unpack{nil, nil, 3})"), "2 4 3");
    EXPECT_EQ(output_of("local t = {[math.maxinteger] = 1} for i = 3, 62 do t[1 << i] = 1 end print(#t)"),
              "9223372036854775807");
}

TEST(ScriptAddresses, ObjectsPrintAsTheirOrderOfCreation) {
    EXPECT_THAT(
        agreed_output_of("print({}, print, coroutine.running(), ipairs{})"),
        testing::MatchesRegex("table: [0-9]{1,3} function: [0-9]{1,3} thread: [0-9]{1,3} function: .*"));
    EXPECT_EQ(
        output_of("local a, b = {}, {} print(('%p'):format(b) - ('%-9p'):format(a), ('%p'):format('text'))"),
        "1 0");
}

TEST(ScriptCollector, FinalisersAndWeakTablesAreRefused) {
    EXPECT_THAT(output_of("setmetatable({}, {__gc = print})"), StartsWith("game.lua:1: __gc is not allowed"));
    EXPECT_THAT(output_of("setmetatable({}, {__mode = 'k'})"),
                StartsWith("game.lua:1: __mode is not allowed"));
}

TEST(ScriptCollector, AddingThemToAMetatableLaterDoesNothing) {
    EXPECT_EQ(output_of(R"(
        local meta = {}
        local kept = setmetatable({{}}, meta)
        setmetatable({}, meta)
        meta.__mode, meta.__gc = "v", print
        for _ = 1, 30000 do local _ = {} end
        print(#kept))"),
              "1");
}

TEST(ScriptRandom, NumbersComeFromTheMatch) {
    Random same(7);
    const double first = same.unit();
    const int second = same.integer(1, 6);
    const int third = same.integer(-5, 5);
    EXPECT_EQ(
        ScriptRun("print(('%.17g'):format(math.random()), math.random(6), math.random(-5, 5))", 7).play(),
        fmt::format("{:.17g} {} {}", first, second, third));
    EXPECT_EQ(value_of("math.type(math.random(math.mininteger, math.maxinteger))"), "integer");
    EXPECT_EQ(value_of("math.random(0)"), value_of("math.random(math.mininteger, math.maxinteger)"));
    EXPECT_THAT(value_of("math.random(-1)"), HasSubstr("interval is empty"));
    EXPECT_THAT(value_of("math.random(1, 0)"), HasSubstr("interval is empty"));
}

TEST(ScriptMaths, NotANumberHasNoSign) {
    EXPECT_EQ(output_of("for _, n in ipairs{0/0, -(0/0)} do "
                        "print(n, '' .. n, table.concat{n}, ('%f %5.1g %a %s'):format(n, n, n, n)) end"),
              "nan nan nan nan   nan nan nan\nnan nan nan nan   nan nan nan");
}

TEST(ScriptMaths, FunctionsAndThePowerOperatorAreThePortableOnes) {
    std::string expected;
    for (int i = 1; i <= 50; ++i) {
        const double x = i / 51.0;
        for (const double value :
             {portable::sin(x * 9), portable::cos(x * 9), portable::tan(x), portable::asin(x),
              portable::acos(x), portable::atan2(x, 0.3), portable::exp(x), portable::log(x),
              portable::log2(x), portable::log10(x), portable::pow(x, 7.3)})
            expected += fmt::format("{:.17g}\n", value);
    }
    EXPECT_EQ(output_of(R"(for i = 1, 50 do
        local x, m = i / 51, math
        for _, v in ipairs{m.sin(x * 9), m.cos(x * 9), m.tan(x), m.asin(x), m.acos(x), m.atan(x, 0.3), m.exp(x),
                           m.log(x), m.log(x, 2), m.log(x, 10), x ^ 7.3} do print(("%.17g"):format(v)) end
        end)") + "\n",
              expected);
}

TEST(ScriptMaths, ResultsAreCloseToTheCLibrarys) {
    Random random(1);
    const auto expect_close = [](double ours, double theirs) {
        EXPECT_NEAR(ours, theirs, 1e-13 * std::max(1.0, std::abs(theirs)));
    };
    for (int i = 0; i < 2000; ++i) {
        const double x = random.real(-100, 100);
        const double y = random.real(-1, 1);
        expect_close(portable::sin(x), std::sin(x));
        expect_close(portable::cos(x), std::cos(x));
        expect_close(portable::tan(y), std::tan(y));
        expect_close(portable::asin(y), std::asin(y));
        expect_close(portable::acos(y), std::acos(y));
        expect_close(portable::atan2(y, x), std::atan2(y, x));
        expect_close(portable::exp(x * 7) / std::exp(x * 7), 1);
        expect_close(portable::log(std::exp(x * 7)), x * 7);
        expect_close(portable::log2(y + 1), std::log2(y + 1));
        expect_close(portable::log10(x + 100), std::log10(x + 100));
        expect_close(portable::pow(x + 100, y * 9), std::pow(x + 100, y * 9));
    }
}

TEST(ScriptMaths, RoundAndEdgeCasesAreExact) {
    EXPECT_EQ(value_of("2^10, 10^-2, (-2)^3, 9^0.5, 0^0, 0^-1, (-8)^(1/3), (-1)^2001, 2^5000, 0.5^math.huge"),
              "1024.0 0.01 -8.0 3.0 1.0 inf nan -1.0 inf 0.0");
    EXPECT_EQ(
        value_of("math.log(8, 2) == 3, math.log(1000, 10) == 3, math.log(1), math.log(0), math.log(-1)"),
        "true true 0.0 -inf nan");
    EXPECT_EQ(value_of("math.exp(0), math.exp(1e9), math.exp(-1e9), math.sin(math.huge), math.asin(2)"),
              "1.0 inf 0.0 nan nan");
}

TEST(ScriptLocale, AScriptRunsInTheCLocaleAndLeavesTheThreadsOwn) {
    auto* const own = newlocale(LC_ALL_MASK, "C.UTF-8", nullptr);
    ASSERT_NE(own, nullptr);
    auto* const before = uselocale(own);
    Random random(1);
    std::size_t longest_character = 0;
    const ScriptApi api{.table = "host", .print = [&](ScriptCall&, auto) { longest_character = MB_CUR_MAX; }};
    const ScriptModules none;
    Sandbox({"game.lua", "print()", none}, api, random).run_main_chunk();
    EXPECT_EQ(longest_character, 1U);
    EXPECT_EQ(uselocale(before), own);
    freelocale(own);
}

}  // namespace
}  // namespace rubble
