#include <atomic>
#include <functional>
#include <thread>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/recording/playback.h"
#include "server/tools/extractor.h"
#include "server/tools/recording_diff.h"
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

Scenario counted_walk() {
    Scenario scenario = counted_rounds();
    scenario.commands = {{0, Join{"a"}}, {70, SetInput{"a", {.move = 1}}}};
    return scenario;
}

class RoundFiles : public testing::Test {
protected:
    std::string file(int number) const { return folder / (std::to_string(number) + ".rubble"); }

    RoomOptions recorded() {
        const auto next_file = [this] {
            return RecordingTarget{[this, path = file(++files)] {
                                       if (std::this_thread::get_id() == stepping_thread)
                                           ++opened_while_stepping;
                                       return OutputFile(path, OutputFile::Opening::create);
                                   },
                                   file_options};
        };
        return {{next_file, true}};
    }

    /// Steps a room until its files are closed, and returns all that it has logged.
    static std::string finish(VirtualMatch& match) {
        match.room.stop();
        EXPECT_TRUE(eventually([&] { return match.run_until([&] { return match.room.finished(); }, 0.1); }));
        std::string log;
        for (const Notice& notice : match.room.take_notices()) log += notice.text + "\n";
        return log;
    }

    RoomOptions recorded_to_one_file() {
        RoomOptions options = recorded();
        options.recording.file_per_round = false;
        return options;
    }

    /// A player walks through three and a half rounds. Returns the last hash.
    std::uint64_t play(const RoomOptions& options) {
        VirtualMatch match(Room(counted_walk(), options));
        opened_while_stepping = 0;
        match.run(3.5);
        EXPECT_EQ(match.simulation().view().round.number, 4U);
        EXPECT_EQ(match.simulation().view().values.at("starts"), PublishedValue(4.0));
        return match.simulation().hashes().whole();
    }

    TemporaryFolder folder;
    int files = 0;
    RecorderOptions file_options;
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
    finish(match);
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

TEST_F(RoundFiles, EachVerifiesAndExtractsAlone) {
    const std::uint64_t hash = play(recorded());
    for (const int earlier : {1, 2, 3}) {
        EXPECT_EQ(verify_recording(RecordingFile(file(earlier))).answer, Answer::matched);
        std::filesystem::remove(file(earlier));
    }
    const RecordingFile last(file(4));
    const Verdict verdict = verify_recording(last);
    EXPECT_EQ(verdict.answer, Answer::matched);
    EXPECT_EQ(verdict.simulation->hashes().whole(), hash);

    extract_scenario(last, folder / "again.toml", std::nullopt, false);
    const RunResult again = run_scenario(load_scenario(folder / "again.toml"), {.record = file(9)});
    EXPECT_EQ(again.simulation.hashes().whole(), hash);
    EXPECT_THAT(again.remarks, testing::IsEmpty());
    EXPECT_THAT(diff_recordings(last, RecordingFile(file(9))), testing::IsEmpty());
}

TEST_F(RoundFiles, AnEndlessRoundIsCutByItsCheckpoints) {
    RoomOptions options = recorded();
    options.checkpoint_every = 5;
    VirtualMatch match(Room(scenario_of(quarry_level()), options));
    match.room.submit(Join{"a"});
    match.run(2.5);
    finish(match);
    ASSERT_EQ(files, 3);
    const RecordingFile second(file(2));
    EXPECT_EQ(second.extent().first_tick, 60U);
    EXPECT_EQ(second.checkpoints().size(), 12U);
    EXPECT_EQ(verify_recording(second).answer, Answer::matched);
}

TEST_F(RoundFiles, AnEndlessRoundIsCutBeforeItsFileOutgrowsTheQuota) {
    file_options = {.wait_for_disk = true, .max_file_bytes = 24'000};
    VirtualMatch match(Room(scenario_of(classic_level()), recorded()));
    Random random(1);
    match.room.submit(Join{"a"});
    // The virtual clock would outrun any disk, and a room learns a file's size only as it is written.
    const auto disk_has_caught_up = [&] {
        try {
            return RecordingFile(file(files)).extent().last_tick + max_segment_ticks >=
                   match.simulation().tick();
        } catch (const InputError&) {
            return false;
        }
    };
    while (files < 3) {
        match.run(0.2, [&] { match.room.submit(SetInput{"a", {.aim = static_cast<Aim>(random.next())}}); });
        ASSERT_TRUE(eventually(disk_has_caught_up, std::chrono::milliseconds(1)));

        ASSERT_LT(match.simulation().tick(), 5000U);
    }
    finish(match);
    EXPECT_EQ(match.room.stats().failed_recordings, 0U);
    EXPECT_EQ(RecordingFile(file(2)).extent().last_tick + 1, RecordingFile(file(3)).extent().first_tick);
}

TEST_F(RoundFiles, TheLatestThatIsUsableResumesAlone) {
    play(recorded());
    for (const int earlier : {1, 2}) std::filesystem::remove(file(earlier));
    const FileLabel before = RecordingFile(file(3)).label();
    folder.write("4.rubble", "garbage");
    RoomOptions options = recorded();
    options.resuming.recordings = {file(4), file(3)};
    VirtualMatch match(Room(counted_walk(), options));
    match.run(0.5);
    EXPECT_EQ(match.simulation().hashes(),
              run_scenario(counted_walk(), {.ticks = match.simulation().tick()}).simulation.hashes());
    EXPECT_EQ(match.simulation().view().values.at("starts"), PublishedValue(4.0));
    EXPECT_THAT(finish(match), HasSubstr("4.rubble: not a Rubble recording"));
    EXPECT_NE(RecordingFile(file(5)).label().match_id, before.match_id)
        << "its reports may differ from the lost";
    options.resuming.is_named = true;
    EXPECT_THROW(Room(counted_walk(), options), InputError);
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

TEST_F(RoundFiles, OneThatCannotBeCreatedIsAWarningAndIsTriedAgain) {
    folder.write("2.rubble", "precious");
    VirtualMatch match(Room(counted_rounds(), recorded()));
    match.run(1.1);
    const auto is_failing = [&] { return !match.room.stats().write_failure.empty(); };
    ASSERT_TRUE(eventually([&] { return match.run_until(is_failing, 0.02); }));
    ASSERT_TRUE(eventually([&] { return match.run_until(std::not_fn(is_failing), 0.5); }));
    EXPECT_THAT(finish(match), testing::ContainsRegex("the file exists.*3.rubble: writing works again"));
    EXPECT_EQ(verify_recording(RecordingFile(file(3))).answer, Answer::matched);
    EXPECT_EQ(std::filesystem::file_size(file(2)), 8U);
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
    VirtualMatch match(Room(scenario_of(quarry_level()), resuming_from(file(1))));
    EXPECT_FALSE(match.room.members().at(0).peer);
    match.run(1);
    Client& client = match.join(player);
    EXPECT_EQ(place_of(client.view(), client.name()), left_at);
    EXPECT_TRUE(match.has_servers_ground(client));
    match.run(36);
    EXPECT_THAT(names_in(client.view()), ElementsAre("a"));
}

TEST_F(Resume, SimulatesOnlyFromTheLastCheckpointAndAppendsToACutFile) {
    RoomOptions options = recorded_to_one_file();
    options.checkpoint_every = 100;
    play(options);
    std::filesystem::resize_file(file(1), RecordingFile(file(1)).checkpoints().back().section.end() - 1);
    Tick simulated = 0;
    options.resuming.progress = [&](Tick /*done*/, Tick total) { simulated = total; };
    VirtualMatch match(Room(counted_walk(), resuming_from(file(1), options)));
    EXPECT_EQ(match.simulation().tick(), 200U);
    EXPECT_EQ(simulated, 100U);
    match.run(2);
    EXPECT_THAT(finish(match), HasSubstr("torn"));
    EXPECT_EQ(files, 1);
    const RunResult unbroken = run_scenario(counted_walk(), {.ticks = 320, .record = file(9)});
    EXPECT_EQ(verify_recording(RecordingFile(file(1))).simulation->hashes(), unbroken.simulation.hashes());
    EXPECT_THAT(diff_recordings(RecordingFile(file(1)), RecordingFile(file(9))), testing::IsEmpty());
}

TEST_F(Resume, GoesOnInAnotherFileAfterAnEditOrDamage) {
    play(recorded_to_one_file());
    const auto resume = [&](const Scenario& scenario, int number) {
        const Bytes before = read_file(file(number), 1 << 30);
        VirtualMatch match(Room(scenario, resuming_from(file(number), recorded_to_one_file())));
        match.run(2);
        std::string log = finish(match);
        EXPECT_EQ(read_file(file(number), 1 << 30), before);
        EXPECT_EQ(verify_recording(RecordingFile(file(number + 1))).answer, Answer::matched);
        return log;
    };
    Scenario edited = counted_walk();
    edited.setup.settings.debris.impulse = 100;
    EXPECT_THAT(resume(edited, 1), HasSubstr("debris.impulse"));
    Bytes damaged = read_file(file(2), 1 << 30);
    const RecordingFile second(file(2));
    damaged.at(second.segment_after(second.key_segment_for(0))->views.end() + 30) ^= 1;
    write_file(file(2), damaged);
    EXPECT_THAT(resume(edited, 2), HasSubstr("damaged after tick 260"));
}

TEST_F(Resume, TellsTheFilesOfAnOverwrittenMatchByTheirHeaders) {
    {
        VirtualMatch match(Room(counted_walk(), recorded_to_one_file()));
        match.room.change_level(counted_walk());
        match.run(1);
    }
    RoomOptions options;
    options.resuming = {.recordings = {file(2), file(1)}, .first_recording = file(1)};
    EXPECT_EQ(Room(counted_walk(), options).simulation().tick(), 60U);
    std::filesystem::remove(file(1));
    VirtualMatch(Room(counted_walk(), recording_to(file(1)))).run(0.5);
    std::filesystem::last_write_time(file(1),
                                     std::filesystem::last_write_time(file(2)) - std::chrono::hours(1));
    EXPECT_EQ(Room(counted_walk(), options).simulation().tick(), 30U);
}

TEST_F(Resume, TakesTheFilesOwnSetupIfNoLevelIsGiven) {
    const std::uint64_t hash = play(recorded_to_one_file());
    RoomOptions options = resuming_from(file(1));
    options.resuming.keeps_setup = true;
    EXPECT_EQ(Room(scenario_of(classic_level()), options).simulation().hashes().whole(), hash);
}

TEST_F(Resume, PlaysTheRestOfTheScenario) {
    Scenario scenario = scenario_of(quarry_level());
    scenario.commands = {{0, Join{"a"}},
                         {1, SetInput{"a", {.move = 1}}},
                         {29, Fill{{100, 100}, 9}},
                         {30, Carve{{100, 220}, 30}}};
    VirtualMatch(Room(scenario, recorded())).run(0.5);
    VirtualMatch match(Room(scenario, resuming_from(file(1))));
    match.run(0.5);
    EXPECT_EQ(match.simulation().hashes(), run_scenario(scenario, {.ticks = 60}).simulation.hashes());
}

}  // namespace
}  // namespace rubble
