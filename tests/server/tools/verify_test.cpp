#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "common/recording/playback.h"
#include "tests/server/tools/yard.h"

namespace rubble {
namespace {

using Verify = Yard;

TEST_F(Verify, ARecordingMatchesAndEndsInTheStateThatTheRunDid) {
    const auto ran = nlohmann::json::parse(run("", {"--json", "--record", folder / "a.rubble"}).output);
    const Finished verified = rubble_tools({"verify", folder / "a.rubble", "--json"});
    EXPECT_EQ(verified.status, 0);
    const auto state = nlohmann::json::parse(verified.output);
    EXPECT_EQ(state["result"], "matched");
    for (const char* key : {"tick", "hash", "terrain", "characters", "debris"})
        EXPECT_EQ(state[key], ran[key]);
}

TEST_F(Verify, ATickWithMoreEventsThanARecordingKeepsStillMatches) {
    const std::string wall = folder.write("wall.toml", R"(
        world = {width = 640, height = 640, tile_size = 8}
        settings.debris = {blocks_per_side = 2, max_blocks = 40}
        object = [{class = "breakable", x = 0, y = 0, width = 640, height = 640}]
        at = [{tick = 0, do = "shatter", column = 0, row = 0, columns = 80, rows = 80},
              {tick = 1, do = "expect", path = "events[type=tile_broken].length", value = 6400}])");
    ASSERT_EQ(rubble_tools({"run", wall, "--record", folder / "a.rubble"}).status, 0);
    EXPECT_EQ(verify_recording(RecordingFile(folder / "a.rubble")).answer, Answer::matched);
}

TEST_F(Verify, ADivergenceNamesItsTickSubsystemAndField) {
    const auto file = forge("a.rubble", [](Draft& draft) {
        if (draft.view.tick == 81) std::get<SetInput>(draft.commands[0]).input.move = -1;
    });
    const Finished verified = rubble_tools({"verify", file});
    EXPECT_EQ(verified.status, 1);
    EXPECT_THAT(verified.output,
                testing::ContainsRegex(
                    "diverged at tick 81 in characters: character \"ann\" x was 25. and is now 24."));
}

TEST_F(Verify, AnyOneTickOfAnyOneSubsystemIsFound) {
    for (std::size_t subsystem = 0; subsystem < subsystem_names.size(); ++subsystem) {
        const auto tick = static_cast<Tick>(17 * subsystem);
        const auto file = forge("a.rubble", [&](Draft& draft) {
            draft.hashes.subsystems[subsystem] += draft.view.tick == tick ? 1 : 0;
        });
        const Verdict verdict = verify_recording(RecordingFile(file));
        EXPECT_EQ(verdict.answer, Answer::diverged);
        EXPECT_EQ(verdict.tick, tick);
        EXPECT_EQ(verdict.subsystem, subsystem_names[subsystem]);
    }
}

TEST_F(Verify, ADivergenceThatTheShortHashesMissStillHasItsTickAndSubsystem) {
    const auto file = forge("a.rubble", [](Draft& draft) {
        draft.hashes[Subsystem::props] ^= draft.view.tick >= 63 ? 0x100 : 0;
    });
    const Verdict verdict = verify_recording(RecordingFile(file));
    EXPECT_EQ(verdict.tick, 63U);
    EXPECT_EQ(verdict.subsystem, "props");
}

TEST_F(Verify, AViewTrackThatShowsAnotherMatchDoesNotVerify) {
    const auto file = forge("a.rubble", [](Draft& draft) {
        if (draft.view.tick == 99) draft.view.characters[0].score = 9;
    });
    EXPECT_EQ(verify_recording(RecordingFile(file)).text,
              "diverged at tick 99 in view: character \"ann\" score was 9 and is now 0");
}

TEST_F(Verify, NorDoesOneWithOtherEditsOrEvents) {
    const auto wider = forge("a.rubble", [](Draft& draft) {
        if (draft.view.tick == 31) draft.edits.at(0).radius_px = 99;
    });
    EXPECT_THAT(verify_recording(RecordingFile(wider)).text,
                HasSubstr("diverged at tick 31 in view: edit 0"));
    const auto silent = forge("b.rubble", [](Draft& draft) {
        if (draft.view.tick == 71) draft.events.clear();
    });
    EXPECT_THAT(verify_recording(RecordingFile(silent)).text,
                HasSubstr("diverged at tick 71 in view: event 0"));
}

TEST_F(Verify, TheStretchesBetweenCheckpointsGiveTheVerdictOfOneRun) {
    const RecordingFile cut_up(record("a.rubble", "", {"--checkpoint-every", "0.25"}));
    ASSERT_EQ(cut_up.checkpoints().size(), 9U);
    EXPECT_EQ(verify_recording(cut_up).text, verify_recording(RecordingFile(record("b.rubble"))).text);
}

TEST_F(Verify, TheFirstCheckpointThatIsMalformedOrOfAnotherMatchIsFound) {
    const RecordingFile file(record("a.rubble", "", {"--checkpoint-every", "0.25"}));
    const RecordingFile other(record("b.rubble",
                                     "[[at]]\ntick = 1\ndo = \"carve\"\nx = 9\ny = 200\nradius = 9\n",
                                     {"--checkpoint-every", "0.25"}));
    const auto verify_with = [&](const std::function<Bytes(Tick)>& checkpoint_at) {
        std::string bytes;
        for (auto place = file.sections().section_at(recording_preamble_bytes); place;
             place = file.sections().section_at(place->end())) {
            Section section{place->head.kind, place->head.last_tick, file.sections().content(*place)};
            if (section.kind == SectionKind::checkpoint && section.last_tick >= 45)
                section.content = checkpoint_at(section.last_tick);
            bytes += text_of(seal_section(section, bytes.size()));
        }
        return verify_recording(RecordingFile(folder.write("c.rubble", bytes))).text;
    };
    EXPECT_THAT(verify_with([](Tick) { return Bytes(64, 0xFF); }),
                HasSubstr("damaged after tick 45: at tick 45, byte"));
    EXPECT_THAT(verify_with([&](Tick tick) {
                    return other.sections().content(other.checkpoints().at(tick / 15).section);
                }),
                HasSubstr("diverged at tick 45 in terrain"));
}

TEST_F(Verify, AnOlderRevisionPassesIfWhatCanBeSeenAgreesAndIsNamedIfNot) {
    const Provenance older{0, physics_fingerprint(), "old"};
    const Finished agrees = rubble_tools(
        {"verify", forge(
                       "a.rubble", [](Draft& draft) { ++draft.hashes[Subsystem::props]; }, older)});
    EXPECT_EQ(agrees.status, 0);
    EXPECT_THAT(agrees.output, testing::ContainsRegex("matched 120 ticks.*the hashes do not"));
    const auto cheat = [](Draft& draft) {
        if (draft.view.tick == 99) draft.view.characters[0].score = 9;
    };
    const Finished differs = rubble_tools({"verify", forge("b.rubble", cheat, older)});
    EXPECT_EQ(differs.status, 1);
    EXPECT_THAT(differs.output,
                testing::ContainsRegex("made by simulation revision 0 .old.*tick 99.*score was 9"));
}

TEST_F(Verify, ALaterRevisionOrAnotherFingerprintIsNamedAsSuch) {
    const auto unchanged = [](Draft&) {};
    const Finished newer =
        rubble_tools({"verify", forge("a.rubble", unchanged, {99, physics_fingerprint(), "new"})});
    EXPECT_EQ(newer.status, 1);
    EXPECT_THAT(newer.output, HasSubstr("made by simulation revision 99 (new)"));
    const Finished fused =
        rubble_tools({"verify", forge("b.rubble", unchanged, {simulation_revision, 0xABC, "arm"})});
    EXPECT_EQ(fused.status, 1);
    EXPECT_THAT(fused.output, HasSubstr("made with physics fingerprint 0000000000000abc (arm)"));
}

TEST_F(Verify, WhatAFilesTablesLackIsLeftOutOfComparisons) {
    std::vector<KindTable> fewer = Layout::current().tables();
    ASSERT_EQ(std::erase_if(fewer.front().columns, [](const Column& column) { return column.name == "aim"; }),
              1U);
    const std::string file = forge("a.rubble", [](Draft&) {}, own_provenance(), {Layout(fewer)});
    EXPECT_EQ(verify_recording(RecordingFile(file)).answer, Answer::matched);
    EXPECT_EQ(rubble_tools({"diff", record("b.rubble"), file}).output, "no difference in 120 ticks\n");
    const auto shown = [](const std::string& path) {
        Playback playback(path);
        playback.seek(120);
        return playback.view().characters.at(0).aim;
    };
    EXPECT_NE(shown(file), shown(folder / "b.rubble"));
}

TEST_F(Verify, ACutFilePassesAndSaysSoButADamagedOneFails) {
    std::string bytes(text_of(bytes_in(record("a.rubble"))));
    const Finished cut =
        rubble_tools({"verify", folder.write("cut.rubble", bytes.substr(0, bytes.size() - 100))});
    EXPECT_EQ(cut.status, 0);
    EXPECT_THAT(cut.output, testing::ContainsRegex("matched 100 ticks.*cut short"));
    bytes[bytes.size() - 100] ^= 1;
    const Finished damaged = rubble_tools({"verify", folder.write("damaged.rubble", bytes)});
    EXPECT_EQ(damaged.status, 1);
    EXPECT_THAT(damaged.output, HasSubstr("damaged after tick 100"));
}

TEST_F(Verify, WhatIsNoRecordingGetsOneLineAndStatus2) {
    const std::string start(text_of(bytes_in(record("a.rubble"))).substr(0, 200));
    for (const auto& [file, cause] : {std::pair(folder / "absent.rubble", "No such file"),
                                      {folder.write("empty.rubble", ""), "empty"},
                                      {folder.write("start.rubble", start), "cut short within its level"},
                                      {folder / "yard.toml", "not a Rubble recording"},
                                      {folder.path(), "directory"},
                                      {"/dev/null", "not a regular file"}}) {
        const Finished verified = rubble_tools({"verify", file});
        EXPECT_EQ(verified.status, 2);
        EXPECT_THAT(verified.log, testing::AllOf(HasSubstr(file), HasSubstr(cause)));
        EXPECT_EQ(std::ranges::count(verified.log, '\n'), 1);
    }
}

TEST_F(Verify, ManyFilesAreAllTriedAndGoIntoJUnitXml) {
    const auto bad = forge("b<\"&.rubble", [](Draft& draft) { draft.hashes[Subsystem::tiles] = 1; });
    EXPECT_EQ(
        rubble_tools({"verify", folder / "absent", bad, record("a.rubble"), "--junit", folder / "r.xml"})
            .status,
        2);
    pugi::xml_document report;
    ASSERT_TRUE(report.load_file((folder / "r.xml").c_str()));
    const pugi::xml_node suite =
        report.select_node("/testsuites/testsuite[@tests=3][@failures=1][@errors=1]").node();
    ASSERT_TRUE(suite);
    const pugi::xml_node failure = suite.select_node("testcase/failure[@type='diverged']").node();
    EXPECT_EQ(failure.parent().attribute("name").value(), bad);
}

TEST_F(Verify, AReportNeverReplacesARecording) {
    const Bytes before = bytes_in(record("a.rubble"));
    EXPECT_EQ(rubble_tools({"verify", "--junit", folder / "a.rubble", record("b.rubble")}).status, 2);
    EXPECT_EQ(bytes_in(folder / "a.rubble"), before);
}

TEST_F(Verify, ManyFilesArePrintedInTheOrderGiven) {
    const Finished verified =
        rubble_tools({"verify", record("long.rubble", "", {"--ticks", "900"}),
                      record("short.rubble", "", {"--ticks", "1"}), folder / "long.rubble"});
    EXPECT_THAT(verified.output,
                testing::MatchesRegex(
                    ".*long.rubble: matched 900 .*short.rubble: matched 1 .*long.rubble: matched 900 .*"));
}

TEST_F(Verify, ShowsProgressAndAnEstimateOnceItHasTakenAWhile) {
    const RecordingFile file(record("a.rubble", "", {"--ticks", "600"}));
    std::vector<std::string> lines;
    Instant now;
    // It reports each 60 ticks, which take 10 s by this clock.
    verify_recording(
        file, progress_reports([&](const std::string& line) { lines.push_back(line); },
                               std::chrono::seconds(35), [&] { return now += std::chrono::seconds(10); }));
    EXPECT_THAT(lines, testing::ElementsAre("40%, tick 240 of 600, about 60 s left",
                                            "80%, tick 480 of 600, about 20 s left"));
}

}  // namespace
}  // namespace rubble
