#include "common/protocol/view_checker.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

/// Every hook makes valid calls, which are now and then at the ends of their ranges.
constexpr const char* meddling_rules = R"(
    local r, random = rubble, math.random
    local function pick(list) return list[random(#list)] end
    local function within(low, high, usual_low, usual_high)
        return random(12) == 1 and pick{low, high} or usual_low + random() * (usual_high - usual_low)
    end
    local function x() return within(-1e5, 1e5, 0, 640) end
    local function y() return within(-1e5, 1e5, 100, 400) end
    local function speed() return within(-1e5, 1e5, -900, 900) end
    local function side() return within(2, 1024, 2, 60) end
    local function player() return pick{"ann", "bob", "nobody"} end
    local function prop() local props = r.props() return #props > 0 and pick(props).id or 1 end
    local function target() return pick{player, prop}() end
    local function weapon() return pick{"bullet", "bazooka", "cluster", "drill", "builder"} end
    local calls = {
        function() r.carve(x(), y(), within(0, 300, 0, 40)) end,
        function() r.fill(x(), y(), within(0, 300, 0, 40)) end,
        function() r.shatter(random(0, 4), 1) end,
        function() r.explode(weapon(), x(), y(), player()) end,
        function() r.shoot(weapon(), x(), y(), speed(), speed(), player()) end,
        function() r.cast_ray(x(), y(), x(), y()) end,
        function() r.spawn(pick{"crate", "enemy"}, x(), y(), side(), side()) end,
        function() r.remove(prop()) end,
        function() r.move(player(), x(), y()) end,
        function() r.push(target(), speed(), speed()) end,
        function() r.hurt(target(), within(0, 1e6, 0, 60), player()) end,
        function() r.freeze(player(), random(2) == 1) r.set_wind(within(-1e4, 1e4, -99, 99)) end,
        function() if random(20) == 1 then r.end_round() end end,
    }
    for hook in ("start tick end join spawn fire hit death tile_broken enter exit"):gmatch("%S+") do
        r["on_" .. hook] = function() pick(calls)() end
    end
)";

TEST(RulesCalls, InAnyOrderAndFromAnyHookTheyLeaveViewsThatClientsAccept) {
    TestLevel yard = rules_yard();
    yard.settings.debris.blocks_per_side = 2;
    yard.settings.match.intermission = yard.settings.character.respawn_delay = 0.1;
    for (yard.seed = 1; yard.seed <= 20; ++yard.seed) {
        SCOPED_TRACE(yard.seed);
        RuledMatch match(meddling_rules, yard);
        const ViewChecker checker(match.simulation.setup());
        match.play({ann_joins, bob_joins, SetInput{"ann", {.move = 1, .fire = true}}});
        for (int tick = 0; tick < 300; ++tick) {
            ASSERT_THAT(match.play(), IsEmpty());
            ASSERT_NO_THROW(checker.check(match.view())) << match.simulation.tick();
        }
    }
}

}  // namespace
}  // namespace rubble
