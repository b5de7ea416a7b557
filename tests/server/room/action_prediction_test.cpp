#include "server/tools/verifier.h"
#include "tests/server/room/arenas.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

TestLevel open_field() {
    TestLevel level(3000, 600);
    level.terrain({0, 400, 3000, 160}).solid({0, 560, 3000, 40});
    level.level.spawns = {{{100, 390}}};
    return level;
}

Room room_with_rules(const TestLevel& level, const std::string& rules) {
    Scenario scenario = scenario_of(level);
    scenario.setup.rules = Script{"rules.lua", rules};
    return Room(std::move(scenario));
}

Client& settled_player(VirtualMatch& match, std::string_view link) {
    Client& client = match.join({.name = "ann"}, link);
    match.run(2);
    return client;
}

void click(VirtualMatch& match, Client& client, const Input& input) {
    client.set_input(input);
    match.tick();
    client.set_input({.aim = input.aim, .weapon = input.weapon});
}

class OwnShot : public testing::TestWithParam<std::tuple<int, std::string>> {};

TEST_P(OwnShot, ShowsInTheFrameOfTheClickAndBecomesTheServersWithNoJumpOrDouble) {
    const auto& [seed, name] = GetParam();
    TestLevel level = open_field();
    const WeaponIndex weapon = weapon_named(level.settings.weapons, name);
    level.settings.weapons[weapon].spread = 8;
    level.settings.weapons[weapon].speed = 600;
    VirtualMatch match(level, seed);
    Client& ann = settled_player(match, distant_link);
    click(match, ann, {.fire = true, .aim = aim_of_degrees(-15), .weapon = weapon});
    ASSERT_EQ(ann.view().projectiles.size(), 1U);
    Vec2 last = to_vec(ann.view().projectiles[0].position) * (1.0F / subpixels_per_px);
    EXPECT_LT(length(last - to_vec(place_of(ann.view(), "ann"))), 25);
    match.run(1.5, [&] {
        ASSERT_EQ(ann.view().projectiles.size(), 1U);
        const Vec2 now = to_vec(ann.view().projectiles[0].position) * (1.0F / subpixels_per_px);
        ASSERT_LT(length(now - last), 15) << "at tick " << ann.view().tick;
        ASSERT_GE(now.x, last.x);
        last = now;
    });
    EXPECT_EQ(ann.view().projectiles.at(0).id, match.simulation().view().projectiles.at(0).id);
}

INSTANTIATE_TEST_SUITE_P(Seeds, OwnShot,
                         testing::Combine(testing::Range(1, 4), testing::Values("bullet", "grenade")));

TEST(PredictedActions, ThatTheRulesForbidAreTakenBackAndNotShownAgain) {
    VirtualMatch match(room_with_rules(open_field(), R"(
        function rubble.before_fire() return false end
        function rubble.before_carve() return false end)"));
    Client& ann = settled_player(match, "rtt=150");
    ann.take_changes();
    ann.set_input({.fire = true, .carve = true, .target = {200, 420}});
    match.tick();
    EXPECT_EQ(ann.view().projectiles.size(), 1U);
    EXPECT_FALSE(ann.world().terrain().at({200, 420}));
    EXPECT_THAT(ann.take_changes(), testing::Contains(testing::Truly([](Rect rect) {
                    return rect.contains({200, 420});
                })));
    match.run(0.5);
    EXPECT_THAT(ann.take_changes(), testing::Contains(testing::Truly([](Rect rect) {
                    return rect.contains({200, 420});
                })));
    match.run(1, [&] {
        ASSERT_THAT(ann.view().projectiles, testing::IsEmpty());
        ASSERT_TRUE(match.has_servers_ground(ann));
    });
}

/// How far a player gets in five seconds by walking into a hill and digging just ahead of where they see
/// themselves.
int tunnelled_px(std::string_view link, int seed, bool predicts) {
    TestLevel level(1200, 600);
    level.terrain({120, 200, 1080, 200}).solid({0, 400, 1200, 200});
    level.level.spawns = {{{100, 390}}};
    level.settings.terrain.click_radius = 16;
    level.settings.network.predict_shots = predicts;
    VirtualMatch match(level, seed);
    Client& ann = settled_player(match, link);
    match.run(5, [&] {
        ann.set_input({.move = 1, .carve = true, .target = {place_of(ann.view(), "ann").x + 12, 388}});
    });
    ann.set_input({});
    match.run(1.5);
    EXPECT_TRUE(match.has_servers_ground(ann));
    EXPECT_EQ(ann.stats().repairs, 0U);
    return place_of(match.simulation().view(), "ann").x - 100;
}

TEST(OwnCarves, LetAPlayerTunnelAsFastAt150MillisecondsAsAtNone) {
    const int near = tunnelled_px("", 1, true);
    EXPECT_GT(near, 300);
    for (int seed = 1; seed <= 3; ++seed)
        EXPECT_GE(tunnelled_px(distant_link, seed, true), near * 98 / 100) << seed;
    EXPECT_LT(tunnelled_px(distant_link, 1, false), near * 3 / 4);
}

/// Ann stands on a ledge, and bob runs to and fro below her.
TestLevel shooting_range(double rewind) {
    TestLevel level(1400, 600);
    level.solid({0, 500, 1400, 100}).solid({696, 110, 8, 1});
    level.level.spawns = {{{700, 100}}};
    level.settings.network.rewind = rewind;
    level.settings.character.health = 1'000'000;
    level.settings.weapons[0].hitscan = true;
    level.settings.weapons[0].reload = 0.1;
    return level;
}

int hits_in_100(double rewind, int seed, const RoomOptions& options = {}) {
    VirtualMatch match(Room(scenario_of(shooting_range(rewind)), options), seed);
    match.room.submit(Join{"bob", Pixel{1000, 490}});
    Client& ann = settled_player(match, "rtt=150,jitter=10");
    for (int shot = 0; shot < 100; ++shot) {
        if (shot % 15 == 0)
            match.room.submit(SetInput{"bob", {.move = static_cast<std::int8_t>(shot % 30 == 0 ? 1 : -1)}});
        match.run(0.1);
        const Vec2 way = to_vec(place_of(ann.view(), "bob") - place_of(ann.view(), "ann"));
        click(match, ann, {.fire = true, .aim = aim_of_degrees(atan2_degrees(way.y, way.x))});
    }
    match.run(1);
    EXPECT_EQ(events_of_type(ann.take_events(), EventType::beam).size(), 100U);
    return (1'000'000 - character_named(match.simulation().view(), "bob")->health) / 10;
}

TEST(Rewind, ShotsAtTheDrawnCentreOfARunnerHitAt150Milliseconds) {
    for (int seed = 1; seed <= 2; ++seed) EXPECT_GE(hits_in_100(0.25, seed), 99) << seed;
    EXPECT_LT(hits_in_100(0, 1), 30);
}

TEST(Rewind, ReplaysExactly) {
    const TemporaryFolder folder;
    ASSERT_GE(hits_in_100(0.25, 3, recording_to(folder / "match.rubble")), 99);
    EXPECT_EQ(verify_recording(RecordingFile(folder / "match.rubble")).answer, Answer::matched);
}

TEST(Rewind, GoesBackAsFarAsAClientClaimsButNoFurtherThanTheSetting) {
    // Bob runs 2 px a tick. The rules say how far behind him ann's downward ray first finds him.
    const auto seen_behind_px = [](std::uint8_t lag) {
        MatchSetup setup = shooting_range(0.1).setup();
        setup.rules = Script{"rules.lua", R"(
            function rubble.on_signal()
                local bob = rubble.player("bob")
                for behind = 100, 0, -1 do
                    local hit = rubble.cast_ray(bob.x - behind, 400, bob.x - behind, 495, "ann")
                    if hit then return rubble.publish("behind", behind) end
                end
            end)"};
        Simulation simulation(setup);
        simulation.step(std::vector<Command>{Join{"ann"}, Join{"bob", Pixel{900, 490}},
                                             SetInput{"bob", {.move = 1}}, SetInput{"ann", {.lag = lag}}});
        for (int tick = 0; tick < 60; ++tick) simulation.step({});
        simulation.step(std::vector<Command>{Signal{"look"}});
        return std::get<double>(simulation.view().values.at("behind"));
    };
    const double half_width = seen_behind_px(0);
    EXPECT_EQ(seen_behind_px(4) - half_width, 8);
    EXPECT_EQ(seen_behind_px(6) - half_width, 12);
    EXPECT_EQ(seen_behind_px(255) - half_width, 12);
}

}  // namespace
}  // namespace rubble
