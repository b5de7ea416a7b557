#include "server/recorder/recorder.h"

#include <fstream>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/core/error.h"
#include "common/recording/playback.h"
#include "server/recorder/restore.h"
#include "server/tools/scenario_runner.h"
#include "server/tools/verifier.h"
#include "tests/server/tools/yard.h"

namespace rubble {
namespace {

using Recording = Yard;

/// A player comes, and a crater is made every quarter of a second.
void dig_until(Tick end, Simulation& simulation, Recorder& recorder) {
    while (simulation.tick() < end) {
        std::vector<Command> commands;
        if (simulation.tick() == 0) commands.emplace_back(Join{"ann"});
        if (simulation.tick() % 15 == 0)
            commands.emplace_back(Carve{{static_cast<int>(simulation.tick() % 550), 200}, 9});
        simulation.step(commands);
        recorder.record(simulation, commands);
    }
}

TEST_F(Recording, TheFileIsNeverASecondBehindTheMatch) {
    Simulation simulation(scenario().setup);
    Recorder recorder(folder / "a.rubble", simulation);
    ASSERT_TRUE(eventually([&] { return recorder.file_bytes() > 0; }));
    for (Tick tick = ticks_per_second; tick < 700; tick += 13) {
        dig_until(tick, simulation, recorder);
        ASSERT_TRUE(eventually(
            [&] {
                try {
                    return Playback(folder / "a.rubble").last_tick() + ticks_per_second > tick;
                } catch (const InputError&) {
                    return false;
                }
            },
            std::chrono::milliseconds(1)));
    }
}

TEST_F(Recording, WhatIsFiveSecondsOldHasBeenSynced) {
    Simulation simulation(scenario().setup);
    Recorder recorder(folder / "a.rubble", simulation);
    dig_until(4 * ticks_per_second, simulation, recorder);

    EXPECT_TRUE(eventually([&] { return recorder.status().synced_tick == 200U; }))
        << "a match that stands still is synced too";

    // Ticks that keep coming leave no such pause.
    const auto play_on = [&] {
        dig_until(simulation.tick() + 50, simulation, recorder);
        return recorder.status().synced_tick > 200U;
    };
    EXPECT_TRUE(eventually(play_on));
}

TEST_F(Recording, OneThatDoesNotVerifyIsNotResumed) {
    const RecordingFile file(
        forge("a.rubble", [](Draft& draft) { draft.hashes[Subsystem::match] ^= draft.view.tick == 70; }));
    EXPECT_THAT([&] { restore_match(file, 120, file.setup()); },
                testing::ThrowsMessage<InputError>(HasSubstr("diverged at tick 70 in match")));
}

TEST_F(Recording, OneOfAnotherRevisionGoesOnFromTheWorldOfItsLastTick) {
    const auto play_otherwise = [](Draft& draft) {
        ++draft.hashes[Subsystem::match];
        if (draft.view.tick == 1) std::get<Join>(draft.commands.at(0)).account = "her key";
    };
    const RecordingFile file(
        forge("a.rubble", play_otherwise, {simulation_revision - 1, physics_fingerprint(), "old"}));
    const Restored restored = restore_match(file, 120, file.setup());
    EXPECT_THAT(restored.remarks, testing::ElementsAre(HasSubstr("another build made it (old")));
    const Simulation unbroken = run_scenario(scenario()).simulation;
    EXPECT_EQ(restored.simulation.tick(), 120U);
    EXPECT_EQ(restored.simulation.account_of("ann"), "her key");
    EXPECT_EQ(restored.simulation.world().blocked(), unbroken.world().blocked());
    EXPECT_EQ(restored.simulation.view().characters.at(0).state.centre,
              unbroken.view().characters.at(0).state.centre);
}

TEST_F(Recording, OneThatIsBeingWrittenCannotBeResumedOrReplaced) {
    const Simulation simulation(scenario().setup);
    const Recorder recorder(folder / "a.rubble", simulation);
    const auto is_refused = testing::ThrowsMessage<InputError>(HasSubstr("another match is being recorded"));
    EXPECT_THAT([&] { OutputFile(folder / "a.rubble", OutputFile::Opening::keep); }, is_refused);
    EXPECT_THAT([&] { Recorder(folder / "a.rubble", simulation, {.overwrite = true}); }, is_refused);
}

TEST_F(Recording, AFullDiskIsReportedOnceAndTheMatchGoesOn) {
    Simulation simulation(scenario().setup);
    Recorder recorder("/dev/full", simulation);
    dig_until(200, simulation, recorder);
    EXPECT_FALSE(recorder.wait());
    EXPECT_THAT(recorder.take_warning().value(), HasSubstr("No space left on device"));
    EXPECT_FALSE(recorder.take_warning());
}

TEST_F(Recording, AFileSizeLimitStopsItAndNotTheProcess) {
    const Finished ran =
        run_program({"prlimit", "--fsize=10000", std::string(RUBBLE_BIN_DIR) + "/rubble-replay", "run",
                     folder.write("yard.toml", yard_scenario), "--record", folder / "a.rubble"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.log, HasSubstr("File too large"));
    EXPECT_THAT(rubble_tools({"verify", folder / "a.rubble"}).output, HasSubstr("cut short"));
}

TEST_F(Recording, ItStopsSoundAtItsSizeLimit) {
    Simulation simulation(scenario().setup);
    Recorder recorder(folder / "a.rubble", simulation, {.max_file_bytes = 12'000});
    dig_until(2000, simulation, recorder);
    EXPECT_FALSE(recorder.wait());
    EXPECT_THAT(bytes_in(folder / "a.rubble").size(),
                testing::AllOf(testing::Gt(6'000U), testing::Le(12'000U)));
    EXPECT_EQ(verify_recording(RecordingFile(folder / "a.rubble")).answer, Answer::matched);
}

TEST_F(Recording, AStalledDiskIsReportedAndThenGivenUpWhileTheMatchGoesOn) {
    // A small pipe that nobody reads is a disk that has stalled.
    const std::string pipe = folder / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const int unread = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
    ASSERT_GT(fcntl(unread, F_SETPIPE_SZ, 4096), 0);
    Simulation simulation(scenario().setup);
    Recorder recorder(pipe, simulation, {.max_backlog_bytes = 300'000});
    std::string warnings;
    while (!recorder.failed() && simulation.tick() < 20'000) {
        dig_until(simulation.tick() + 1, simulation, recorder);
        warnings += recorder.take_warning().value_or("");
    }
    EXPECT_THAT(warnings,
                testing::ContainsRegex("the disk is slow.*the disk is too slow; the recording has stopped"));

    std::ofstream(folder / "a.rubble", std::ios::binary) << std::ifstream(pipe, std::ios::binary).rdbuf();
    close(unread);
    const Verdict verdict = verify_recording(RecordingFile(folder / "a.rubble"));
    EXPECT_EQ(verdict.answer, Answer::matched);
    EXPECT_GT(verdict.tick, 0U);
}

}  // namespace
}  // namespace rubble
