#include "tests/server/sim/play.h"

namespace rubble {
namespace {

/// One character, moved with no simulation around it, and a ceiling whose underside is at y = 100.
class Swinger {
public:
    explicit Swinger(Pixel centre) {
        level.terrain({0, 90, 800, 10}).terrain({0, 500, 800, 10});
        state = standing_at(centre, around());
        state.rope = rope_to({300, 100}, state, around());
    }

    Pixel run(int ticks, Input input = {}) {
        for (int i = 0; i < ticks; ++i) state = move(state, input, around());
        return state.centre;
    }
    float reach() const { return length(to_vec(state.centre - Pixel{300, 100})); }
    Surroundings around() const { return {level.settings, level.level.terrain, {}, &level.level}; }

    TestLevel level{800, 600};
    MoveState state;
};

TEST(Swing, IsAPendulumThatKeepsItsLength) {
    Swinger player({360, 180});
    int leftmost = 360;
    int turned_at = 0;
    for (int tick = 1; tick < 100; ++tick) {
        if (player.run(1).x < leftmost) turned_at = tick;
        leftmost = std::min(leftmost, player.state.centre.x);
        ASSERT_NEAR(player.reach(), 100, 1.5);
    }
    EXPECT_NEAR(leftmost, 240, 3);
    // Half a period, less the ticks that it lingers in the last pixel.
    EXPECT_NEAR(turned_at, 60, 4);
}

TEST(Swing, GrowsWhenThePlayerLeansIntoIt) {
    Swinger player({300, 250});
    int rightmost = 0;
    for (int tick = 0; tick < 400; ++tick) {
        const auto lean = static_cast<std::int8_t>(player.state.velocity.x >= 0 ? 1 : -1);
        rightmost = std::max(rightmost, player.run(1, {.move = lean}).x);
    }
    EXPECT_GT(rightmost, 420);
}

TEST(Swing, TheRopeIsClimbedAtWalkingSpeedUpToTheCeiling) {
    Swinger player({300, 300});
    EXPECT_NEAR(player.run(30, {.climb = -1}).y, 240, 1);
    EXPECT_NEAR(player.run(30).y, 240, 1);
    EXPECT_NEAR(player.run(15, {.climb = 1}).y, 270, 1);
    player.run(200, {.climb = -1});
    EXPECT_NEAR(player.run(60).y, 110, 1);
}

TEST(Swing, LettingGoKeepsTheSpeed) {
    Swinger player({440, 150});
    while (player.run(1).x > 300) {
    }
    const int speed = player.state.velocity.x;
    const int from = player.state.centre.x;
    player.state.rope = {};
    EXPECT_LT(speed, -6 * subpixels_per_px);
    EXPECT_NEAR(player.run(4).x - from, 4.0 * speed / subpixels_per_px, 2);
}

TEST(Swing, EndsWhenTheGroundThatHoldsTheRopeGoes) {
    Swinger player({300, 300});
    EXPECT_EQ(player.run(60).y, 300);
    player.level.level.terrain.fill({290, 90, 20, 10}, false);
    EXPECT_EQ(player.run(60).y, 490);
    EXPECT_EQ(player.state.rope, Rope{});
}

TEST(Swing, OnItsFeetACharacterWalksAsFarAsTheRopeReaches) {
    Swinger player({400, 490});
    EXPECT_EQ(player.run(200, {.move = -1}), (Pixel{200, 490}));
}

TEST(Tuning, GivesOneCharacterItsOwnSizePaceAndGravity) {
    TestLevel level = classic_level().solid({200, 100, 50, 90});
    const Surroundings around{level.settings, level.level.terrain, {}};
    level.level.terrain.stamp(level.level.solid);
    CharacterSettings own = level.settings.character;
    own.height = 10;
    own.walk_speed = 240;
    MoveState plain = standing_at({100, 190}, around);
    MoveState small = standing_at({100, 195}, around, tuning_for(level.settings, own, 0.5));
    for (int tick = 0; tick < 60; ++tick) {
        plain = move(plain, {.move = 1}, around);
        small = move(small, {.move = 1}, around);
    }
    EXPECT_EQ(plain.centre, (Pixel{195, 190}));
    EXPECT_EQ(small.centre, (Pixel{340, 195}));
    for (int tick = 0; tick < 41; ++tick) small = move(small, {.jump = true}, around);
    EXPECT_NEAR(small.centre.y, 195 - 115, 2);
}

}  // namespace
}  // namespace rubble
