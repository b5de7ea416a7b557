#pragma once

#include <gmock/gmock.h>

#include "common/core/error.h"
#include "server/script/sandbox.h"

namespace rubble {

using testing::HasSubstr;
using testing::StartsWith;

/// A sandbox whose host has one hook, a function that halves and one that asks the hook. It keeps what is
/// printed.
struct ScriptRun {
    static constexpr std::array<std::string_view, 1> hooks{"on_tick"};

    explicit ScriptRun(std::string_view its_source, std::uint64_t seed = 1, ScriptModules its_modules = {})
        : source(its_source),
          modules(std::move(its_modules)),
          random(seed),
          sandbox({"game.lua", source, modules}, api(), random) {}

    ScriptApi api() {
        const auto ask = [this](ScriptCall& /*call*/) {
            try {
                return sandbox.ask(0, {});
            } catch (const ScriptError& error) {
                return ScriptValue(error.what());
            }
        };
        return {"host",
                {{"half", [](ScriptCall& call) { return call.number("x", 0, 10) / 2; }}, {"ask", ask}},
                hooks,
                [this](ScriptCall&, std::string_view line) { add_line(line); }};
    }

    void add_line(std::string_view line) { output.append(output.empty() ? "" : "\n") += line; }

    /// What one tick prints, with its errors.
    std::string tick(int number) {
        output.clear();
        sandbox.begin_tick();
        try {
            sandbox.call(0, {number});
        } catch (const ScriptError& error) {
            add_line(error.what());
        }
        if (const auto fault = sandbox.check_state()) add_line(*fault);
        return output;
    }

    /// What the main chunk and some ticks print, and then the error, if there is one.
    std::string play(int ticks = 0) {
        try {
            sandbox.run_main_chunk();
            for (int number = 1; number <= ticks; ++number) {
                sandbox.begin_tick();
                sandbox.call(0, {number});
            }
        } catch (const ScriptError& error) {
            add_line(error.what());
        }
        return output;
    }

    std::string source;
    ScriptModules modules;
    std::string output;
    Random random;
    Sandbox sandbox;
};

inline std::string output_of(std::string_view source, int ticks = 0) {
    return ScriptRun(source).play(ticks);
}

inline std::string value_of(const std::string& expression) {
    return output_of("print(" + expression + ")");
}

}  // namespace rubble
