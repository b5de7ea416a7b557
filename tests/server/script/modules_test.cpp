#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

std::string output_with(const ScriptModules& modules, std::string_view source, int ticks = 0) {
    return ScriptRun(source, 1, modules).play(ticks);
}

TEST(ScriptRequire, RunsAModuleOnceAndKeepsWhatItReturns) {
    EXPECT_EQ(
        output_with(
            {{"a.b", "print('loading', ...) return {n = require('c')}"}, {"c", ""}, {"d", "return false"}},
            "print(require('a.b') == require('a.b'), require('a.b').n, require('d'), require('d'))"),
        "loading a.b\ntrue true false false");
}

TEST(ScriptRequire, AnErrorNamesTheModulesFileAndLine) {
    EXPECT_EQ(output_with({{"a.b", "\nreturn function() error('oops') end"}}, "require('a.b')()"),
              "a/b.lua:2: oops");
    EXPECT_THAT(output_with({{"a", "\n\nwhile true do end"}}, "require('a')"),
                StartsWith("a.lua:3: the script took more than"));
}

TEST(ScriptRequire, ReachesOnlyTheModulesThatItWasGiven) {
    EXPECT_EQ(output_with({{"classes", ""}}, "require('clases')"),
              "game.lua:1: require: the rules' folder has no clases.lua; did you mean \"classes\"?");
    for (const char* source : {"require('os')", "require('../game')", "require('/etc/passwd')"})
        EXPECT_THAT(output_with({}, source), HasSubstr("the rules' folder has no")) << source;
    EXPECT_THAT(output_with({{"a", "\x1bLuaT"}}, "require('a')"),
                HasSubstr("attempt to load a binary chunk"));
}

TEST(ScriptRequire, ACircleIsAnError) {
    EXPECT_EQ(output_with({{"a", "require('b')"}, {"b", "require('a')"}}, "require('a')"),
              "b.lua:1: require: a.lua requires itself, directly or through another module");
}

TEST(ScriptRequire, AModuleThatFailedCanBeTriedAgain) {
    EXPECT_EQ(output_with({{"a", "assert(ready) return 5"}},
                          "print((pcall(require, 'a'))) ready = 1 print(require('a'))"),
              "false\n5");
}

TEST(ScriptRequire, CompilingCostsSteps) {
    const std::string broken = std::string(200'000, ' ') + "error()";
    EXPECT_THAT(output_with({{"a", broken}}, "for _ = 1, 30 do pcall(require, 'a') end"),
                HasSubstr("1000000 steps"));
}

TEST(ScriptRequire, OnlyModulesThatAreNamedMustCompileBeforehand) {
    const ScriptModules modules{{"a", "require 'a' require 'b.c'"}, {"b.c", "\nif"}, {"stray", "if"}};
    EXPECT_NO_THROW(check_required_modules({"game.lua", "require('missing') -- require('stray')", modules}));
    EXPECT_THAT(
        [&] {
            check_required_modules({"game.lua", "local a = require(\"a\")", modules});
        },
        testing::ThrowsMessage<InputError>(StartsWith("b/c.lua:2: unexpected symbol")));
}

TEST(ScriptRequire, AModuleThatFailedAWholeCallCanBeTriedAgain) {
    ScriptRun run("function host.on_tick(tick) now = tick print(require('a')) end", 1,
                  {{"a", "while now == 1 do end assert(now == 3, 'early') return 5"}});
    run.play();
    EXPECT_THAT(run.tick(1), HasSubstr("steps"));
    EXPECT_EQ(run.tick(2), "a.lua:1: early");
    EXPECT_EQ(run.tick(3), "5");
}

TEST(ScriptQuestions, AFunctionOfTheHostCanAskAHook) {
    EXPECT_EQ(output_with({}, R"(for _, answer in ipairs{false, 2.5, "text"} do
                                     function host.on_tick() return answer end
                                     print(coroutine.wrap(host.ask)())
                                 end)"),
              "false\n2.5\ntrue");
}

TEST(ScriptQuestions, AnErrorInTheAnswerLeavesWhoeverCausedTheQuestionRunning) {
    EXPECT_EQ(output_of("function host.on_tick() error('oops') end\nprint(host.ask()) print('on')"),
              "game.lua:1: oops\non");
}

TEST(ScriptQuestions, AnAnswerThatUsesUpTheStepsEndsBothCalls) {
    EXPECT_THAT(output_of("function host.on_tick() while true do end end\npcall(host.ask) print('on')"),
                StartsWith("game.lua:1: the script took more than"));
}

}  // namespace
}  // namespace rubble
