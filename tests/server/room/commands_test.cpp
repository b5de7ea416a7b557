#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Its rules report each command and signal.
Scenario reporting_quarry(const std::string& more_rules = "") {
    Scenario scenario = scenario_of(quarry_level());
    scenario.setup.settings.match.intermission = 0.5;
    scenario.setup.rules = Script{"echo.lua", R"(
        function rubble.on_command(player, name, args) rubble.report(name, {player = player, n = args.n}) end
        function rubble.on_signal(name, args) rubble.report(name, args) end
    )" + more_rules};
    return scenario;
}

std::string numbered(int number) {
    return nlohmann::json{{"n", number}}.dump();
}

std::vector<int> numbers_in(const std::vector<RulesReport>& reports) {
    std::vector<int> numbers;
    numbers.reserve(reports.size());
    for (const RulesReport& report : reports) numbers.push_back(nlohmann::json::parse(report.json).at("n"));
    return numbers;
}

using PlayersCommands = OverSeeds;
INSTANTIATE_TEST_SUITE_P(Seeds, PlayersCommands, testing::Range(1, 4));

TEST_P(PlayersCommands, AllArriveOnceAndInOrderThroughATerribleNetwork) {
    VirtualMatch match(Room(reporting_quarry()), GetParam());
    Client& client = match.connect({.name = "a"}, terrible_link);
    std::vector<int> sent;
    const auto send = [&] {
        sent.push_back(static_cast<int>(sent.size()));
        client.send("count", numbered(sent.back()));
    };
    for (int early = 0; early < 5; ++early) send();
    ASSERT_TRUE(match.run_until([&] { return client.slot().has_value(); }, 20));
    match.run(2, send);
    match.run(8);
    EXPECT_EQ(numbers_in(match.room.take_reports()), sent);
}

TEST(CommandRate, AFloodIsHeldToItAndThenRefusedWithTheLimitWhileOthersPlayOn) {
    VirtualMatch match{Room(reporting_quarry())};
    Client& flooder = match.join({.name = "a"});
    Client& other = match.join({.name = "b"});
    int sent = 0;
    const auto flood = [&] {
        if (!flooder.reason()) flooder.send("count", numbered(sent++));
    };
    match.run(4, flood);
    EXPECT_NEAR(static_cast<double>(match.room.take_reports().size()), 60 + 4 * 20, 2);
    EXPECT_FALSE(flooder.reason());
    match.run(5, flood);
    ASSERT_TRUE(flooder.reason());
    EXPECT_THAT(describe(*flooder.reason()), HasSubstr("too many commands: a player may send 20 a second"));
    match.room.take_reports();
    other.send("count", numbered(7));
    match.run(0.2);
    EXPECT_THAT(numbers_in(match.room.take_reports()), ElementsAre(7));
}

TEST(CommandRate, ThoseThatCameBeforeAGoodbyeStillCount) {
    VirtualMatch match{Room(reporting_quarry())};
    Client& client = match.join({.name = "a"});
    for (int number = 0; number < 30; ++number) client.send("count", numbered(number));
    ASSERT_TRUE(match.run_until([&] { return !client.is_sending(); }, 0.3));
    client.leave();
    match.run(0.2);
    EXPECT_EQ(match.room.take_reports().size(), 30U);
}

TEST(Signals, WakeAnEmptyRoomAndAreRefusedPastTheLimitOrTheEnd) {
    VirtualMatch match(Room(reporting_quarry(), {.pause_when_empty = true}));
    match.run(0.1);
    EXPECT_TRUE(match.room.submit(Signal{"bonus", numbered(5)}));
    match.run(0.1);
    for (int count = 0; count < 1024; ++count) ASSERT_TRUE(match.room.submit(Signal{"more"}));
    EXPECT_FALSE(match.room.submit(Signal{"more"}));
    match.room.stop();
    const std::vector<RulesReport> reports = match.room.take_reports();
    ASSERT_THAT(numbers_in(reports), ElementsAre(5));
    EXPECT_EQ(std::tie(reports[0].tick, reports[0].round, reports[0].name), std::tuple(1U, 1U, "bonus"));
    EXPECT_FALSE(match.room.submit(Signal{"late"}));
}

TEST(RulesOutput, LogLinesAndTracebacksBecomeNoticesThatStayText) {
    VirtualMatch match(Room(reporting_quarry(R"(
        function rubble.on_tick(tick)
            if tick == 2 then rubble.log("a\nb") end
            if tick == 3 then error("oh\27no") end
        end)")));
    match.run(0.1);
    const std::vector<Notice> notices = match.room.take_notices();
    ASSERT_GE(notices.size(), 2U);
    EXPECT_TRUE(notices[0].from_rules);
    EXPECT_EQ(notices[0].text, R"(a\nb)");
    const auto error = std::ranges::find(notices, true, &Notice::warning);
    ASSERT_NE(error, notices.end());
    EXPECT_THAT(error->text, HasSubstr("oh\\x1bno\n  stack traceback:\n"));
}

TEST(RulesOutput, AFailedCommandsErrorReachesOnlyItsSender) {
    VirtualMatch match(
        Room(reporting_quarry("function rubble.on_command(_, _, args) return 1 - args.n end")));
    Client& sender = match.join({.name = "a"});
    Client& other = match.join({.name = "b"});
    sender.send("buy", "{}");
    match.run(0.5);
    EXPECT_EQ(events_of_type(sender.take_events(), EventType::script_error).size(), 1U);
    EXPECT_THAT(events_of_type(other.take_events(), EventType::script_error), testing::IsEmpty());
}

class NextLevel : public testing::Test {
protected:
    static Scenario small_level() {
        TestLevel level(320, 200);
        level.solid({0, 180, 320, 20}).level.spawns = {{{100, 160}}};
        return scenario_of(level);
    }

    int width() const { return match.simulation().setup().level->bounds.width; }

    VirtualMatch match{
        Room(reporting_quarry("function rubble.on_command() rubble.next_level('small.toml') end\n"
                              "function rubble.on_signal() rubble.end_round() end"))};
    Client& client = match.join({.name = "a"});
};

TEST_F(NextLevel, BeginsWithTheSamePeopleWhenTheRoundAndItsPauseAreOver) {
    client.send("vote");
    match.run(0.2);
    EXPECT_EQ(match.room.take_level_request(), "small.toml");
    EXPECT_FALSE(match.room.take_level_request());
    match.room.queue_level(small_level());
    match.run(1);
    match.room.submit(Signal{"end"});
    match.run(0.4);
    EXPECT_EQ(width(), 1024);
    match.run(0.6, [&] { EXPECT_EQ(match.simulation().view().round.number, 1U); });
    EXPECT_EQ(width(), 320);
    EXPECT_EQ(client.setup().level->bounds.width, 320);
    EXPECT_THAT(names_in(client.view()), ElementsAre("a"));
}

TEST_F(NextLevel, BeginsAtOnceIfItWasSlowToLoad) {
    client.send("vote");
    match.run(0.2);
    match.room.submit(Signal{"end"});
    match.run(1);
    ASSERT_EQ(match.simulation().view().round.number, 2U);
    match.room.queue_level(small_level());
    match.tick();
    EXPECT_EQ(width(), 320);
}

TEST_F(NextLevel, WithRulesThatDoNotCompileIsRefusedAndTheMatchGoesOn) {
    Scenario broken = small_level();
    broken.setup.rules = Script{"broken.lua", "end"};
    EXPECT_THROW(match.room.queue_level(broken), InputError);
    match.room.submit(Signal{"end"});
    match.run(1);
    EXPECT_EQ(match.simulation().view().round.number, 2U);
}

}  // namespace
TEST(ABrokenConnection, LosesNoCommandAndTheClientTellsOfTheSilenceAtOnce) {
    VirtualMatch match{Room(reporting_quarry())};
    Client& client = match.join({.name = "a"});
    client.send("count", numbered(1));
    match.run(1);
    EXPECT_LT(client.stats().silence, std::chrono::milliseconds(300));
    match.set_link(0, "blackout=15");
    client.send("count", numbered(2));
    match.run(1.5);
    EXPECT_GT(client.stats().silence, std::chrono::seconds(1));
    match.run(11);
    client.send("count", numbered(3));
    match.run(5);
    EXPECT_EQ(client.stats().reconnections, 1U);
    EXPECT_LT(client.stats().silence, std::chrono::milliseconds(300));
    EXPECT_THAT(numbers_in(match.room.take_reports()), ElementsAre(1, 2, 3));
}

TEST(ABrokenConnection, DoesNotRepeatACommandWhoseAcknowledgementWasLost) {
    VirtualMatch match{Room(reporting_quarry())};
    Client& client = match.join({.name = "a"});
    client.send("count", numbered(1));
    match.tick();
    match.set_link(0, "blackout=15");
    match.run(1);
    ASSERT_THAT(numbers_in(match.room.take_reports()), ElementsAre(1));
    ASSERT_TRUE(client.is_sending());
    match.run(17);
    client.send("count", numbered(2));
    match.run(1);
    EXPECT_THAT(numbers_in(match.room.take_reports()), ElementsAre(2));
}

TEST(ABrokenConnection, LeavesANewClientOfTheSamePlayerToCountItsCommandsAfresh) {
    VirtualMatch match{Room(reporting_quarry())};
    const ClientOptions options{.connect = {.identity = random_key()}, .name = "a"};
    for (const int number : {1, 2}) {
        match.join(options).send("count", numbered(number));
        match.run(0.5);
    }
    EXPECT_THAT(numbers_in(match.room.take_reports()), ElementsAre(1, 2));
}

}  // namespace rubble
