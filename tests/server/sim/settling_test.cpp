#include <gtest/gtest.h>

#include "common/protocol/edit_codec.h"
#include "common/protocol/server_messages.h"
#include "common/protocol/update.h"
#include "common/world/disc.h"
#include "common/world/imprint.h"
#include "tests/server/sim/collapse_scenes.h"

namespace rubble {
namespace {

constexpr Rect hung_slab{200, 300, 120, 24};

TestLevel settling_level() {
    TestLevel level = collapsing_level();
    level.settings.terrain.settle = 1;
    hang_slab(level, hung_slab);
    return level;
}

/// With a slope under the slab, so that it comes to lie askew.
TestLevel slab_over_a_step() {
    return settling_level().solid({190, collapse_floor_y - 20, 30, 20});
}

Play& run_until_settled(Play& play, int most_ticks = 400) {
    const int before = play.count(EventType::settled);
    while (most_ticks-- > 0 && play.count(EventType::settled) == before) play.run(1);
    return play;
}

Play& run_until_no_blocks(Play& play, int most_ticks = 1'800) {
    for (int quiet = 0; most_ticks-- > 0 && quiet < 30; play.run(1))
        quiet = play.view().bursts.empty() ? quiet + 1 : 0;
    return play;
}

std::int64_t pixels_of_material(const World& world, MaterialId material, Rect area) {
    std::int64_t pixels = 0;
    world.terrain().cropped(area).for_each_run([&](Rect run) {
        for (int x = run.x; x < run.right(); ++x) pixels += world.material_at({x, run.y}) == material ? 1 : 0;
    });
    return pixels;
}

/// The sizes of the regions of ground, or of air, smallest first.
std::vector<std::int64_t> region_sizes(const Mask& blocked, bool of_air) {
    Mask pixels(blocked.area());
    pixels.fill(pixels.area(), true);
    of_air ? pixels.erase(blocked) : pixels.keep(blocked);
    Regions regions(pixels);
    std::vector<std::int64_t> sizes;
    for (const Region& region : regions.regions_of(regions.patches_in(pixels.area())))
        sizes.push_back(region.pixels);
    std::ranges::sort(sizes);
    return sizes;
}

int ground_top(const Play& play, int x) {
    int y = 0;
    while (y < collapse_floor_y && !play.sim.world().blocked().at({x, y})) ++y;
    return y;
}

TEST(SettlingPieces, APieceThatHasSleptLongEnoughIsTerrainAgainWithItsMaterials) {
    TestLevel level = settling_level();
    const MaterialId ore = give_material(level, {.name = "ore"}, {200, 300, 30, 24});
    give_material(level, {.name = "clay"}, {0, 340, 640, 44});
    Play play(level);
    play.run(1).run(80, {cut_thread(hung_slab)});
    ASSERT_EQ(play.view().pieces.size(), 1U);
    const std::int64_t pixels = piece_in(play).pixels;
    const std::int64_t before = play.sim.world().terrain_pixels();
    run_until_settled(play);
    const World& world = play.sim.world();
    EXPECT_GT(play.sim.tick(), 105U);
    EXPECT_TRUE(play.view().pieces.empty() && world.pieces().empty() && play.view().bursts.empty());
    EXPECT_EQ(world.terrain_pixels() - before, pixels);
    EXPECT_EQ(first_event(play, EventType::settled).amount, pixels);
    EXPECT_EQ(pixels_of_material(world, ore, {200, 360, 30, 24}), 30 * 24);
    EXPECT_EQ(pixels_of_material(world, 0, {230, 360, 90, 24}), 90 * 24);
    EXPECT_LT(encode_edits(play.sim.edits()).size(), 30U);
}

TEST(SettlingPieces, OneThatACarveHasJustMissedStillSettles) {
    for (int gap = 0; gap < 8; ++gap) {
        Play play(settling_level());
        play.run(1).run(70, {cut_thread(hung_slab)});
        play.run(1, {Carve{{hung_slab.x - 8 - gap, collapse_floor_y - hung_slab.height - 8 - gap}, 12}});
        EXPECT_TRUE(run_until_settled(play).view().pieces.empty()) << gap;
    }
}

TEST(SettlingPieces, NeverSettleUnlessTheSettingSaysSo) {
    TestLevel level = settling_level();
    level.settings.terrain.settle = 0;
    EXPECT_EQ(Play(level).run(1).run(300, {cut_thread(hung_slab)}).view().pieces.size(), 1U);
}

TEST(SettlingPieces, OneThatLiesAskewSettlesAsItLayAndFallsAgainWhenItIsUndermined) {
    TestLevel level = settling_level().terrain({0, 350, 640, 34}).terrain({190, 334, 30, 16});
    Play play(level);
    play.run(1).run(70, {cut_thread(hung_slab)});
    Obstacle lay;
    Mask ground;
    while (!play.view().pieces.empty() && play.sim.tick() < 500) {
        lay = obstacles_in(play.view(), play.sim.world()).at(0);
        ground = play.sim.world().terrain();
        play.run(1);
    }
    ASSERT_TRUE(play.view().pieces.empty());
    EXPECT_GT(std::abs(lay.pose.degrees()), 5);
    Mask added = play.sim.world().terrain();
    added.erase(ground);
    EXPECT_NEAR(added.count(), lay.piece->pixels, 0.02 * lay.piece->pixels);
    std::int64_t as_it_lay = 0;
    added.for_each_run([&](Rect run) {
        for (int x = run.x; x < run.right(); ++x) as_it_lay += lay.overlaps({x, run.y, 1, 1}) ? 1 : 0;
    });
    EXPECT_GT(as_it_lay, 0.97 * lay.piece->pixels);

    play.run(2, {Carve{{210, 335}, 24}, Carve{{316, 350}, 24}});
    ASSERT_FALSE(play.view().pieces.empty());
    EXPECT_GT(pixels_in_pieces(play.sim.world()), 1'500);
    EXPECT_TRUE(run_until_settled(play).view().pieces.empty());
}

TEST(SettlingPieces, AHeapOfRocksAllSettlesAndEachKeepsItsArea) {
    TestLevel level =
        collapsing_level().solid({200, 250, 10, 134}).solid({330, 250, 10, 134}).solid({0, 0, 640, 4});
    level.settings.terrain.settle = 0.5;
    std::vector<Command> cuts;
    for (int i = 0; i < 9; ++i) {
        const Pixel at{230 + 39 * (i % 3) + 3 * (i / 3), 200 + 50 * (i / 3)};
        level.terrain({at.x - 3 * (i / 3), 4, 1, at.y - 4});
        fill_disc(level.level.terrain, at, 15);
        carve_disc(level.level.terrain, at + Pixel{14, i - 4}, 7, 0);
        cuts.emplace_back(Carve{at - Pixel{3 * (i / 3), 25}, 10});
    }
    Play play(level);
    play.run(1).run(2, cuts);
    ASSERT_EQ(play.view().pieces.size(), 9U);
    const std::int64_t pixels = pixels_in_pieces(play.sim.world());
    const std::int64_t before = play.sim.world().terrain_pixels();
    EXPECT_TRUE(play.run(600).view().pieces.empty());
    EXPECT_EQ(play.count(EventType::settled), 9);
    EXPECT_NEAR(play.sim.world().terrain_pixels() - before, pixels, 0.02 * pixels);
}

TEST(SettlingPieces, WhoeverAndWhateverStandsOnOneStaysWhereTheyWere) {
    TestLevel level = slab_over_a_step();
    level.settings.terrain.settle = 3;
    level.prop({240, 286, 14, 14});
    Play play(level);
    play.run(1).run(90, {cut_thread(hung_slab)}).run(60, {join_at(290, 320)});
    ASSERT_NE(play.player().state.support, 0U);
    const Pixel stood = play.centre();
    const Vec2 crate = play.prop();
    run_until_settled(play).run(30);
    ASSERT_TRUE(play.view().pieces.empty());
    EXPECT_LE(length(to_vec(play.centre() - stood)), 1);
    EXPECT_TRUE(play.stands_free() && play.player().state.grounded);
    EXPECT_LT(length(play.prop() - crate), 1.5);
}

TEST(SettlingPieces, OneThatLiesOnACrateASeesawOrAPlatformStaysAPiece) {
    TestLevel on_a_crate = settling_level();
    on_a_crate.prop({200, collapse_floor_y - 20, 30, 20});
    TestLevel on_a_seesaw = settling_level();
    on_a_seesaw.seesaw({160, 350, 200, 10});
    TestLevel on_a_platform = settling_level();
    on_a_platform.level.platforms = Mask(on_a_platform.level.terrain.area());
    on_a_platform.level.platforms.fill({150, 350, 220, 4}, true);
    for (const TestLevel& level : {on_a_crate, on_a_seesaw, on_a_platform}) {
        Play play(level);
        play.run(1).run(400, {cut_thread(hung_slab)});
        EXPECT_EQ(play.view().pieces.size(), 1U);
        EXPECT_EQ(play.count(EventType::settled), 0);
    }
}

TEST(SettlingPieces, OneThatHoldsAJointStaysAPieceUntilThatGoes) {
    MatchSetup setup = settling_level().setup();
    setup.rules = Script{.name = "rules.lua", .source = R"(
        function rubble.on_collapse(c)
            local rope = rubble.join("rope", c.piece, nil, c.x, 200, {length = 300})
            rubble.after(4, function() rubble.unjoin(rope) end)
        end)"};
    Play play(settling_level());
    play.sim = Simulation(setup);
    play.run(1).run(230, {cut_thread(hung_slab)});
    ASSERT_EQ(play.view().joints.size(), 1U) << first_event(play, EventType::script_error).text;
    EXPECT_EQ(play.view().pieces.size(), 1U);
    EXPECT_TRUE(play.run(120).view().pieces.empty());
}

TEST(SettlingPieces, TilesBecomeTerrainOfTheirMaterial) {
    TestLevel level = collapsing_level().tiles({6, 9, 2, 1}).terrain({220, 320, 4, 64});
    level.settings.terrain.settle = 0.5;
    const MaterialId brick = give_material(level, {.name = "brick", .health = 500});
    level.level.tile_kinds[0].material = brick;
    Play play(level);
    run_until_settled(play.run(1).run(1, {Carve{{222, 353}, 33}}));
    EXPECT_EQ(play.sim.world().breakable_tiles(), 0);
    EXPECT_NEAR(pixels_of_material(play.sim.world(), brick, {100, 300, 300, 84}), 2 * 32 * 32, 40);
}

/// Two rows of tiles, which drop straight into a heap.
TestLevel tiles_over_the_floor() {
    TestLevel level = collapsing_level().tiles({9, 8, 3, 2});
    level.settings.debris.settle = true;
    level.settings.debris.impulse = 60;
    level.settings.debris.lifetime = 1;
    return level;
}
const Command drop_tiles = Shatter{{9, 8, 3, 2}};

TEST(SettlingDebris, AHeapBecomesGroundWithNoSpecksOrSealedGapsThatOneCanWalkOverAndDig) {
    Play play(tiles_over_the_floor());
    play.run(1).run(80, {drop_tiles});
    EXPECT_EQ(play.blocks().size(), 6U * 36);
    EXPECT_TRUE(run_until_no_blocks(play, 400).view().bursts.empty());
    const World& world = play.sim.world();
    EXPECT_GT(world.terrain_pixels(), 6 * 32 * 32 * 0.9);
    EXPECT_LT(world.terrain_pixels(), 6 * 32 * 32 * 1.25);
    EXPECT_EQ(region_sizes(world.blocked(), false).size(), 1U);
    EXPECT_EQ(region_sizes(world.blocked(), true).size(), 1U);
    EXPECT_EQ(play.count(EventType::collapsed), 0);

    int highest = collapse_floor_y;
    play.run(10, {join_at(60, 360)}).run(1, {hold({.move = 1})});
    for (int tick = 0; tick < 400 && play.centre().x < 600; ++tick)
        highest = std::min(highest, play.run(1).centre().y);
    EXPECT_GE(play.centre().x, 600);
    EXPECT_LT(highest, collapse_floor_y - 30);

    const std::int64_t before = world.terrain_pixels();
    EXPECT_LT(play.run(1, {Carve{{336, 375}, 8}}).sim.world().terrain_pixels(), before - 150);
}

TEST(SettlingDebris, AHeapThatIsStillStirringAsItBeginsToSettleKeepsNoBlockAndNoGap) {
    TestLevel level =
        collapsing_level().solid({160, 0, 32, 384}).solid({416, 0, 32, 384}).tiles({6, 4, 7, 4});
    level.settings.debris.settle = true;
    level.settings.debris.impulse = 300;
    level.settings.debris.lifetime = 0.5;
    Play play(level);
    EXPECT_TRUE(run_until_no_blocks(play.run(1).run(1, {Shatter{{6, 4, 7, 4}}}), 600).view().bursts.empty());
    EXPECT_GT(region_sizes(play.sim.world().blocked(), true).front(), 64);
}

TEST(SettlingDebris, FadesUnlessTheSettingOrTheTileSaysSo) {
    TestLevel level = tiles_over_the_floor();
    level.settings.debris.settle = false;
    EXPECT_EQ(Play(level).run(240, {drop_tiles}).sim.world().terrain_pixels(), 0);
    level.level.tile_kinds[0].overrides = {{"debris.settle", 1}};
    EXPECT_GT(Play(level).run(240, {drop_tiles}).sim.world().terrain_pixels(), 0);
}

TEST(SettlingDebris, BuriesNobodyAndFillsTheirPlaceOnceTheyHaveGone) {
    Play play(tiles_over_the_floor());
    play.run(20, {join_at(336, 370)});
    const Pixel stood = play.centre();
    play.run(330, {drop_tiles});
    EXPECT_GT(play.sim.world().terrain_pixels(), 3'000);
    EXPECT_EQ(play.centre(), stood);
    EXPECT_EQ(ground_top(play, stood.x), collapse_floor_y);
    EXPECT_TRUE(run_until_no_blocks(play.run(1, {Leave{"a"}}), 300).view().bursts.empty());
    EXPECT_LT(ground_top(play, stood.x), collapse_floor_y - 15);
}

TEST(SettlingDebris, WhatLiesOnACrateStaysDebris) {
    TestLevel level = tiles_over_the_floor();
    level.prop({140, collapse_floor_y - 20, 400, 20});
    Play play(level);
    play.run(300, {drop_tiles});
    EXPECT_EQ(play.blocks().size(), 6U * 36);
}

constexpr Rect sand_bank{240, 320, 160, 64};

TestLevel sandy_level(Rect sand, bool collapse = true) {
    TestLevel level = collapsing_level().terrain(sand);
    level.settings.terrain.collapse = collapse;
    give_material(level, {.name = "sand", .is_loose = true}, sand);
    return level;
}

TEST(LooseGround, StandsAsItWasDrawnUntilItIsCutAndThenRunsToASlopeAndKeepsItsArea) {
    for (const bool collapse : {true, false}) {
        Play play(sandy_level(sand_bank, collapse));
        EXPECT_EQ(play.run(30).view().edit_count, 0U);
        play.run(1, {Carve{{400, 370}, 20}});
        const std::int64_t pixels = play.sim.world().terrain_pixels();
        EXPECT_GT(play.run(20).blocks().size(), 20U);
        EXPECT_TRUE(run_until_no_blocks(play).view().bursts.empty());
        EXPECT_NEAR(pixels_of_material(play.sim.world(), 1, {0, 0, 640, 448}), pixels, 0.01 * pixels);
        for (int x = 330; x < 480; ++x) EXPECT_LE(ground_top(play, x + 8) - ground_top(play, x), 14) << x;
        EXPECT_EQ(ground_top(play, sand_bank.x), sand_bank.y);
        const std::uint32_t edits = play.view().edit_count;
        EXPECT_EQ(play.run(90).view().edit_count, edits);
    }
}

TEST(LooseGround, RunsOutThroughAHoleInTheRockUnderIt) {
    constexpr Rect pocket{290, 260, 60, 40};
    TestLevel level = sandy_level(pocket)
                          .terrain({0, 300, 640, 16})
                          .terrain({270, 250, 20, 50})
                          .terrain({350, 250, 20, 50});
    Play play(level);
    play.run(1).run(1, {Carve{{320, 314}, 15}});
    const std::int64_t sand = pixels_of_material(play.sim.world(), 1, pocket);
    EXPECT_TRUE(run_until_no_blocks(play).view().bursts.empty());
    EXPECT_GT(pixels_of_material(play.sim.world(), 1, {0, 320, 640, 64}), sand / 2);
    EXPECT_NEAR(pixels_of_material(play.sim.world(), 1, {0, 0, 640, 448}), sand, 0.02 * sand);
}

TEST(LooseGround, LeavesAPieceAsThatFallsAndTheRockStaysWhole) {
    TestLevel level = settling_level();
    const MaterialId sand = give_material(level, {.name = "sand", .is_loose = true}, {200, 300, 50, 24});
    Play play(level);
    play.run(1).run(3, {cut_thread(hung_slab)});
    EXPECT_EQ(pixels_in_pieces(play.sim.world()), 70 * 24);
    EXPECT_TRUE(run_until_no_blocks(play).view().bursts.empty());
    EXPECT_NEAR(pixels_of_material(play.sim.world(), sand, {0, 300, 640, 84}), 50 * 24, 24);
}

TEST(LooseGround, StaysInALargeRockUntilThatSettlesAndThenRunsOnlyWhereItIsOpen) {
    constexpr Rect rock{200, 260, 160, 100};
    TestLevel level = collapsing_level();
    level.settings.terrain.settle = 0.5;
    hang_slab(level, rock);
    const MaterialId sand = give_material(level, {.name = "sand", .is_loose = true}, {220, 280, 40, 40});
    level.level.ground_materials.planes[0].fill({330, 260, 30, 30}, true);
    Play play(level);
    EXPECT_TRUE(play.run(1).run(40, {cut_thread(rock)}).view().bursts.empty());
    EXPECT_FALSE(run_until_settled(play).run(10).view().bursts.empty());
    const World& world = run_until_no_blocks(play).sim.world();
    EXPECT_EQ(pixels_of_material(world, sand, {220, 304, 40, 40}), 40 * 40);
    EXPECT_GT(pixels_of_material(world, sand, {360, 340, 100, 44}), 200);
}

TEST(LooseGround, TricklesIntoASlitThatNoGrainFits) {
    TestLevel level = sandy_level({290, 300, 24, 24}).solid({200, 354, 101, 30}).solid({302, 354, 100, 30});
    Play play(level);
    play.run(1).run(1, {Carve{{290, 300}, 2}});
    EXPECT_EQ(pixels_of_material(run_until_no_blocks(play).sim.world(), 1, {301, 354, 1, 30}), 30);
}

TEST(LooseGround, DoesNotMultiplyInACaveWhoseMouthItSeals) {
    TestLevel level = sandy_level({296, 330, 24, 24}).solid({320, 320, 14, 58}).solid({330, 378, 4, 6});
    level.solid({320, 378, 1, 5}).solid({290, 320, 4, 64});
    Play play(level);
    play.run(1).run(20, {Carve{{296, 352}, 2}});
    const World& world = run_until_no_blocks(play).sim.world();
    ASSERT_TRUE(world.blocked().at({319, 383}));
    EXPECT_LE(pixels_of_material(world, 1, {0, 0, 640, 448}), 24 * 24);
}

TEST(LooseGround, WhatASolidOrATileCoversDoesNotComeOutOfIt) {
    for (const bool is_tile : {false, true}) {
        TestLevel level = sandy_level({276, 320, 44, 32}, false);
        Play play(is_tile ? level.tiles({9, 10, 1, 1}) : level.solid({288, 320, 32, 32}));
        play.run(1).run(20, {Carve{{276, 350}, 1}}).run(20, {Carve{{320, 340}, 1}});
        const World& world = run_until_no_blocks(play).sim.world();
        EXPECT_NEAR(pixels_of_material(world, 1, {0, 352, 640, 32}), 12 * 32, 4) << is_tile;
    }
}

TEST(LooseGround, StaysBehindAWallOfOnePixel) {
    TestLevel level = sandy_level({301, 360, 2, 24}).solid({300, 350, 1, 34}).solid({303, 350, 1, 34});
    Play play(level);
    play.run(1).run(1, {Carve{{302, 358}, 3}});
    const std::uint32_t edits = play.view().edit_count;
    EXPECT_EQ(play.run(120).view().edit_count, edits);
}

TEST(LooseGround, SinksInWaterAndComesToRestWhereItCannotFall) {
    for (const Zone& medium : {Zone{.drag = 6, .buoyancy = 2}, Zone{.gravity_scale = 0, .drag = 50}}) {
        TestLevel level = sandy_level({300, 360, 24, 24});
        level.level.zones.emplace_back(medium).outline = {{200, 300}, {440, 300}, {440, 400}, {200, 400}};
        Play play(level);
        play.run(1).run(1, {Carve{{300, 380}, 5}});
        const std::int64_t pixels = play.sim.world().terrain_pixels();
        const std::uint32_t edits = play.run(420).view().edit_count;
        EXPECT_EQ(play.run(90).view().edit_count, edits);
        EXPECT_TRUE(medium.buoyancy == 0 || play.sim.world().terrain_pixels() >= pixels);
    }
}

TEST(LooseGround, IsPoorAgainWhereItsHoleIsFilled) {
    Play play(sandy_level({300, 300, 40, 40}).terrain({310, 340, 4, 44}));
    run_until_no_blocks(play.run(1).run(5, {Carve{{312, 362}, 23}}));
    ASSERT_EQ(play.sim.world().material_at({320, 380}), 1);
    World world = play.sim.world();
    world.apply({EditKind::carve, {320, 380}, 6});
    world.apply({EditKind::fill, {320, 380}, 6});
    EXPECT_EQ(world.material_at({320, 380}), 0);
}

/// A slab, tiles and sand all come down.
std::pair<TestLevel, std::vector<Command>> all_that_settles() {
    TestLevel level = slab_over_a_step().tiles({14, 9, 1, 1}).terrain({520, 340, 60, 44});
    level.settings.terrain.settle = 0.3;
    level.settings.debris = tiles_over_the_floor().settings.debris;
    give_material(level, {.name = "sand", .is_loose = true}, {520, 340, 60, 44});
    return {level, {cut_thread(hung_slab), Shatter{{14, 9, 1, 1}}, Carve{{520, 375}, 12}}};
}

TEST(SettledGround, IsTheSameByItsEditsForALateJoinerAndInAMatchThatIsSavedAndLoadedAsItSettles) {
    const auto [level, commands] = all_that_settles();
    Simulation unbroken(level.setup());
    Simulation reloaded(level.setup());
    World follower = unbroken.world();
    for (int tick = 0; tick < 240; ++tick) {
        const std::span given = std::span(commands).first(tick == 1 ? commands.size() : 0);
        unbroken.step(given);
        reloaded.step(given);
        if (tick % 7 == 0)
            reloaded = Simulation(level.setup(), reloaded.checkpoint().encode(), Restore::exact);
        for (const Edit& edit : decode_edits(encode_edits(unbroken.edits()))) follower.apply(edit);
        ASSERT_EQ(reloaded.hashes(), unbroken.hashes()) << tick;
    }
    World joiner(unbroken.setup().level, 0);
    apply_ground(whole_ground(unbroken.world()), joiner);
    ASSERT_GT(unbroken.world().paint().deposits.squares().size(), 5U);
    for (const World* copy : {&follower, &joiner}) {
        EXPECT_EQ(copy->blocked(), unbroken.world().blocked());
        EXPECT_EQ(copy->paint(), unbroken.world().paint());
        EXPECT_EQ(world_checksum(*copy), world_checksum(unbroken.world()));
    }
}

TEST(SettledGround, SandThatWasInTheAirWhenTheWorldWasSavedStillLandsAsSand) {
    const TestLevel level = sandy_level({300, 200, 40, 40}).terrain({310, 240, 4, 144});
    Play play(level);
    play.run(1).run(10, {Carve{{312, 312}, 73}});
    ASSERT_GT(play.blocks().size(), 80U);
    play.sim = Simulation(level.setup(), play.sim.checkpoint().encode(), Restore::world);
    EXPECT_NEAR(pixels_of_material(run_until_no_blocks(play).sim.world(), 1, {0, 300, 640, 84}), 1'600, 80);
}

TEST(SettledGround, KeepsNothingOfHowOftenItHasFallen) {
    TestLevel level = TestLevel(256, 256).terrain({100, 100, 60, 40});
    World world(level.setup().level, 0);
    const auto turn = [&](double degrees) {
        world.apply({.kind = EditKind::lift, .at = {130, 120}, .numbers = {1}});
        world.apply(settle_piece_edit(1, Placement::of({130, 120}, {130, 120}, degrees)));
        return whole_ground(world).state.size();
    };
    for (int i = 0; i < 20; ++i) turn(90);
    const std::size_t early = turn(90);
    for (int i = 0; i < 199; ++i) turn(90);
    EXPECT_EQ(turn(90), early);
    EXPECT_EQ(world.terrain_pixels(), 60 * 40);
}

TEST(SettledGround, LeavesNothingBehindOnceItHasBeenDugAway) {
    Play play(settling_level());
    run_until_settled(play.run(1).run(1, {cut_thread(hung_slab)}));
    ASSERT_FALSE(play.run(30).sim.world().paint().empty());
    EXPECT_TRUE(play.run(31, {Carve{{260, 372}, 80}}).sim.world().paint().empty());
}

TEST(NewRound, HasTheGroundAndTheIslandsOfAFreshMatchWhateverTheLastOneDid) {
    TestLevel level =
        collapsing_level().terrain({100, 100, 200, 20}).terrain({400, 200, 20, 184}).tiles({2, 10, 2, 2});
    MatchSetup setup = level.setup();
    // It cuts the pillar as every other round starts, which leaves an island.
    setup.rules = Script{.name = "rules.lua", .source = R"(
        local rounds = 0
        function rubble.on_start()
            rounds = rounds + 1
            if rounds % 2 == 0 then rubble.carve(410, 350, 15) end
        end)"};
    Play play(level);
    play.sim = Simulation(setup);
    const World fresh(setup.level, 0);
    for (int round = 1; round <= 6; ++round) {
        play.run(1, round == 1 ? std::vector<Command>{} : std::vector<Command>{Restart{}}).run(1);
        if (round % 2 == 1) {
            EXPECT_EQ(play.sim.world().blocked(), fresh.blocked());
            EXPECT_EQ(world_checksum(play.sim.world()), world_checksum(fresh));
            EXPECT_EQ(play.sim.world().breakable_tiles(), 4);
        }
        // Of an island the largest part stays. Of a pillar, the lowest.
        play.run(
            1, {Carve{{130, 110}, 12}, Carve{{410, 310}, 12}, Shatter{{2, 10, 1, 1}}, Fill{{500, 384}, 20}});
        ASSERT_EQ(play.view().pieces.size(), 2U) << round;
        EXPECT_TRUE(play.sim.world().blocked().at({290, 110}));
        EXPECT_EQ(play.sim.world().blocked().at({410, 210}), round % 2 == 0) << round;
        if (round == 4) play.sim = Simulation(setup, play.sim.checkpoint().encode(), Restore::exact);
    }
}

TEST(SettledGround, AnEditThatIsOutOfRangeChangesNothing) {
    const TestLevel level = sandy_level({100, 100, 60, 40}).terrain({300, 100, 60, 40});
    World world(level.setup().level, 0);
    world.apply({.kind = EditKind::lift, .at = {330, 120}, .numbers = {1}});
    const std::uint64_t before = world_checksum(world);
    for (const Edit& edit :
         std::vector<Edit>{{.kind = EditKind::settle_piece, .target = 1, .numbers = {INT32_MAX, 0, 0}},
                           {.kind = EditKind::settle_piece, .target = 1, .numbers = {0, 0, 30'000}},
                           {.kind = EditKind::settle_piece, .target = 2, .numbers = {0, 0, 0}},
                           {.kind = EditKind::deposit, .numbers = {0, 0, 4'095, 0}},
                           {.kind = EditKind::deposit, .numbers = {0, 0, 4'096, 1}},
                           {.kind = EditKind::deposit, .numbers = {99, 0, 4'096, -1, 6, 0}},
                           {.kind = EditKind::deposit, .numbers = {0, 0, 4'096, -1, 2, 0, 0, 99, 0, 0, 0}},
                           {.kind = EditKind::crumble, .numbers = {0, 0, INT32_MAX, INT32_MAX}}}) {
        EXPECT_TRUE(world.apply(edit).empty());
        EXPECT_EQ(world_checksum(world), before);
    }
    EXPECT_FALSE(world.apply({.kind = EditKind::deposit, .numbers = {0, 0, 4'096, -1, 6, 0}}).empty());
}

}  // namespace
}  // namespace rubble
