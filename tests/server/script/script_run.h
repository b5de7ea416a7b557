#pragma once

#include <gmock/gmock.h>

#include "common/core/error.h"
#include "server/script/sandbox.h"

namespace rubble {

using testing::HasSubstr;
using testing::StartsWith;

/// A sandbox whose host has one hook and one function, and keeps what is printed.
struct ScriptRun {
    static constexpr std::array<std::string_view, 1> hooks{"on_tick"};

    explicit ScriptRun(std::string_view source, std::uint64_t seed = 1)
        : random(seed), sandbox("game.lua", source, api(), random) {}

    /// With an extension: `require`, and a function that asks the hook.
    ScriptRun(std::string_view source, ScriptModules its_modules)
        : modules(std::move(its_modules)), random(1), sandbox("game.lua", source, extended_api(), random) {}

    ScriptApi extended_api() {
        ScriptApi extended = api();
        extended.functions.push_back({"ask", [this](ScriptCall& /*call*/) {
                                          try {
                                              return sandbox.ask(0, {});
                                          } catch (const ScriptError&) {
                                              return ScriptValue();
                                          }
                                      }});
        extended.extension = {1, &modules};
        return extended;
    }

    ScriptApi api() {
        return {"host",
                {{"half", [](ScriptCall& call) { return call.number("x", 0, 10) / 2; }}},
                hooks,
                [this](ScriptCall&, std::string_view line) {
                    output.append(output.empty() ? "" : "\n") += line;
                }};
    }

    /// What the main chunk and some ticks print, and then the error, if there is one.
    std::string play(int ticks = 0) {
        try {
            sandbox.run_main_chunk();
            for (int tick = 1; tick <= ticks; ++tick) {
                sandbox.begin_tick();
                sandbox.call(0, {tick});
            }
        } catch (const ScriptError& error) {
            output.append(output.empty() ? "" : "\n") += error.what();
        }
        return output;
    }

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
