#include "server/script/script_limits.h"
#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

/// The mean over enough turns of a loop that the 100 instructions between two checks do not show.
double steps_a_turn(const std::string& body) {
    constexpr int turns = 400;
    ScriptRun run(fmt::format(R"(local ten = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}
                                 local echo = coroutine.wrap(function() while true do coroutine.yield() end end)
                                 local function nothing() end
                                 function host.on_tick() for i = 1, {} do {} end end)",
                              turns, body));
    EXPECT_EQ(run.play(1), "") << body;
    return static_cast<double>(max_script_steps_per_tick - run.sandbox.steps_left()) / turns;
}

/// A recording whose script met the limit replays only while these stay as they are.
TEST(ScriptPrices, AreFixed) {
    const std::vector<std::pair<std::string, int>> prices{
        {"", 1},
        {"host.half(1)", 19},
        {"math.abs(1)", 11},
        {"table.unpack(ten)", 30},
        {"pcall(nothing)", 211},
        {"echo(1, 2, 3, 4, 5)", 221},
        {"for _ in ipairs(ten) do end", 122},
        {"for _ in pairs(ten) do end", 123},
        {"string.format('%f', 0.5)", 41},
        {"pcall(function() host.on_tik = 1 end)", 2221},
    };
    for (const auto& [body, steps] : prices) EXPECT_NEAR(steps_a_turn(body), steps, 0.75) << body;
}

TEST(ScriptPrices, CallingAnEmptyHookCostsNothing) {
    ScriptRun run("function host.on_tick() end");
    run.play(1);
    for (int call = 0; call < 200; ++call) run.sandbox.call(0, {1, ScriptRecord{{"x", 2}}});
    EXPECT_EQ(run.sandbox.steps_left(), max_script_steps_per_tick);
}

}  // namespace
}  // namespace rubble
