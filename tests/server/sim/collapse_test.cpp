#include "common/core/polygon.h"
#include "common/world/blocks.h"
#include "tests/server/sim/collapse_scenes.h"

namespace rubble {
namespace {

TestLevel capped_pillar() {
    return collapsing_level().terrain({220, 200, 200, 20}).terrain({310, 220, 20, 164});
}

TestLevel arch_level() {
    return collapsing_level()
        .terrain({200, 280, 240, 20})
        .terrain({200, 300, 20, 84})
        .terrain({420, 300, 20, 84});
}

bool is_asleep(Play& play) {
    const std::uint64_t before = play.sim.hashes().subsystems[0];
    return play.run(30).sim.hashes().subsystems[0] == before;
}

TEST(Collapse, ACapAndItsStumpFallLandAndSleep) {
    Play play(capped_pillar());
    play.run(1, {Carve{{320, 300}, 30}});
    ASSERT_EQ(play.view().pieces.size(), 1U);
    EXPECT_FALSE(play.sim.world().blocked().any({0, 0, 640, 300}));
    EXPECT_GT(piece_in(play).pixels, 200 * 20 + 50 * 20);
    EXPECT_EQ(first_event(play, EventType::collapsed).amount, piece_in(play).pixels);
    const float start_y = piece_centre(play).y;
    play.run(400);
    EXPECT_GT(piece_centre(play).y, start_y + 50);
    EXPECT_LT(piece_centre(play).y, collapse_floor_y);
    EXPECT_TRUE(is_asleep(play));
}

TEST(Collapse, NothingFallsWithoutTheSetting) {
    TestLevel level = capped_pillar();
    level.settings.terrain.collapse = false;
    Play play(level);
    EXPECT_TRUE(play.run(5, {Carve{{320, 300}, 30}}).view().pieces.empty());
    EXPECT_TRUE(play.sim.world().blocked().at({320, 210}));
}

TEST(Collapse, ASlabComesToRestOnTheFloor) {
    constexpr Rect slab{220, 300, 200, 20};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    Play play(level);
    play.run(120, {cut_thread(slab)});
    EXPECT_EQ(piece_in(play).pixels, 4'000);
    EXPECT_NEAR(piece_centre(play).x, 320, 0.5);
    EXPECT_NEAR(piece_centre(play).y, collapse_floor_y - 10, 0.5);
}

TEST(Collapse, AnArchStandsOnOneFootAndFallsWithTheOther) {
    Play play(arch_level());
    EXPECT_TRUE(play.run(5, {Carve{{210, 340}, 15}}).view().pieces.empty());
    EXPECT_EQ(play.run(1, {Carve{{430, 340}, 15}}).view().pieces.size(), 1U);
}

TEST(Collapse, TwoCutsInOneTickFreeWhatNeitherWould) {
    Play play(arch_level());
    play.run(1, {Carve{{210, 340}, 15}, Carve{{430, 340}, 15}});
    EXPECT_EQ(play.view().pieces.size(), 1U);
}

TEST(Collapse, TakingAwayTheOnlyPixelsThatTouchTheFloorFreesTheRest) {
    Play play(capped_pillar());
    EXPECT_EQ(play.run(1, {Carve{{320, collapse_floor_y}, 20}}).view().pieces.size(), 1U);
}

TEST(Collapse, TheSmallerPartOfAnIslandFalls) {
    Play play(collapsing_level().terrain({100, 100, 400, 20}).terrain({170, 124, 60, 20}));
    EXPECT_TRUE(play.run(30).view().pieces.empty());
    // The carve also bites the other island, which is smaller than either part.
    play.run(1, {Carve{{200, 110}, 18}});
    ASSERT_EQ(play.view().pieces.size(), 1U);
    const Mask& standing = play.sim.world().blocked();
    EXPECT_FALSE(standing.at({150, 110}));
    EXPECT_TRUE(standing.at({400, 110}));
    EXPECT_TRUE(standing.at({200, 140}));
    play.run(1, {Carve{{300, 110}, 18}});
    EXPECT_FALSE(standing.at({250, 110}));
    EXPECT_TRUE(standing.at({400, 110}));
}

TEST(Collapse, AnIslandStillFloatsAfterABridgeToItIsBuiltAndCut) {
    Play play(collapsing_level().terrain({100, 330, 100, 20}));
    play.run(2, {Fill{{150, 367}, 20}}).run(2, {Carve{{150, 380}, 22}});
    EXPECT_TRUE(play.sim.world().blocked().at({110, 340}));
    EXPECT_TRUE(play.view().pieces.empty());
}

TEST(Collapse, AFillInMidAirFalls) {
    Play play(collapsing_level());
    EXPECT_EQ(play.run(1, {Fill{{300, 100}, 20}}).view().pieces.size(), 1U);
    EXPECT_EQ(play.sim.world().terrain_pixels(), 0);
}

TEST(Collapse, AnchorsAndTheSidesAndBottomHoldButTheTopDoesNot) {
    TestLevel level = TestLevel(640, 448)
                          .terrain({0, 100, 640, 10})
                          .terrain({300, 0, 10, 448})
                          .terrain({400, 110, 10, 200});
    level.level.anchors = {box_polygon({390, 290}, {30, 30})};
    level.settings.terrain.collapse = true;
    Play play(level);
    play.run(1, {Carve{{100, 105}, 10}, Carve{{540, 105}, 10}, Carve{{305, 300}, 10}, Carve{{405, 200}, 10}});
    const Mask& standing = play.sim.world().blocked();
    for (const Pixel held : {Pixel{50, 105}, {600, 105}, {305, 400}, {405, 250}})
        EXPECT_TRUE(standing.at(held));
    EXPECT_FALSE(standing.at({305, 0}));
    EXPECT_EQ(play.view().pieces.size(), 1U);
}

TEST(Collapse, APieceLosesWhatIsCarvedWhereItNowIsAndSplits) {
    constexpr Rect slab{220, 100, 200, 20};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    Play play(level);
    play.run(20, {cut_thread(slab)});
    const EntityId id = piece_in(play).id;
    play.run(1, {Carve{pixel_at(piece_centre(play)) + Pixel{-40, 5}, 20}});
    ASSERT_EQ(play.view().pieces.size(), 2U);
    EXPECT_EQ(piece_in(play).id, id);
    EXPECT_GT(piece_in(play).pixels, piece_in(play, 1).pixels);
    play.run(5);
    EXPECT_NEAR(piece_centre(play).y, piece_centre(play, 1).y, 1) << "both keep the speed";

    const std::int64_t before = pixels_in_pieces(play.run(120).sim.world());
    play.run(1, {Carve{{360, collapse_floor_y - 10}, 5}});
    EXPECT_EQ(pixels_in_pieces(play.sim.world()), before - 81);
    play.run(30, {Shoot{{390, 300}, {0, 600}, weapon("bazooka")}});
    EXPECT_LT(pixels_in_pieces(play.sim.world()), before - 81 - 500);
}

TEST(Collapse, AShotGivesEveryPieceTheSameMomentum) {
    for (const int side : {32, 128}) {
        TestLevel level = collapsing_level();
        const Rect slab{200, 150 - side / 2, side, side};
        hang_slab(level, slab);
        level.settings.physics.gravity = 0;
        Weapon& bullet = level.settings.weapons[weapon("bullet")];
        bullet.carve_radius = 0;
        bullet.knockback = 320;
        Play play(level);
        play.run(1).run(1, {cut_thread(slab)}).run(5, {bullet_from({190, 150}, {900, 0})});
        const Vec2 before = piece_centre(play);
        const float px_per_s = length(piece_centre(play.run(6)) - before) * 10;
        EXPECT_NEAR(px_per_s * static_cast<float>(side * side) / (32 * 32), 320, 10) << side;
    }
}

TEST(Collapse, ASmallPieceCrumblesIntoBlocksOfItsPictureAndArea) {
    constexpr Rect chip{301, 101, 16, 16};
    TestLevel level = collapsing_level();
    hang_slab(level, chip);
    Play play(level);
    play.run(1, {cut_thread(chip)});
    EXPECT_TRUE(play.view().pieces.empty());
    EXPECT_EQ(play.count(EventType::collapsed), 1);
    EXPECT_EQ(play.blocks().size(), 16U);
    for (const BurstView& burst : play.view().bursts) {
        ASSERT_TRUE(is_crumb_kind(level.level, burst.tile_kind));
        for (const BlockView& block : burst.blocks)
            EXPECT_TRUE(overlap(crumb_source(level.level, burst.tile_kind, block.part), chip));
    }
}

TEST(Collapse, PastTheLimitTheSmallestPieceCrumbles) {
    const std::array slabs{Rect{100, 300, 40, 20}, Rect{200, 300, 30, 20}, Rect{300, 300, 50, 20}};
    TestLevel level = collapsing_level();
    for (const Rect slab : slabs) hang_slab(level, slab);
    level.settings.terrain.max_pieces = 2;
    Play play(level);
    for (const Rect slab : slabs) play.run(5, {cut_thread(slab)});
    ASSERT_EQ(play.view().pieces.size(), 2U);
    EXPECT_EQ(pixels_in_pieces(play.sim.world()), 800 + 1'000);
    EXPECT_FALSE(play.blocks().empty());
}

TEST(Collapse, APieceThatFallsOutOfTheWorldIsGone) {
    constexpr Rect slab{220, 300, 200, 20};
    TestLevel level(640, 448);
    level.settings.terrain.collapse = true;
    hang_slab(level, slab);
    Play play(level);
    EXPECT_EQ(play.run(1, {cut_thread(slab)}).view().pieces.size(), 1U);
    EXPECT_TRUE(play.run(60).view().pieces.empty());
    EXPECT_TRUE(play.sim.world().pieces().empty());
}

TEST(Collapse, APieceThatIsBuriedByAFillDoesNotSinkThroughTheFloor) {
    constexpr Rect slab{300, 340, 30, 20};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    Play play(level);
    play.run(60, {cut_thread(slab)}).run(120, {Fill{{315, 380}, 30}});
    ASSERT_EQ(play.view().pieces.size(), 1U);
    EXPECT_FALSE(play.sim.world().blocked().at(pixel_at(piece_centre(play))));
}

TEST(Collapse, ANewRoundPutsEverythingBack) {
    Play play(capped_pillar());
    const std::int64_t whole = play.sim.world().terrain_pixels();
    play.run(10, {Carve{{320, 300}, 30}}).run(1, {Restart{}});
    EXPECT_TRUE(play.view().pieces.empty());
    EXPECT_EQ(play.sim.world().pieces_checksum(), 0U);
    EXPECT_EQ(play.sim.world().terrain_pixels(), whole);
    EXPECT_EQ(play.run(1, {Carve{{320, 300}, 30}}).view().pieces.size(), 1U);
}

TEST(Collapse, ACharacterRidesAPieceDownAndWalksAlongItAsOnGround) {
    constexpr Rect slab{120, 340, 400, 20};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    Play play(level);
    play.run(5, {join_at(140, 330)}).run(90, {cut_thread(slab)});
    EXPECT_EQ(play.player().health, level.settings.character.health);
    EXPECT_EQ(play.player().state.support, piece_in(play).id);
    EXPECT_NEAR(play.centre().y, collapse_floor_y - 30, 1);

    Play on_ground(collapsing_level());
    on_ground.run(5, {join_at(play.centre().x, collapse_floor_y - 10)});
    for (int tick = 0; tick < 100; ++tick) {
        play.run(1, {hold({.move = 1})});
        on_ground.run(1, {hold({.move = 1})});
        ASSERT_EQ(play.centre().x, on_ground.centre().x) << tick;
        ASSERT_TRUE(play.player().state.grounded && play.stands_free()) << tick;
    }
}

TEST(Collapse, ACharacterWalksUpAPieceThatLiesAtASlant) {
    constexpr Rect slab{200, 330, 240, 4};
    TestLevel level = collapsing_level().solid({410, 344, 100, 40});
    hang_slab(level, slab);
    Play play(level);
    play.run(180, {cut_thread(slab), join_at(170, 374)});
    ASSERT_LT(play.view().pieces.at(0).pose.degrees(), -8);
    play.run(1, {hold({.move = 1})});
    while (play.centre().x < 400 && play.sim.tick() < 400) ASSERT_TRUE(play.run(1).stands_free());
    EXPECT_GE(play.centre().x, 400);
    EXPECT_LT(play.centre().y, 344);
}

/// The hit points that "b" loses when "a" brings a slab down on them.
int harm_from_slab(Rect slab, Play* kept = nullptr) {
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    level.settings.terrain.click_radius = 2;
    level.settings.character.health = 1'000;
    Play play(level);
    play.run(2, {join_at(100, 374), join_at(320, 374, "b")});
    play.run(1, {hold({.carve = true, .target = std::get<Carve>(cut_thread(slab)).centre})})
        .run(1, {hold({})});
    for (int tick = 0; tick < 90; ++tick) EXPECT_TRUE(play.run(1).stands_free(1)) << tick;
    const int harm = 1'000 - play.player(1).health;
    if (kept != nullptr) *kept = std::move(play);
    return harm;
}

TEST(Collapse, AFallingPieceHurtsByMassAndSpeedAndWhoeverFreedItIsCredited) {
    Play play(collapsing_level());
    const int harm = harm_from_slab({270, 250, 100, 20}, &play);
    EXPECT_NEAR(harm, 36, 4);
    EXPECT_EQ(play.count(EventType::hit), 1);
    EXPECT_EQ(first_event(play, EventType::hit).by, "a");
    EXPECT_EQ(first_event(play, EventType::collapsed).player, "a");
    EXPECT_NEAR(harm_from_slab({220, 250, 200, 20}), 2 * harm, 2);
    EXPECT_GT(harm_from_slab({270, 100, 100, 20}), harm * 3 / 2);
}

TEST(Collapse, AFallingPieceCrushesAnEnemy) {
    constexpr Rect slab{220, 100, 200, 20};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    level.prop({310, 364, 20, 20}, PropClass::enemy);
    Play play(level);
    EXPECT_TRUE(play.run(90, {cut_thread(slab)}).view().props.empty());
    EXPECT_EQ(play.count(EventType::death), 1);
}

TEST(Collapse, APieceWeighsOnASeesawByItsAreaAndDensity) {
    const auto tilt_with = [](int right_width, float right_density) {
        const std::array slabs{Rect{225, 278, 30, 20}, Rect{400 - right_width / 2, 278, right_width, 20}};
        TestLevel level = collapsing_level();
        level.seesaw({170, 300, 300, 10});
        for (const Rect slab : slabs) hang_slab(level, slab);
        give_material(level, {.density = right_density}, slabs[1]);
        return Play(level).run(30, {cut_thread(slabs[0]), cut_thread(slabs[1])}).angle();
    };
    EXPECT_NEAR(tilt_with(30, 1), 0, 0.1);
    EXPECT_GT(tilt_with(60, 1), 0.5);
    EXPECT_GT(tilt_with(30, 2), 0.5);
    EXPECT_NEAR(tilt_with(60, 0.5F), 0, 0.1);
}

TEST(Collapse, AWallThatLosesItsBottomRowComesDownAndTheTilesThatLandHardShatter) {
    Play play(collapsing_level().tiles({8, 6, 4, 6}));
    play.run(1, {Shatter{{8, 11, 4, 1}}});
    EXPECT_EQ(play.sim.world().breakable_tiles(), 0);
    EXPECT_EQ(piece_in(play).tiles.size(), 20U);
    EXPECT_EQ(play.count(EventType::tile_broken), 4);
    const float start_y = piece_centre(play).y;
    EXPECT_GT(piece_centre(play.run(12)).y, start_y + 15) << "the row's debris does not hold it up";
    play.run(240);
    EXPECT_GE(play.count(EventType::tile_broken), 8);
    EXPECT_EQ(pixels_in_pieces(play.sim.world()) / 1'024 + play.count(EventType::tile_broken), 24);
}

TEST(Collapse, ATileOutlastsAShortFallButNotALongOneOrAShot) {
    const auto hung_tile = [](int row) {
        TestLevel level = collapsing_level();
        hang_slab(level, {320, 32 * row, 32, 0});
        Play play(level.tiles({10, row, 1, 1}));
        play.run(90, {cut_thread({320, 32 * row, 32, 0})});
        return play;
    };
    EXPECT_EQ(hung_tile(2).count(EventType::tile_broken), 1);
    Play play = hung_tile(10);
    ASSERT_EQ(play.view().pieces.size(), 1U);
    play.run(1, {bullet_from({290, 370}, {900, 0})});
    while (play.blocks().empty() && play.sim.tick() < 120) play.run(1);
    EXPECT_TRUE(play.view().pieces.empty());
    EXPECT_EQ(first_event(play, EventType::tile_broken).at, (Pixel{10, 10}));
    ASSERT_FALSE(play.blocks().empty());
    for (const Vec2 block : play.blocks()) EXPECT_GT(block.y, 352) << "where the tile lay, not where it hung";
}

}  // namespace
}  // namespace rubble
