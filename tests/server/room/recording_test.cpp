#include <atomic>
#include <thread>

#include "common/core/error.h"
#include "common/recording/playback.h"
#include "server/tools/extractor.h"
#include "server/tools/recording_diff.h"
#include "server/tools/resume.h"
#include "server/tools/scenario_runner.h"
#include "server/tools/verifier.h"
#include "tests/server/room/arenas.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Rounds of a second, with rules that count them in a variable and dig at random.
Scenario counted_rounds() {
    Scenario scenario = scenario_of(quarry_level());
    scenario.setup.settings.match.round_time = 0.75;
    scenario.setup.settings.match.intermission = 0.25;
    scenario.setup.rules = Script{"count.lua", R"(
        local starts = 0
        function rubble.on_start()
            starts = starts + 1
            rubble.publish("starts", starts)
            rubble.carve(math.random(100, 900), 400, 20)
        end)"};
    return scenario;
}

class RoundFiles : public testing::Test {
protected:
    std::string file(int number) const { return folder / (std::to_string(number) + ".rubble"); }

    RoomOptions recorded() {
        const auto next_file = [this] {
            return RecordingTarget{[this, path = file(++files)] {
                if (std::this_thread::get_id() == stepping_thread) ++opened_while_stepping;
                return OutputFile(path, OutputFile::Opening::create);
            }};
        };
        return {{next_file, true}};
    }

    /// A player walks through three and a half rounds. Returns the last hash.
    std::uint64_t play(RoomOptions options) {
        Scenario scenario = counted_rounds();
        scenario.commands = {{0, Join{"a"}}, {70, SetInput{"a", {.move = 1}}}};
        VirtualMatch match(Room(scenario, std::move(options)));
        opened_while_stepping = 0;
        match.run(3.5);
        EXPECT_EQ(match.simulation().view().round.number, 4U);
        EXPECT_EQ(match.simulation().view().values.at("starts"), PublishedValue(4.0));
        return match.simulation().hashes().whole();
    }

    TemporaryFolder folder;
    int files = 0;
    std::thread::id stepping_thread = std::this_thread::get_id();
    std::atomic<int> opened_while_stepping = 0;
};

TEST_F(RoundFiles, ChangeNothingInTheGameAndAreOpenedOffTheTickThread) {
    EXPECT_EQ(play(recorded()), play({}));
    ASSERT_EQ(files, 4);
    VirtualMatch match(Room(counted_rounds(), recorded()));
    EXPECT_EQ(opened_while_stepping.exchange(0), 1) << "a room that cannot record does not open";
    match.room.change_level(counted_rounds());
    match.run(1.5);
    match.room.stop();
    ASSERT_TRUE(eventually([&] { return match.run_until([&] { return match.room.finished(); }, 0.1); }));
    EXPECT_EQ(files, 7);
    EXPECT_EQ(opened_while_stepping, 0);
}

TEST_F(RoundFiles, EachPlaysAloneFromTheStartOfItsRound) {
    play(recorded());
    const Tick first_tick = Playback(file(2)).last_tick() + 1;
    for (const int earlier : {1, 2}) std::filesystem::remove(file(earlier));
    Playback playback(file(3));
    EXPECT_EQ(playback.tick(), first_tick);
    EXPECT_EQ(playback.view().round.number, 3U);
    EXPECT_THAT(playback.marks(10), testing::Contains(Mark{first_tick, EventType::round_started}));
    playback.seek(first_tick + 30);
    EXPECT_EQ(playback.view().values.at("starts"), PublishedValue(3.0));
    playback.seek(0);
    EXPECT_EQ(playback.tick(), first_tick);
    EXPECT_EQ(playback.extent().ending, FileEnding::whole);
}

TEST_F(RoundFiles, OneVerifiesWithThoseBeforeItAndNamesThem) {
    const std::uint64_t hash = play(recorded());
    const Verdict verdict = verify_recording(RecordingFile(file(4)));
    EXPECT_EQ(verdict.answer, Answer::matched);
    EXPECT_EQ(verdict.simulation->hashes().whole(), hash);
    EXPECT_THAT(verdict.text, HasSubstr("the 3 files before it, from 1.rubble to 3.rubble"));

    Verdict second = verify_recording(RecordingFile(file(2)));
    std::filesystem::remove(file(1));
    EXPECT_THAT([&] { verify_recording(RecordingFile(file(4))); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr("from 1.rubble to 3.rubble"),
                                                         HasSubstr("1.rubble: cannot read it"))));
    EXPECT_EQ(verify_recording(RecordingFile(file(4)), {}, std::move(second)).answer, Answer::matched)
        << "what has been simulated is not simulated again";
}

TEST_F(RoundFiles, AnEarlierOneThatIsCutOrOfAnotherMatchIsNamed) {
    play(recorded());
    std::filesystem::resize_file(file(1), std::filesystem::file_size(file(1)) - 100);
    const auto verify = [&] { verify_recording(RecordingFile(file(2))); };
    EXPECT_THAT(verify, ThrowsMessage<InputError>(HasSubstr("1.rubble has ticks 0 to 50, and should reach")));
    run_scenario(counted_rounds(), {.ticks = 100, .record = file(1), .overwrite = true});
    EXPECT_THAT(verify, ThrowsMessage<InputError>(HasSubstr("1.rubble holds another match")));
}

TEST_F(RoundFiles, ALaterOneExtractsToTheWholeMatchSoFar) {
    const std::uint64_t hash = play(recorded());
    const RecordingFile last(file(4));
    extract_scenario(last, folder / "again.toml", std::nullopt, false);
    const RunResult again = run_scenario(load_scenario(folder / "again.toml"), {.record = file(9)});
    EXPECT_EQ(again.simulation.hashes().whole(), hash);
    EXPECT_THAT(diff_recordings(last, RecordingFile(file(9))), ElementsAre(HasSubstr("first tick: ")));
}

TEST_F(RoundFiles, ALaterOneResumesAndTheNextGoesOnFromIt) {
    play(recorded());
    {
        VirtualMatch match(Room(resume_recording(file(4)), std::nullopt, recorded()));
        match.run(1);
        EXPECT_EQ(match.simulation().view().values.at("starts"), PublishedValue(5.0));
    }
    EXPECT_THAT(verify_recording(RecordingFile(file(5))).text,
                testing::ContainsRegex("^matched.*the 4 files"));
}

TEST_F(RoundFiles, LeaveOutWhatNobodyPlayedAndStillVerify) {
    Scenario scenario = counted_rounds();
    scenario.setup.settings.match.round_time = 25;
    {
        VirtualMatch match(Room(scenario, recorded()));
        match.run(110);
        EXPECT_EQ(files, 3);
        match.join({.name = "a"});
        match.run(0.5);
        EXPECT_EQ(match.simulation().view().round.number, 5U);
    }
    ASSERT_EQ(files, 4);
    const RecordingFile last(file(4));
    EXPECT_GE(last.extent().first_tick, ticks_in(110));
    EXPECT_EQ(verify_recording(last).answer, Answer::matched);
}

TEST_F(RoundFiles, OneThatCannotBeCreatedIsAWarningAndTheNextStillPlays) {
    folder.write("2.rubble", "precious");
    {
        VirtualMatch match(Room(counted_rounds(), recorded()));
        match.run(2.5);
        match.room.stop();
        ASSERT_TRUE(eventually([&] { return match.run_until([&] { return match.room.finished(); }, 0.1); }));
        EXPECT_THAT(match.room.take_notices(),
                    testing::Contains(testing::Field(&Notice::text, HasSubstr("the file exists"))));
    }
    EXPECT_EQ(Playback(file(3)).view().round.number, 3U);
    EXPECT_THAT([&] { verify_recording(RecordingFile(file(3))); },
                ThrowsMessage<InputError>(HasSubstr("were not recorded")));
}

using Resume = RoundFiles;

TEST_F(Resume, GivesACharacterBackToItsPlayerAndLetsTheRestGo) {
    const ClientOptions player{.connect = {.identity = Key{1}}, .name = "a"};
    Pixel left_at;
    {
        VirtualMatch match(Room(scenario_of(quarry_level()), recorded()));
        match.join({.name = "b"});
        match.join(player).set_input({.move = 1});
        match.room.submit(Carve{{100, 220}, 30});
        match.run(0.5);
        left_at = place_of(match.simulation().view(), "a");
    }
    VirtualMatch match(Room(resume_recording(file(1)), std::nullopt));
    EXPECT_FALSE(match.room.members().at(0).peer);
    match.run(1);
    Client& client = match.join(player);
    EXPECT_EQ(place_of(client.view(), client.name()), left_at);
    EXPECT_TRUE(match.has_servers_ground(client));
    match.run(36);
    EXPECT_THAT(names_in(client.view()), ElementsAre("a"));
}

TEST_F(Resume, PlaysTheRestOfTheScenario) {
    Scenario scenario = scenario_of(quarry_level());
    scenario.commands = {{0, Join{"a"}},
                         {1, SetInput{"a", {.move = 1}}},
                         {29, Fill{{100, 100}, 9}},
                         {30, Carve{{100, 220}, 30}}};
    VirtualMatch(Room(scenario, recorded())).run(0.5);
    VirtualMatch match(Room(resume_recording(file(1)), std::nullopt, {}, scenario.commands));
    match.run(0.5);
    EXPECT_EQ(match.simulation().hashes(), run_scenario(scenario, {.ticks = 60}).simulation.hashes());
}

}  // namespace
}  // namespace rubble
