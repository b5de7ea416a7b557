#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

TestLevel floored_level() {
    TestLevel level = TestLevel(640, 448).solid({0, 384, 640, 64});
    level.settings.terrain.collapse = true;
    return level;
}

const Carve cutting_the_thread{{250, 337}, 2};

/// A slab of rock and gold that hangs by a thread just over the floor, and a bank of rock and plain terrain.
TestLevel quarry() {
    TestLevel test = floored_level().terrain({400, 284, 200, 100});
    test.solid({242, 327, 16, 8}).terrain({250, 335, 1, 5}).terrain({200, 340, 100, 40});
    test.level.materials = {{.name = "rock", .hardness = 2}, {.name = "gold"}};
    std::vector<Mask>& planes = test.level.ground_materials.planes;
    planes.resize(2, Mask(test.level.terrain.area()));
    planes[0].fill({200, 0, 50, 448}, true);
    planes[0].fill({400, 0, 60, 448}, true);
    planes[1].fill({250, 0, 50, 448}, true);
    return test;
}

const std::string showing_destruction = R"(
    function rubble.on_explosion(explosion) show("explosion", explosion) end
    function rubble.on_carve(carve) show("carve", carve) end
    function rubble.on_collapse(collapse) show("collapse", collapse) end
    function rubble.on_tile_broken(...) show("tile", ...) end )";

TEST(RulesDestruction, APolygonsPixelsAreCountedByMaterialAndOneThatTakesNothingIsNotHeard) {
    RuledMatch match(showing_destruction +
                         "for _ = 1, 2 do rubble.carve_polygon{450, 274, 480, 274, 480, 294, 450, 294} end",
                     quarry());
    EXPECT_THAT(match.play(), ElementsAre("carve {pixels={=200 rock=100} x=465 y=284}"));
}

TEST(RulesDestruction, ACarveByTheRulesCanBeCreditedToAPlayer) {
    RuledMatch match(R"(function rubble.on_carve(carve) print(carve.by) end
        function rubble.on_join(player)
            rubble.carve(300, 350, 5, player)
            rubble.carve_polygon({400, 350, 420, 350, 410, 370}, rubble.player(player).character)
        end)");
    EXPECT_THAT(match.play({ann_joins}), ElementsAre("ann", "ann"));
}

TEST(RulesDestruction, CarvesOfEveryCauseAddUpToWhatTheGroundAndThePiecesLost) {
    TestLevel level = quarry();
    level.settings.terrain.crumble_size = 0;
    level.settings.terrain.speck_size = 64;
    RuledMatch match(R"(
        local total, causes = 0, {}
        function rubble.on_carve(carve)
            for material, pixels in pairs(carve.pixels) do total, causes[material] = total + pixels, true end
            causes[carve.by or "nobody"] = true
        end
        function rubble.on_tick(tick)
            if tick < 10 or tick > 60 then return end
            rubble.carve(math.random(200, 600), math.random(290, 380), math.random(4, 20))
            if tick == 20 then rubble.explode("bazooka", 260, 350, "bob") end
        end
        function rubble.on_signal() show(total, causes) end)",
                     level);
    const World& world = match.simulation.world();
    const std::int64_t before = world.terrain_pixels();
    match.play({cutting_the_thread, Join{"ann", Pixel{500, 270}},
                SetInput{"ann", {.carve = true, .target = {560, 300}}}},
               62);
    std::int64_t lost = before - world.terrain_pixels();
    for (const auto& piece : world.pieces()) lost -= piece->pixels;
    EXPECT_THAT(
        match.play({Signal{"sum"}}),
        ElementsAre(std::to_string(lost) + " {=true ann=true bob=true gold=true nobody=true rock=true}"));
}

TEST(RulesDestruction, AnExplosionIsHeardBeforeItsCraterAndWhatItBringsDownHasItsCredit) {
    TestLevel level = quarry();
    // The blast cuts the thread from above the solid that it hangs on.
    level.settings.match.shelter = false;
    RuledMatch match(showing_destruction + R"(
        function rubble.on_tick(tick) if tick == 2 then rubble.explode("drill", 250, 325, "ann") end end)",
                     level);
    match.play();
    RuledMatch reloaded(match.simulation.setup());
    EXPECT_THAT(match.play(), ElementsAre("explosion {by=ann weapon=drill x=250 y=325}",
                                          "carve {by=ann pixels={gold=5} x=250 y=325}"));
    reloaded.simulation =
        Simulation(match.simulation.setup(), match.simulation.checkpoint().encode(), Restore::exact);
    for (RuledMatch* each : {&match, &reloaded})
        EXPECT_THAT(each->play(), ElementsAre("collapse {by=ann piece=1 pixels=4000 x=250 y=360}"));
}

TEST(RulesDestruction, ABrokenTileIsToldWhereItLayAndInWhichPiece) {
    TestLevel level = floored_level().tiles({2, 10, 3, 1}).tiles({10, 11, 1, 1});
    level.solid({104, 304, 16, 8}).terrain({112, 312, 1, 8});
    level.level.tile_kinds[0].gid = 7;
    RuledMatch match(R"(
        function rubble.on_tile_broken(...) show(...) end
        function rubble.on_signal(_, at) rubble.explode("bazooka", at.x, 368, "ann") end)",
                     level);
    match.play();
    match.play({Carve{{112, 316}, 2}}, 90);
    EXPECT_THAT(match.play({Signal{"standing", R"({"x":336})"}}),
                ElementsAre("10 11 tiles {by=ann tile=7 x=336 y=368}"));
    EXPECT_THAT(match.play({Signal{"fallen", R"({"x":60})"}}),
                ElementsAre(testing::MatchesRegex("2 10 tiles .by=ann piece=1 tile=7 x=80 y=36[78].")));
}

TEST(RulesDestruction, TilesThatBreakOnLandingAreCreditedToWhoeverCutThemLoose) {
    TestLevel level = floored_level().tiles({2, 2, 3, 1}).solid({104, 24, 16, 8}).terrain({112, 32, 1, 32});
    RuledMatch match(R"(
        function rubble.on_tile_broken(_, _, _, broken) print(broken.by, broken.piece) end
        function rubble.on_tick(tick) if tick == 2 then rubble.explode("drill", 112, 47, "ann") end end)",
                     level);
    EXPECT_THAT(match.play({}, 90), ElementsAre("ann 1", "ann 1", "ann 1"));
}

TEST(RulesDestruction, ReadersGiveThePiecesAndTheMaterialsWhereTheyAreNow) {
    RuledMatch match(R"(
        function rubble.on_signal()
            show(rubble.pieces())
            for _, x in ipairs{210, 290, 350, 410, 500} do show({rubble.material_at(x, 382)}) end
        end)",
                     quarry());
    match.play();
    match.play({cutting_the_thread}, 90);
    EXPECT_THAT(match.play({Signal{"look"}}),
                ElementsAre(testing::MatchesRegex(".1=.angle=0 id=1 pixels=4000 vx=0 vy=0 x=250 y=36[34].."),
                            "{1=rock}", "{1=gold}", "{}", "{1=rock}", "{1=}"));
}

}  // namespace
}  // namespace rubble
