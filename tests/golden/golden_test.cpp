#include <set>

#include <gmock/gmock.h>

#include "common/recording/tick_cursor.h"
#include "server/tools/extractor.h"
#include "server/tools/recording_diff.h"
#include "server/tools/scenario_runner.h"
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

TEST(GoldenRecordings, AreWholeAndOfThisSimulationRevision) {
    for (const auto& path : golden_recordings()) {
        const RecordingFile file(path);
        EXPECT_EQ(file.extent().ending, FileEnding::whole) << path;
        EXPECT_EQ(file.provenance().simulation_revision, simulation_revision) << path;
    }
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

}  // namespace
}  // namespace rubble
