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
    local function polygon() return {x(), y(), x(), y(), x(), y()} end
    local function piece() return (r.cast_ray(0, y(), 640, y()) or {}).piece or 1 end
    local function body() return random(3) == 1 and piece() or prop() end
    local calls = {
        function() r.carve_polygon(polygon()) end,
        function() r.fill_polygon(polygon(), random(0xFFFFFF)) end,
        function() r.set_tile(random(0, 19), random(0, 11), random(0, 1)) end,
        function() r.spawn(pick{"flag", "ball", "lift"}, x(), y()) end,
        function() r.move(prop(), x(), y()) end,
        function() r.set_velocity(prop(), speed(), speed(), within(-3600, 3600, -90, 90)) end,
        function() r.attach(prop(), pick{player, body}(), within(-1e5, 1e5, -20, 20), 0) end,
        function() r.detach(prop()) r.touching(prop()) end,
        function()
            r.join(pick{"hinge", "rope", "weld", "spring", "slider"}, body(), random(2) == 1 and body() or nil, x(), y(),
                   {length = within(0, 4e5, 0, 99), break_force = within(0, 1e9, 0, 9)})
        end,
        function() for _, joint in ipairs(r.joints()) do if random(3) == 1 then r.unjoin(joint.id) end end end,
        function()
            r.tune(player(), {width = 2 * random(30), height = 2 * random(30), walk_speed = within(0, 1200, 0, 200),
                              gravity_scale = within(-10, 10, 0, 2)})
        end,
        function() r.rope(player(), x(), y()) r.set_weapons(player(), {weapon()}) end,
        function() r.set(target(), weapon(), pick{1, "a", true}, {to = pick{"all", "team", "owner", "server"}}) end,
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
    for hook in ("start tick end join spawn fire hit death tile_broken collapse enter exit touch untouch"):gmatch("%S+") do
        r["on_" .. hook] = function() pick(calls)() end
    end
    for hook in ("fire carve hit"):gmatch("%S+") do
        r["before_" .. hook] = function() pick(calls)() return pick{true, true, false, 20} end
    end
)";

TEST(RulesCalls, InAnyOrderAndFromAnyHookTheyLeaveViewsThatClientsAccept) {
    TestLevel yard = rules_yard();
    yard.settings.debris.blocks_per_side = 2;
    yard.settings.match.intermission = yard.settings.character.respawn_delay = 0.1;
    // --gtest_shuffle --gtest_repeat=N tries other seeds.
    const std::uint64_t first =
        testing::GTEST_FLAG(shuffle) ? 20 * testing::UnitTest::GetInstance()->random_seed() : 0;
    for (yard.seed = first + 1; yard.seed <= first + 20; ++yard.seed) {
        SCOPED_TRACE(yard.seed);
        yard.settings.terrain.collapse = yard.seed % 2 == 0;
        RuledMatch match(meddling_rules, yard);
        const ViewChecker checker(match.simulation.setup());
        match.play({ann_joins, bob_joins, SetInput{"ann", {.move = 1, .fire = true, .carve = true}}});
        for (int tick = 0; tick < 300; ++tick) {
            ASSERT_THAT(match.play(), IsEmpty());
            ASSERT_NO_THROW(checker.check(match.view())) << match.simulation.tick();
        }
    }
}

}  // namespace
}  // namespace rubble
