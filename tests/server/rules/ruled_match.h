#pragma once

#include <gmock/gmock.h>

#include "common/core/polygon.h"
#include "common/world/limits.h"
#include "server/sim/simulation.h"
#include "tests/support/scenes.h"

namespace rubble {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// 640 by 400, with terrain from y = 300 down, three tiles, a solid, a seesaw, a crate, an enemy and a zone.
/// It has three kinds: a flag that only reports touches, a dynamic ball and a kinematic lift.
inline TestLevel rules_yard() {
    TestLevel yard =
        TestLevel(640, 400).terrain({0, 300, 640, 100}).tiles({1, 1, 3, 1}).solid({600, 0, 40, 40});
    yard.seesaw({300, 150, 100, 10});
    yard.prop({500, 280, 20, 20});
    yard.prop({550, 280, 20, 20}, PropClass::enemy).name = "ogre";
    yard.level.zones.push_back({"goal", box_polygon({200, 250}, {50, 50})});
    yard.level.name = "yard";
    for (const auto& [name, body] :
         {std::pair{"flag", KindBody::none}, {"ball", KindBody::dynamic}, {"lift", KindBody::kinematic}}) {
        yard.level.kinds.push_back({.name = name,
                                    .body = body,
                                    .size = {16, 16},
                                    .shape = {.parts = {box_polygon({-8, -8}, {16, 16})}}});
    }
    return yard;
}

/// A match whose script may call `show`, which prints each table among its arguments with its fields.
struct RuledMatch {
    explicit RuledMatch(const std::string& source, const TestLevel& level = rules_yard())
        : simulation(setup_of(source, level)) {}
    explicit RuledMatch(MatchSetup setup) : simulation(std::move(setup)) {}

    static MatchSetup setup_of(const std::string& source, const TestLevel& level) {
        MatchSetup setup = level.setup();
        setup.rules = {"game.lua",
                       "local function text(v) "
                       "if math.type(v) == 'float' then return ('%.0f'):format(math.floor(v + 0.5)) end "
                       "if type(v) ~= 'table' then return tostring(v) end local parts = {} "
                       "for k, field in pairs(v) do parts[#parts + 1] = k .. '=' .. text(field) end "
                       "return '{' .. table.concat(parts, ' ') .. '}' end "
                       "local function show(...) local all = table.pack(...) "
                       "for i = 1, all.n do all[i] = text(all[i]) end print(table.unpack(all)) end " +
                           source};
        return setup;
    }

    /// Applies the commands in the first of some steps, and gives their messages and script errors.
    std::vector<std::string> play(std::vector<Command> commands = {}, int ticks = 1) {
        std::vector<std::string> lines;
        for (int i = 0; i < ticks; ++i, commands.clear()) {
            simulation.step(commands);
            for (const Event& event : simulation.events()) {
                if (event.type == EventType::message || event.type == EventType::script_error)
                    lines.push_back(event.text);
            }
        }
        return lines;
    }

    /// Those of the last step.
    std::vector<Event> events(EventType type) const {
        std::vector<Event> found;
        for (const Event& event : simulation.events()) {
            if (event.type == type) found.push_back(event);
        }
        return found;
    }

    const View& view() const { return simulation.view(); }

    Simulation simulation;
};

inline const Join ann_joins{"ann", Pixel{100, 290}};
inline const Join bob_joins{"bob", Pixel{150, 290}};

inline std::string at_tick(int tick, const std::string& body) {
    return "function rubble.on_tick(tick) if tick == " + std::to_string(tick) + " then " + body + " end end";
}

/// A match after its first tick, in which Ann and Bob joined and `body` ran.
struct AfterRunning : RuledMatch {
    explicit AfterRunning(const std::string& body, const TestLevel& level = rules_yard())
        : RuledMatch(at_tick(1, body), level), lines(play({ann_joins, bob_joins})) {}

    std::vector<std::string> lines;
};

/// Each call, less its "rubble.", with the cause that its error gives.
inline void expect_errors(const std::vector<std::pair<std::string, std::string>>& cases,
                          const TestLevel& level = rules_yard()) {
    for (const auto& [call, cause] : cases) {
        EXPECT_THAT(AfterRunning("rubble." + call, level).lines,
                    ElementsAre("game.lua:1: rubble." + call.substr(0, call.find('(')) + ": " + cause));
    }
}

}  // namespace rubble
