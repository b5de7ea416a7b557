#include <cmath>

#include "tests/server/sim/play.h"
#include "tests/server/sim/random_scenes.h"

namespace rubble {
namespace {

constexpr Rect cell_interior{-191, -127, 510, 382};

/// A closed cell with walls one pixel thick, full of random ground and bodies.
TestLevel random_cell(Random& random) {
    TestLevel level(Rect{-256, -192, 640, 512});
    scribble(level.level.terrain, {-150, 0, 420, 220}, random);
    level.level.solid.fill(cell_interior.grown(1), true);
    level.level.solid.fill(cell_interior, false);
    level.tiles({-4, -2, 10, 2});
    for (int i = 0; i < 2; ++i) {
        SeesawDefinition& seesaw =
            level.seesaw({-130 + 220 * i, random.integer(40, 180), 160, 8}, static_cast<SeesawMode>(i));
        seesaw.path = {to_vec(random_pixel(random, {-60, 40, 240, 160}))};
    }
    for (int i = 0; i < 5; ++i) {
        const Pixel size = random_pixel(random, {4, 4, 24, 24});
        level.prop({-150 + 90 * i, -110, size.x, size.y}, static_cast<PropClass>(i % 2)).health = 1'000'000;
    }
    level.level.spawns = {{{-160, -100}}, {{280, -100}}};
    level.settings.debris.blocks_per_side = 4;
    level.settings.debris.one_way = random.chance(0.5);
    level.settings.seesaw.free = random.chance(0.3);
    return level;
}

std::vector<Command> random_commands(Random& random) {
    const Pixel at = random_pixel(random, cell_interior.grown(-50));
    const auto any_weapon = static_cast<WeaponIndex>(random.integer(0, 6));
    switch (random.integer(0, 24)) {
        case 0: return {Carve{at, random.integer(0, 40)}};
        case 1: return {Fill{{at.x, std::max(at.y, 0)}, random.integer(0, 12)}};
        case 2: return {Shatter{{random.integer(-4, 5), random.integer(-2, -1), 1, 1}}};
        case 3:
            return {Shoot{to_vec(at), to_vec(random_pixel(random, {-900, -900, 1800, 1800})), any_weapon}};
        case 4:
        case 5:
        case 6:
            return {
                hold({static_cast<std::int8_t>(random.integer(-1, 1)), random.chance(0.4), random.chance(0.3),
                      random.chance(0.1), static_cast<Aim>(random.next()), any_weapon, at},
                     std::string(1, static_cast<char>('a' + random.integer(0, 2))))};
        default: return {};
    }
}

testing::AssertionResult everything_is_in_the_open(const Play& play) {
    const Mask& blocked = play.sim.world().blocked();
    const auto is_lost = [&](Vec2 point) { return !cell_interior.contains(pixel_at(point)); };
    // A position is rounded for the view, so it is buried only if it is so on every side of the rounding.
    const auto is_buried = [&](Vec2 point) {
        return blocked.at(pixel_at(point + Vec2{0.07F, 0.07F})) &&
               blocked.at(pixel_at(point - Vec2{0.07F, 0.07F})) &&
               blocked.at(pixel_at(point + Vec2{0.07F, -0.07F})) &&
               blocked.at(pixel_at(point - Vec2{0.07F, -0.07F}));
    };
    for (std::size_t i = 0; i < play.view().characters.size(); ++i) {
        if (!play.player(i).alive || (play.stands_free(i) && !is_lost(to_vec(play.centre(i))))) continue;
        return testing::AssertionFailure() << "character at " << testing::PrintToString(play.centre(i));
    }
    for (const PropView& prop : play.view().props) {
        const Vec2 at = prop.pose.position();
        if (is_lost(at) || is_buried(at))
            return testing::AssertionFailure() << "prop at " << at.x << ", " << at.y;
    }
    for (const Vec2 at : play.blocks()) {
        if (is_lost(at) || is_buried(at))
            return testing::AssertionFailure() << "block at " << at.x << ", " << at.y;
    }
    return testing::AssertionSuccess();
}

// A value that is not a number would put its body outside the cell or remove it, and Box2D's assertions
// abort.
TEST(RandomMatches, NothingEndsInsideASolidOrGetsThroughAWall) {
    // --gtest_shuffle --gtest_repeat=N tries other seeds.
    const int first = testing::GTEST_FLAG(shuffle) ? 16 * testing::UnitTest::GetInstance()->random_seed() : 0;
    for (int seed = first; seed < first + 16; ++seed) {
        Random random(seed);
        Play play(random_cell(random));
        play.run(1, {Join{"a"}, Join{"b"}, Join{"c"}});
        testing::AssertionResult in_the_open = testing::AssertionSuccess();
        while (in_the_open && play.sim.tick() < 600)
            in_the_open = everything_is_in_the_open(play.run(1, random_commands(random)));
        EXPECT_TRUE(in_the_open) << "seed " << seed << ", tick " << play.sim.tick();
        EXPECT_EQ(play.view().props.size(), 5U) << "seed " << seed;
        EXPECT_EQ(play.sim.blocks_lost(), 0) << "seed " << seed;
    }
}

TEST(RandomMatches, ACopyOfTheWorldThatIsGivenTheEditsStaysEqual) {
    Random random(1);
    Play play(random_cell(random));
    World copy(play.sim.setup().level, play.sim.setup().settings.terrain.speck_size);
    for (int tick = 0; tick < 900; ++tick) {
        play.run(1, tick == 400 ? std::vector<Command>{Restart{}} : random_commands(random));
        for (const Edit& edit : play.sim.edits()) copy.apply(edit);
    }
    EXPECT_GT(play.view().edit_count, 50U);
    EXPECT_EQ(copy.blocked(), play.sim.world().blocked());
    EXPECT_EQ(copy.tiles_checksum(), play.sim.world().tiles_checksum());
}

}  // namespace
}  // namespace rubble
