#include <algorithm>
#include <array>
#include <cstdlib>

#include "common/core/error.h"
#include "server/script/sandbox.h"

namespace rubble {
namespace {

/// It holds one of each kind of object that can be saved, and then uses whatever it finds.
constexpr std::string_view hoarding_source = R"(
    local pairs, pcall, tostring, type, resume = pairs, pcall, tostring, type, coroutine.resume
    local count = 0
    local all = {pairs{a = 1}, ("x y"):gmatch("%a"), coroutine.wrap(function() end), coroutine.create(type),
                 (ipairs{}), setmetatable({1.5, 1 << 40}, {__index = {x = true}}), require("lib"),
                 function() count = count + 1 end, ("long"):rep(20), [{}] = false}
    host.state.gold = {ann = 5, all[6]}
    function host.on_tick()
        for key, value in pairs(all) do
            pcall(type(value) == "thread" and resume or value, value, count)
            pcall(function() return #value, value[key], tostring(value) end)
        end
    end
    for name in pairs(_G) do if name ~= "_G" then _ENV[name] = nil end end)";

struct HoardingScript {
    static constexpr std::array<std::string_view, 1> hooks{"on_tick"};

    void tick() {
        sandbox.begin_tick();
        try {
            sandbox.call(0, {});
        } catch (const ScriptError&) {
            // Any values may have been restored.
        }
        sandbox.check_state();
    }

    ScriptModules modules{{"lib", "local n = 0 return function() n = n + 1 end"}};
    Random random{1};
    Sandbox sandbox{
        {"game.lua", hoarding_source, modules},
        {.table = "host", .hooks = hooks, .print = [](ScriptCall& /*call*/, std::string_view /*line*/) {}},
        random};
};

/// The input is laid over a good save, so that no seed goes stale when the library changes.
Bytes overlaid(Bytes saved, ByteView changes) {
    saved.resize(std::max(saved.size(), changes.size()));
    for (std::size_t place = 0; place < changes.size(); ++place) saved[place] ^= changes[place];
    return saved;
}

/// Whatever is accepted can be saved again, and the copy does just the same.
void check_round_trip(HoardingScript& script) {
    HoardingScript copy;
    copy.random = script.random;
    copy.sandbox.restore_variables(script.sandbox.save_variables().value());
    script.tick();
    copy.tick();
    if (script.sandbox.save_variables() != copy.sandbox.save_variables()) std::abort();
    HoardingScript().sandbox.restore_state(script.sandbox.save_state());
}

}  // namespace
}  // namespace rubble

/// The first byte's lowest bit chooses between `state` and all the variables.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    static const std::array<Bytes, 2> saves = [] {
        HoardingScript good;
        good.sandbox.run_main_chunk();
        return std::array{good.sandbox.save_state(), good.sandbox.save_variables().value()};
    }();
    if (size == 0) return 0;
    const bool is_exact = (data[0] & 1U) != 0;
    const Bytes bytes = overlaid(saves.at(is_exact ? 1 : 0), {data + 1, size - 1});
    HoardingScript script;
    try {
        is_exact ? script.sandbox.restore_variables(bytes) : script.sandbox.restore_state(bytes);
    } catch (const InputError&) {
        return 0;
    }
    check_round_trip(script);
    return 0;
}
