#include <fstream>
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "common/recording/playback.h"
#include "common/recording/tick_cursor.h"
#include "common/world/state_json.h"
#include "server/tools/extractor.h"
#include "server/tools/recording_diff.h"
#include "server/tools/resume.h"
#include "server/tools/scenario_runner.h"
#include "server/tools/verifier.h"
#include "tests/support/process.h"

// CMakeLists.txt has the tests that verify each recording. These see to it that those mean something.
namespace rubble {
namespace {

const std::filesystem::path golden_folder = RUBBLE_SOURCE_DIR "/tests/golden";

std::vector<std::filesystem::path> golden_recordings() {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(golden_folder)) {
        if (entry.path().extension() == ".rubble") paths.push_back(entry.path());
    }
    return paths;
}

TEST(GoldenRecordings, AreWholeAndOfEverySimulationRevisionAndFormatVersion) {
    std::set<std::uint32_t> revisions;
    std::set<std::uint32_t> versions;
    for (const auto& path : golden_recordings()) {
        const RecordingFile file(path);
        EXPECT_EQ(file.extent().ending, FileEnding::whole) << path;
        revisions.insert(file.provenance().simulation_revision);
        versions.insert(file.sections().format_version());
    }
    EXPECT_EQ(revisions.size(), simulation_revision) << "add a source, and run tests/scripts/make-goldens.sh";
    EXPECT_EQ(versions.size(), recording_format_version);
}

TEST(GoldenRecordings, HoldEveryCommandEventAndBuiltInWeaponAndAStorm) {
    std::set<std::size_t> commands;
    std::set<EventType> events;
    std::set<WeaponIndex> weapons;
    std::size_t most_blocks = 0;
    for (const auto& path : golden_recordings()) {
        const RecordingFile file(path);
        for (TickCursor cursor(file); cursor.next();) {
            for (const Command& command : cursor.inputs().commands) commands.insert(command.index());
            for (const Event& event : cursor.now().events) events.insert(event.type);
            for (const ProjectileView& shot : cursor.now().view.projectiles) weapons.insert(shot.weapon);
            std::size_t blocks = 0;
            for (const BurstView& burst : cursor.now().view.bursts) blocks += burst.blocks.size();
            most_blocks = std::max(most_blocks, blocks);
        }
    }
    EXPECT_EQ(commands.size(), std::variant_size_v<Command>);
    for (int type = 0; type <= static_cast<int>(last_event_type); ++type) {
        EXPECT_TRUE(events.contains(static_cast<EventType>(type))) << name_of(static_cast<EventType>(type));
    }
    for (std::size_t weapon = 0; weapon < builtin_weapons().size(); ++weapon) {
        EXPECT_TRUE(weapons.contains(weapon)) << builtin_weapons()[weapon].name;
    }
    EXPECT_GE(most_blocks, 1000U);
}

TEST(GoldenRecordings, EachExtractsToAScenarioThatPlaysTheSameMatch) {
    for (const auto& path : golden_recordings()) {
        const TemporaryFolder folder;
        const RecordingFile file(path);
        if (file.provenance().physics_fingerprint != physics_fingerprint())
            GTEST_SKIP() << "Box2D rounds otherwise here";
        extract_scenario(file, folder / "again.toml", std::nullopt, false);
        run_scenario(load_scenario(folder / "again.toml"), {.record = folder / "again.rubble"});
        EXPECT_THAT(diff_recordings(file, RecordingFile(folder / "again.rubble")), testing::IsEmpty())
            << path;
    }
}

TEST(OldRecordings, ASampleOfEachFormatVersionPlaysToTheStateThatItsMakerPrinted) {
    for (std::uint32_t version = 1; version <= recording_format_version; ++version) {
        const std::string stem = golden_folder / "formats" / fmt::format("version-{}", version);
        Playback playback(stem + ".rubble");
        playback.seek(playback.last_tick());
        EXPECT_EQ(playback.extent().ending, FileEnding::whole);
        auto now = state_json({playback.setup().settings, playback.world(), playback.view(), playback.hash()})
                       .flatten();
        // The state may have gained members since.
        auto printed = nlohmann::ordered_json::parse(std::ifstream(stem + ".json"));
        printed.erase("events");
        printed = printed.flatten();
        ASSERT_GT(printed.size(), 50U);
        for (const auto& member : printed.items())
            EXPECT_EQ(now[member.key()], member.value()) << member.key();
    }
}

TEST(OldRecordings, OneOfTheFirstFormatResumesAndGoesOnInThePresentOne) {
    const TemporaryFolder folder;
    const std::string path = folder / "old.rubble";
    std::filesystem::copy_file(golden_folder / "formats/version-1.rubble", path);
    if (RecordingFile(path).provenance().physics_fingerprint != physics_fingerprint())
        GTEST_SKIP() << "Box2D rounds otherwise here";
    Resumed resumed = resume_recording(path);
    const std::vector<Command> commands{Signal{"bonus"}, Carve{{100, 200}, 20}};
    for (int tick = 0; tick < 60; ++tick) {
        resumed.simulation.step(commands);
        resumed.recorder.record(resumed.simulation, commands);
    }
    ASSERT_TRUE(resumed.recorder.wait());
    const RecordingFile file(path);
    EXPECT_EQ(file.sections().format_version(), recording_format_version);
    const Verdict verdict = verify_recording(file);
    EXPECT_EQ(verdict.answer, Answer::matched) << verdict.text;
    EXPECT_FALSE(verdict.inexact_from);
    Playback playback(path);
    for (const Tick tick : {120, 30, 100}) {
        playback.seek(tick);
        EXPECT_EQ(playback.tick(), tick);
    }
}

}  // namespace
}  // namespace rubble
