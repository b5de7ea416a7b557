#include "tests/server/sim/collapse_scenes.h"

namespace rubble {
namespace {

TEST(GroundMaterials, ATileWithHealthCracksUnderTwoBulletsAndShattersAtTheThird) {
    TestLevel level = collapsing_level().tiles({10, 11, 1, 1});
    level.level.tile_kinds[0].material = give_material(level, {.health = 30});
    Play play(level);
    const World& world = play.sim.world();
    const TileAddress address{2, {10, 11}};
    for (const float cracked : {1 / 3.0F, 2 / 3.0F}) {
        play.run(10, {bullet_from({290, 370}, {900, 0})});
        ASSERT_NE(world.tile_at(address), nullptr);
        EXPECT_FLOAT_EQ(crack_share(level.level, *world.tile_at(address), world.tile_damage(address)),
                        cracked);
    }
    play.run(10, {bullet_from({290, 370}, {900, 0})});
    EXPECT_EQ(world.tile_at(address), nullptr);
    EXPECT_EQ(play.blocks().size(), 36U);
    EXPECT_TRUE(world.additions().empty());
}

TEST(GroundMaterials, ABlastHurtsTheTileThatItStrikesMostAndOnlyOnce) {
    TestLevel level = collapsing_level().tiles({10, 9, 1, 3});
    level.level.tile_kinds[0].material = give_material(level, {.health = 100});
    level.settings.physics.gravity = 0;
    Play play(level);
    play.run(10, {Shoot{{290, 362}, {900, 0}, weapon("bazooka")}});
    EXPECT_EQ(play.sim.world().tile_damage({2, {10, 11}}), 45);
    EXPECT_NEAR(play.sim.world().tile_damage({2, {10, 10}}), 45 * (1 - 10 / 48.0), 1);
    EXPECT_EQ(play.sim.world().tile_damage({2, {10, 9}}), 0);
}

TEST(GroundMaterials, ATileKeepsItsCracksWhenItFalls) {
    TestLevel level = collapsing_level().tiles({10, 10, 1, 2});
    level.level.tile_kinds[0].material = give_material(level, {.health = 30});
    Play play(level);
    play.run(10, {bullet_from({290, 336}, {900, 0})}).run(60, {Shatter{{10, 11, 1, 1}}});
    EXPECT_EQ(piece_in(play).tiles.at(0).damage, 10);
    play.run(10, {bullet_from({290, 370}, {900, 0})});
    EXPECT_EQ(piece_in(play).tiles.at(0).damage, 20);
}

TEST(GroundMaterials, ACarveReachesHalfAsFarIntoTerrainThatIsTwiceAsHard) {
    TestLevel level = classic_level();
    give_material(level, {.hardness = 2}, {250, 200, 300, 200});
    Play play(level);
    const Mask& terrain = play.run(1, {Carve{{250, 300}, 30}}).sim.world().terrain();
    EXPECT_FALSE(terrain.at({265, 300}));
    EXPECT_TRUE(terrain.at({266, 300}));
    EXPECT_FALSE(terrain.at({220, 300}));
    EXPECT_TRUE(terrain.at({219, 300}));
    // Half of each disc, and the column that they share goes to the hard one.
    EXPECT_EQ(110'000 - terrain.count(), (2'821 - 61) / 2 + (709 + 31) / 2);
}

TEST(GroundMaterials, NoCarveMarksBedrockAndSoftGroundGoesFurther) {
    TestLevel level = classic_level();
    give_material(level, {.hardness = 10'000}, {0, 200, 200, 200});
    give_material(level, {.hardness = 0.5F}, {200, 200, 350, 200});
    Play play(level);
    EXPECT_EQ(play.run(1, {Carve{{100, 300}, 30}}).sim.world().terrain_pixels(), 110'000);
    EXPECT_EQ(play.run(1, {Carve{{400, 300}, 15}}).sim.world().terrain_pixels(), 110'000 - 2'821);
}

TEST(GroundMaterials, ACrateSlidesDownIceAndStopsOnTheRockAfterIt) {
    const auto slide_on = [](Material material) {
        TestLevel level = collapsing_level();
        level.level.solid.fill_polygon({{0, 224}, {640, 384}, {0, 384}});
        give_material(level, std::move(material), {0, 0, 150, 448});
        level.prop({40, 215, 20, 20}).angle_deg = 14;
        return Play(level).run(180).prop().x;
    };
    EXPECT_NEAR(slide_on({}), 50, 3);
    EXPECT_THAT(slide_on({.friction = 0}), testing::AllOf(testing::Gt(160), testing::Lt(300)));
}

TEST(GroundMaterials, CratesAndPiecesBounceByTheMaterial) {
    constexpr Rect slab{400, 264, 40, 20};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    give_material(level, {.bounce = 0.5F}, {0, 384, 200, 64});
    give_material(level, {.bounce = 0.5F}, slab);
    level.prop({100, 264, 20, 20});
    level.prop({250, 264, 20, 20});
    Play play(level);
    // They land after 27 ticks, and half the speed takes them a quarter as high in 13 more.
    play.run(41, {cut_thread(slab)});
    EXPECT_NEAR(play.prop(0).y, 374 - 25, 4);
    EXPECT_NEAR(play.prop(1).y, 374, 1);
    EXPECT_NEAR(piece_centre(play).y, 374 - 25, 4);
}

TEST(GroundMaterials, DensityMovesAPiecesCentreOfMass) {
    constexpr Rect slab{200, 100, 200, 20};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    give_material(level, {.density = 3}, {300, 100, 100, 20});
    Play play(level);
    play.run(1, {cut_thread(slab)});
    EXPECT_DOUBLE_EQ(piece_in(play).mass_px, 8'000);
    EXPECT_NEAR(piece_centre(play).x, 325, 0.01);
}

}  // namespace
}  // namespace rubble
