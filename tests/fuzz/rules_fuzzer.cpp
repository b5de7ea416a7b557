#include <cstdlib>

#include "common/core/error.h"
#include "common/core/polygon.h"
#include "common/protocol/cue_codec.h"
#include "common/protocol/view_checker.h"
#include "server/sim/simulation.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

MatchSetup small_yard() {
    TestLevel yard = TestLevel(256, 192).terrain({0, 160, 256, 32}).tiles({1, 1, 2, 1});
    yard.seesaw({120, 100, 80, 8});
    yard.prop({200, 140, 20, 20}, PropClass::enemy);
    yard.level.zones.push_back({"goal", box_polygon({0, 128}, {64, 32})});
    for (const auto& [name, body] : {std::pair{"flag", KindBody::none}, {"ball", KindBody::dynamic}}) {
        yard.level.kinds.push_back({.name = name,
                                    .body = body,
                                    .size = {16, 16},
                                    .shape = {.parts = {box_polygon({-8, -8}, {16, 16})}}});
    }
    yard.level.objects = {{.name = "ogre", .class_name = "enemy", .properties = {{"gold", 3.0}}, .prop = 0}};
    yard.settings.debris.blocks_per_side = 2;
    yard.settings.match.teams = 2;
    yard.settings.match.intermission = 0.1;
    return yard.setup();
}

/// Between them, these call every hook.
const std::vector<std::vector<Command>> commands_by_tick{
    {Join{"a", Pixel{50, 150}}, Join{"b", Pixel{70, 150}}},
    {SetInput{"a", {.move = 1, .fire = true, .carve = true, .weapon = 1}}, Shatter{{1, 1, 1, 1}}},
    {Shoot{{210, 120}, {0, 3000}}, Join{"c", Pixel{10, 500}}},
    {PlayerCommand{"b", "say", R"({"text":"hi"})"}, Signal{"bonus", R"({"points":[1,2.5]})"}},
    {Leave{"a"}},
    {Restart{}},
    {},
    {}};

/// Any script gives views that clients accept, and the same match twice.
void play_twice(const MatchSetup& setup) {
    static const ViewChecker checker(setup);
    Simulation first(setup);
    Simulation second(setup);
    CueTable sent;
    for (const std::vector<Command>& commands : commands_by_tick) {
        first.step(commands);
        second.step(commands);
        if (first.hashes() != second.hashes() || !std::ranges::equal(first.events(), second.events()))
            std::abort();
        [&]() noexcept {
            checker.check(first.view());
            apply_cue_changes(cue_changes(sent, first.view().cues), sent);
        }();
        if (sent != first.view().cues) std::abort();
    }
}

}  // namespace
}  // namespace rubble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static rubble::MatchSetup setup = rubble::small_yard();
    setup.rules = {"fuzz.lua", std::string(data, data + size), {{"lib.a", "return {n = 1}"}}};
    try {
        rubble::play_twice(setup);
    } catch (const rubble::InputError&) {
        // It does not compile.
    }
    return 0;
}
