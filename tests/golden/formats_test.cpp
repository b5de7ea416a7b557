// Stored files always open. tests/golden/formats has samples from each build that raised the format, and
// beside each the state that its maker printed.
#include <fstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "common/core/files.h"
#include "common/recording/playback.h"
#include "common/world/state_json.h"
#include "server/room/room.h"
#include "server/tools/extractor.h"
#include "server/tools/info.h"
#include "server/tools/recording_diff.h"
#include "server/tools/scenario_runner.h"
#include "server/tools/verifier.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

using testing::HasSubstr;

const std::filesystem::path samples_folder = RUBBLE_SOURCE_DIR "/tests/golden/formats";

/// The recordings and saves that have a state beside them.
std::vector<std::filesystem::path> stored_samples() {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(samples_folder)) {
        if (entry.path().extension() == ".json")
            paths.push_back(std::filesystem::path(entry.path()).replace_extension(".rubble"));
    }
    return paths;
}

Playback at_last_tick(const std::filesystem::path& path) {
    Playback playback(path);
    playback.seek(playback.last_tick());
    return playback;
}

/// With the setup that the file has.
Room resumed_from_save(const std::filesystem::path& path) {
    return Room({}, {.save = path, .resuming = {.keeps_setup = true}});
}

TEST(StoredFiles, ThereIsASampleOfEachFormatVersionAndOfEachThatHasSaves) {
    for (std::uint32_t version = 1; version <= recording_format_version; ++version) {
        for (const std::string_view kind : {"version", "save"}) {
            if (kind == "save" && version < 3) continue;
            const RecordingFile file(samples_folder / fmt::format("{}-{}.rubble", kind, version));
            EXPECT_EQ(file.sections().format_version(), version);
            EXPECT_EQ(file.label().is_save, kind == "save");
        }
    }
}

TEST(StoredFiles, EachPlaysToTheStateThatItsMakerPrinted) {
    for (std::filesystem::path path : stored_samples()) {
        const Playback playback = at_last_tick(path);
        EXPECT_EQ(playback.extent().ending, FileEnding::whole);
        auto now = state_json({playback.setup().settings, playback.world(), playback.view(), playback.hash()})
                       .flatten();
        // The state may have gained members since.
        auto printed = nlohmann::ordered_json::parse(std::ifstream(path.replace_extension(".json")));
        printed.erase("events");
        printed = printed.flatten();
        ASSERT_GT(printed.size(), 25U);
        for (const auto& member : printed.items())
            EXPECT_EQ(now[member.key()], member.value()) << path << member.key();
    }
}

TEST(StoredFiles, EachIsDescribedComparedVerifiedAndExtracted) {
    const RecordingFile other(samples_folder / "version-2.rubble");
    for (const std::filesystem::path& path : stored_samples()) {
        SCOPED_TRACE(path);
        const RecordingFile file(path);
        const Tick last_tick = file.extent().last_tick;
        EXPECT_EQ(nlohmann::json::parse(recording_info(file, true))["ticks"], last_tick);
        EXPECT_EQ(diff_recordings(file, other).empty(), path == other.path());
        EXPECT_THAT(verify_recording(file).answer, testing::AnyOf(Answer::matched, Answer::other_build));

        const TemporaryFolder folder;
        extract_scenario(file, folder / "all.toml", std::nullopt, false);
        EXPECT_EQ(run_scenario(load_scenario(folder / "all.toml")).simulation.tick(), last_tick);
        extract_scenario(file, folder / "end.toml", std::nullopt, false, last_tick);
        EXPECT_EQ(run_scenario(load_scenario(folder / "end.toml")).simulation.world().terrain(),
                  at_last_tick(path).world().terrain());
    }
}

TEST(StoredFiles, EachGoesOnAsASaveFromTheWorldOfItsLastTick) {
    for (const std::filesystem::path& path : stored_samples()) {
        SCOPED_TRACE(path);
        const TemporaryFolder folder;
        std::filesystem::copy_file(path, folder / "old.rubble");
        const Playback old = at_last_tick(path);
        {
            Room room = resumed_from_save(folder / "old.rubble");
            const View& view = room.simulation().view();
            EXPECT_EQ(view.tick, old.tick());
            EXPECT_EQ(room.simulation().world().blocked(), old.world().blocked());
            EXPECT_EQ(view.props.size(), old.view().props.size());
            EXPECT_EQ(view.pieces.size(), old.view().pieces.size());
            ASSERT_EQ(view.characters.size(), old.view().characters.size());
            EXPECT_EQ(view.characters.at(0).state.centre, old.view().characters.at(0).state.centre);
            Outbox out;
            for (int tick = 0; tick < 30; ++tick) room.step({}, out);
        }
        EXPECT_EQ(verify_recording(RecordingFile(folder / "old.rubble")).answer, Answer::matched);
        if (!RecordingFile(path).label().is_save) {
            EXPECT_EQ(read_file(folder / "old-kept-1.rubble", 1 << 20), read_file(path, 1 << 20));
        }
    }
}

TEST(StoredFiles, TheFirstSaveGivesItsStateToEditedRules) {
    const TemporaryFolder folder;
    std::filesystem::copy_file(samples_folder / "save-3.rubble", folder / "old.rubble");
    Scenario edited{.setup = RecordingFile(folder / "old.rubble").setup()};
    edited.setup.rules->source += "-- edited";
    Room room(edited, {.save = folder / "old.rubble"});
    Outbox out;
    room.step({}, out);
    EXPECT_EQ(room.simulation().view().values.at("loaded"), PublishedValue("lamp7"));
}

TEST(StoredFiles, ALaterRoundOfFormat2NeedsTheFileBeforeItToBeSimulated) {
    const std::filesystem::path later = samples_folder / "version-2-rounds/main-20270101T075655Z-2.rubble";
    if (RecordingFile(later).provenance().physics_fingerprint != physics_fingerprint())
        GTEST_SKIP() << "Box2D rounds otherwise here";
    EXPECT_THAT(verify_recording(RecordingFile(later)).text,
                testing::ContainsRegex("^matched 100 ticks.*needs the file before it"));
    const TemporaryFolder folder;
    std::filesystem::copy_file(later, folder / "alone.rubble");
    EXPECT_THAT([&] { verify_recording(RecordingFile(folder / "alone.rubble")); },
                testing::ThrowsMessage<InputError>(HasSubstr("so simulating it needs the file before it")));
}

TEST(StoredFiles, AStrangersFileCannotNameAnEarlierOneInAnotherFolder) {
    const SectionFile file(samples_folder / "version-2-rounds/main-20270101T075655Z-2.rubble");
    Bytes header = file.content(*file.section_at(recording_preamble_bytes));
    header.at(text_of(header).find("main-") + 4) = '/';
    Bytes bytes = seal_section({SectionKind::header, 0, header}, 0);
    bytes.at(recording_signature.size()) = 2;
    EXPECT_THAT([&] { RecordingFile("a.rubble", bytes); },
                testing::ThrowsMessage<InputError>(HasSubstr("another folder")));
}

}  // namespace
}  // namespace rubble
