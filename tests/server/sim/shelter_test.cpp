#include "server/sim/terrain/shelter.h"

#include "common/core/random.h"
#include "common/world/ground_ray.h"
#include "tests/server/sim/play.h"

namespace rubble {
namespace {

/// A player, and beyond them a crate, right of a wall. A grenade goes off on its left.
Play blast_beside_wall(bool shelter, int wall_height) {
    TestLevel level =
        TestLevel(550, 400).solid({0, 200, 550, 20}).solid({200, 200 - wall_height, 2, wall_height});
    level.prop({216, 190, 10, 10});
    level.settings.match.shelter = shelter;
    level.settings.weapons[weapon("grenade")].fuse = 0.1;
    Play play(level);
    play.run(20, {join_at(208, 190), Shoot{{190, 195}, {}, weapon("grenade")}});
    return play;
}

TEST(Shelter, AWallStopsTheHarmAndTheKnockback) {
    const Play sheltered = blast_beside_wall(true, 60);
    EXPECT_EQ(sheltered.count(EventType::explosion), 1);
    EXPECT_EQ(sheltered.player().health, 100);
    EXPECT_EQ(sheltered.centre(), (Pixel{208, 190}));
    EXPECT_NEAR(sheltered.prop().x, 221, 0.1);
    const Play exposed = blast_beside_wall(false, 60);
    EXPECT_LT(exposed.player().health, 100);
    EXPECT_GT(exposed.prop().x, 230);
}

TEST(Shelter, AWallThatLeavesTheHeadInSightGivesNone) {
    EXPECT_EQ(blast_beside_wall(true, 6).player().health, blast_beside_wall(false, 6).player().health);
}

/// Terrain and a tile on each side of a wall, and a rocket that hits the wall from the left.
Play rocket_at_a_wall(bool shelter, bool is_far_side_a_piece = false) {
    TestLevel level = TestLevel(550, 400).solid({0, 224, 550, 20}).solid({220, 124, 4, 100});
    level.terrain({180, 216, 40, 8})
        .terrain({226, 200, 30, 24 - (is_far_side_a_piece ? 2 : 0)})
        .terrain({240, 222, 1, 2});
    level.tiles({5, 6, 1, 1}).tiles({8, 6, 1, 1});
    level.settings.match.shelter = shelter;
    level.settings.terrain.collapse = is_far_side_a_piece;
    Weapon& rocket = level.settings.weapons[weapon("bazooka")];
    rocket.carve_radius = 30;
    rocket.shatter_radius = 50;
    Play play(level);
    if (is_far_side_a_piece) play.run(1).run(40, {Shatter{{8, 6, 1, 1}}, Carve{{240, 223}, 1}});
    play.run(10, {Shoot{{205, 208}, {500, 0}, weapon("bazooka")}});
    return play;
}

TEST(Shelter, AnUnbreakableWallShieldsTheTerrainTilesAndPiecesBehindIt) {
    const auto far_side = [](const Play& play) {
        return play.sim.world().terrain().cropped({224, 0, 99, 400}).count();
    };
    const auto near_side = [](const Play& play) {
        return play.sim.world().terrain().cropped({0, 0, 224, 400});
    };
    const Play sheltered = rocket_at_a_wall(true);
    const Play exposed = rocket_at_a_wall(false);
    EXPECT_EQ(far_side(sheltered), 30 * 24);
    EXPECT_LT(far_side(exposed), 30 * 24 - 300);
    EXPECT_EQ(near_side(sheltered), near_side(exposed));
    EXPECT_EQ(sheltered.sim.world().breakable_tiles(), 1);
    EXPECT_EQ(exposed.sim.world().breakable_tiles(), 0);
    EXPECT_EQ(sheltered.count(EventType::carved), 1);
    EXPECT_GT(rocket_at_a_wall(true, true).sim.world().pieces().at(0)->pixels, 30 * 22 - 3);
    EXPECT_EQ(rocket_at_a_wall(true, true).count(EventType::explosion), 1);
}

TEST(Shelter, AShadowIsWhatNoLineReachesAndItsStripsHoldItsPixelsExactly) {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        Mask walls({-40, -30, 90, 70});
        for (int i = 0; i < 8; ++i)
            walls.fill({random.integer(-40, 40), random.integer(-30, 30), random.integer(1, 12),
                        random.integer(1, 12)},
                       true);
        walls.set({0, 0}, false);
        const Mask shadow = shadow_of(walls, {0, 0}, walls.area());
        Mask drawn(walls.area());
        for (const Polygon& strip : strips_of(shadow)) drawn.fill_polygon(strip);
        EXPECT_EQ(drawn, shadow);
        for (int i = 0; i < 90 * 70; ++i) {
            const Pixel at{i % 90 - 40, i / 90 - 30};
            // A line through a corner may count either way.
            const auto is_hidden = [&](Vec2 aim) {
                return first_solid_between(walls, {0.5F, 0.5F}, to_vec(at) + aim).has_value();
            };
            const bool hidden = is_hidden({0.504F, 0.501F});
            if (hidden != is_hidden({0.496F, 0.499F})) continue;
            ASSERT_EQ(shadow.at(at), hidden) << round << ": " << at.x << ", " << at.y;
        }
    }
}

TEST(Hitscan, ArrivesInTheTickThatItIsFiredAndStopsAtWalls) {
    TestLevel level = TestLevel(5000, 400).solid({0, 200, 5000, 20}).solid({50, 100, 1, 100});
    level.settings.weapons[0].hitscan = true;
    level.settings.weapons[0].gravity = 1;
    Play play(level);
    play.run(1, {join_at(100, 190), join_at(4900, 190, "b"), join_at(20, 190, "c"), hold({.fire = true})});
    EXPECT_EQ(play.player(1).health, 90);
    EXPECT_TRUE(play.view().projectiles.empty());
    play.run(15, {hold({.fire = true, .aim = aim_of_degrees(180)})});
    EXPECT_EQ(play.player(2).health, 100);
    EXPECT_EQ(play.events.back().type, EventType::beam);
    EXPECT_EQ(play.events.back().at, (Pixel{51, 190}));
}

}  // namespace
}  // namespace rubble
