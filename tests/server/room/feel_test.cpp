#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

using Feel = OverSeeds;
INSTANTIATE_TEST_SUITE_P(Seeds, Feel, testing::Range(1, 13));

double delay_ms(const Client& client) {
    return std::chrono::duration<double, std::milli>(client.stats().interpolation_delay).count();
}

TEST_P(Feel, AKeyPressMovesOwnCharacterOnTheNextFrame) {
    VirtualMatch match(quarry_level(), GetParam());
    Client& client = match.join({.name = "a"}, distant_link);
    for (const std::int8_t move : {1, -1, -1, 1}) {
        match.run(1);
        const Pixel before = place_of(client.view(), "a");
        client.set_input({.move = move});
        match.tick();
        EXPECT_GT((place_of(client.view(), "a").x - before.x) * move, 0);
        EXPECT_EQ(place_of(match.simulation().view(), "a"), before) << "the server has yet to hear of it";
        client.set_input({});
    }
}

TEST_P(Feel, OnUnchangingGroundNinetyNinePercentOfPredictedTicksNeedNoCorrection) {
    TestLevel level = quarry_level();
    level.terrain({400, 196, 60, 4}).terrain({420, 193, 20, 3}).solid({600, 170, 30, 30});
    VirtualMatch match(level, GetParam());
    Client& client = match.join({}, distant_link);
    Fidget player(GetParam());
    match.run(30, [&] { client.set_input(player.walk(client, 200, 800)); });
    EXPECT_GT(client.stats().predicted_ticks, 1700U);
    EXPECT_LE(client.stats().corrected_ticks * 100, client.stats().predicted_ticks);
}

TEST_P(Feel, APressShorterThanATickIsNeverLost) {
    VirtualMatch match(quarry_level(), GetParam());
    Client& client = match.join({}, std::string(terrible_link) + ",burst=4");
    for (int i = 0; i < 10; ++i) {
        client.set_input({.fire = true, .aim = aim_of_degrees(-90)});
        client.set_input({});
        match.run(1);
    }
    match.run(2);
    EXPECT_EQ(events_of_type(client.take_events(), EventType::fired).size(), 10U);
}

TEST_P(Feel, ARiderIsDrawnOnItsTurningSeesawAndDoesNotJerk) {
    TestLevel level(800, 600);
    level.seesaw({200, 300, 400, 12});
    level.level.spawns = {{{470, 290}}};
    VirtualMatch match(level, GetParam());
    Client& client = match.join({.name = "a"}, distant_link);
    match.run(0.5);
    Pixel before = place_of(client.view(), "a");
    for (int i = 0; i < 180; ++i) {
        client.set_input({.move = static_cast<std::int8_t>(i < 60 || i > 120 ? 0 : -1)});
        match.tick();
        const Pixel place = place_of(client.view(), "a");
        const Vec2 on_plank = client.view().seesaws[0].pose.frame().to_local(to_vec(place));
        EXPECT_NEAR(on_plank.y, -17, 3) << "frame " << i;
        EXPECT_LE(length(to_vec(place - before)), 5) << "frame " << i;
        before = place;
    }
    EXPECT_GT(client.view().seesaws[0].pose.degrees(), 3);
}

TEST_P(Feel, OthersGlideThroughJitterAndLoss) {
    VirtualMatch match(quarry_level(), GetParam());
    Client& client = match.join({.spectate = true}, "rtt=150,jitter=50,loss=5");
    match.room.submit(Join{"walker", Pixel{50, 190}});
    match.run(3);
    match.room.submit(SetInput{"walker", {.move = 1}});
    match.run(0.5);
    const double stride_px = match.simulation().setup().settings.character.walk_speed * tick_seconds;
    int uneven_frames = 0;
    for (int i = 0; i < 200; ++i) {
        const int before = place_of(client.view(), "walker").x;
        match.tick();
        uneven_frames += std::abs(place_of(client.view(), "walker").x - before - stride_px) > 1.5 ? 1 : 0;
    }
    EXPECT_LE(uneven_frames, 6);
}

TEST(Correction, IsSpreadOverSeveralFrames) {
    VirtualMatch match(quarry_level());
    Client& client = match.join({.name = "a"}, "rtt=400");
    match.run(1);
    // The ground goes, and the character has fallen far by the time that the client hears of it.
    match.room.submit(Carve{place_of(client.view(), "a") + Pixel{0, 10}, 50});
    int longest_step = 0;
    for (int i = 0; i < 90; ++i) {
        const int before = place_of(client.view(), "a").y;
        match.tick();
        longest_step = std::max(longest_step, std::abs(place_of(client.view(), "a").y - before));
    }
    EXPECT_GT(client.stats().corrected_ticks, 0U);
    EXPECT_LT(longest_step, 15);
    EXPECT_EQ(place_of(client.view(), "a"), place_of(match.simulation().view(), "a"));
}

TEST(InterpolationDelay, RisesWithJitterAndFallsAgain) {
    VirtualMatch match(quarry_level());
    Client& client = match.join({.spectate = true}, "rtt=300");
    const auto mean_delay_ms = [&](std::string_view link) {
        match.set_link(0, link);
        match.run(5);
        double sum = 0;
        match.run(1, [&] { sum += delay_ms(client); });
        return sum / ticks_per_second;
    };
    const double calm = mean_delay_ms("rtt=300");
    EXPECT_LT(calm, 50);
    EXPECT_GT(mean_delay_ms("rtt=300,jitter=120"), calm + 25);
    EXPECT_NEAR(mean_delay_ms("rtt=300"), calm, 5);
}

TEST(ClockSync, FollowsARoundTripThatChanges) {
    VirtualMatch match(quarry_level());
    Client& client = match.join({.name = "a"});
    for (const int round_trip_ms : {40, 400, 100}) {
        match.set_link(0, "rtt=" + std::to_string(round_trip_ms));
        match.run(6);
        const Pixel before = place_of(match.simulation().view(), "a");
        const Tick pressed_at = match.simulation().tick();
        const std::uint64_t corrected = client.stats().corrected_ticks;
        client.set_input({.move = 1});
        ASSERT_TRUE(match.run_until([&] { return place_of(match.simulation().view(), "a") != before; }, 1));
        EXPECT_LE(match.simulation().tick() - pressed_at, ticks_in(round_trip_ms / 2000.0) + 5)
            << "not too early";
        client.set_input({});
        match.run(1);
        EXPECT_EQ(client.stats().corrected_ticks, corrected) << "and not late";
    }
}

}  // namespace
}  // namespace rubble
