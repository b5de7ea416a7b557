#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/core/files.h"
#include "common/recording/playback.h"
#include "common/recording/recording_encoder.h"
#include "server/recorder/restore.h"
#include "server/tools/verifier.h"
#include "tests/server/room/arenas.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

/// Its rules dig at random, and count the ticks in a variable and in their state.
Scenario mine(const std::string& more_rules = "") {
    TestLevel level(320, 200);
    level.terrain({0, 100, 320, 100}).level.spawns = {{{100, 80}}};
    level.level.name = "mine";
    level.settings.match.intermission = 0.5;
    Scenario scenario = scenario_of(level);
    scenario.setup.rules = Script{"mine.lua", R"(
        local ticks = 0
        function rubble.on_tick()
            ticks = ticks + 1
            rubble.state.ticks = (rubble.state.ticks or 0) + 1
            rubble.publish("variable", ticks)
            rubble.publish("state", rubble.state.ticks)
            if ticks % 20 == 0 then rubble.carve(math.random(200, 300), math.random(100, 190), 6) end
        end
        function rubble.on_signal(name)
            if name == "report" then rubble.report("a", {n = 1}); rubble.report("b", {n = 2}) end
            if name == "leave" then rubble.next_level("cellar.toml") end
            if name == "end" then rubble.end_round() end
        end
        function rubble.on_load() rubble.publish("loaded", true) end
        )" + more_rules};
    scenario.commands = {{0, Join{"a"}}};
    return scenario;
}

Scenario cellar() {
    Scenario scenario = mine();
    TestLevel level(400, 200);
    level.terrain({0, 100, 400, 100}).level.spawns = {{{100, 80}}};
    level.level.name = "cellar";
    scenario.setup.level = level.setup().level;
    return scenario;
}

TickHashes unbroken_hashes(const Scenario& scenario, Tick ticks) {
    VirtualMatch match((Room(scenario)));
    while (match.simulation().tick() < ticks) match.tick();
    return match.simulation().hashes();
}

/// While it lives, no file can grow past a size, as on a full disk.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }

private:
    rlimit before_{};
};

class Saving : public testing::Test {
protected:
    Saving() {
        options.save = save;
        options.resuming.load_level = [](const std::string& name) {
            if (name != "cellar.toml") throw InputError("there is no such level");
            return cellar();
        };
    }

    /// A room that is running ends as in a crash: with no last checkpoint.
    void start(const Scenario& scenario = mine()) {
        match.reset();
        match.emplace(Room(scenario, options));
        log_.clear();
    }

    /// Steps the room until its files' threads have brought something about.
    void step_until(const std::function<bool()>& done) {
        ASSERT_TRUE(eventually([&] { return match->run_until(done, 0.05); }, std::chrono::milliseconds(1)));
    }

    void stop() {
        match->room.stop();
        step_until([&] { return match->room.finished(); });
    }

    std::vector<RulesReport> await_reports(std::size_t count) {
        std::vector<RulesReport> reports;
        step_until([&] {
            std::ranges::move(match->room.take_reports(), std::back_inserter(reports));
            return reports.size() >= count;
        });
        return reports;
    }

    const std::string& log() {
        for (const Notice& notice : match->room.take_notices()) log_ += notice.text + "\n";
        return log_;
    }

    Tick tick() const { return match->simulation().tick(); }
    PublishedValue value(const std::string& key) const { return match->simulation().view().values.at(key); }
    std::string contents(const std::string& path) const {
        return std::string(text_of(read_file(path, 1 << 30)));
    }
    /// The save with other content in the sections of one kind, and right checksums.
    std::string forged(SectionKind kind, const Bytes& content) const {
        const SectionFile file(save);
        std::string bytes;
        for (auto place = file.section_at(recording_preamble_bytes); place;
             place = file.section_at(place->end())) {
            const SectionHead& head = place->head;
            bytes += text_of(
                seal_section({head.kind, head.last_tick, head.kind == kind ? content : file.content(*place)},
                             bytes.size()));
        }
        return bytes;
    }

    std::string kept() const { return folder / "world-kept-1.rubble"; }

    TemporaryFolder folder;
    std::string save = folder / "world.rubble";
    RoomOptions options;
    std::optional<VirtualMatch> match;

private:
    std::string log_;
};

TEST_F(Saving, AMatchGoesOnThroughStopsAndCrashesAsIfItHadNeverStopped) {
    options.checkpoint_every = 70;
    start();
    const std::string id = match->room.match_id();
    for (int restart = 0; restart < 4; ++restart) {
        match->run(1.7);
        if (restart % 2 == 0) stop();
        const Tick reached = tick();
        start();
        EXPECT_TRUE(match->room.was_resumed());
        EXPECT_EQ(tick(), reached);
        EXPECT_THAT(log(), AllOf(HasSubstr("resuming"), Not(HasSubstr("torn")), Not(HasSubstr("changes"))));
    }
    EXPECT_EQ(match->simulation().hashes(), unbroken_hashes(mine(), tick()));
    EXPECT_EQ(match->room.match_id(), id);
    EXPECT_FALSE(match->simulation().view().values.contains("loaded"));
}

TEST_F(Saving, TheRoomsBotsNeitherDoubleNorTimeOutAndGoAlongToTheNextLevel) {
    const auto players_after = [&](double seconds) {
        match->run(seconds);
        std::vector<std::string> names;
        for (const CharacterView& player : match->simulation().view().characters)
            names.push_back(player.name);
        return names;
    };
    options.bots = 2;
    start();
    EXPECT_THAT(players_after(0.5), testing::UnorderedElementsAre("a", "bot-1", "bot-2"));
    stop();
    options.bots = 3;
    start();
    EXPECT_THAT(match->room.members(), IsEmpty());
    EXPECT_THAT(players_after(0.5), testing::UnorderedElementsAre("a", "bot-1", "bot-2", "bot-3"));
    stop();
    EXPECT_EQ(verify_recording(RecordingFile(save)).answer, Answer::matched);
    options.bots = 1;
    start();
    EXPECT_THAT(players_after(0.1), testing::UnorderedElementsAre("a", "bot-1"));

    Scenario next = cellar();
    next.setup.settings.network.max_players = 1;
    match->room.change_level(next);
    EXPECT_THAT(players_after(0.1), testing::UnorderedElementsAre("a", "bot-1"));
    EXPECT_EQ(match->join({.name = "bot-1"}).name(), "bot-1 2");
}

TEST_F(Saving, TheFileKeepsNoHistoryAndPlaysAndVerifies) {
    options.checkpoint_every = 60;
    start();
    match->run(20);
    step_until([&] { return RecordingFile(save).extent().first_tick >= ticks_in(19); });
    stop();
    const RecordingFile file(save);
    EXPECT_TRUE(file.label().is_save);
    EXPECT_EQ(file.checkpoints().back().tick(), tick()) << "a restart has nothing to simulate";
    EXPECT_EQ(verify_recording(file).answer, Answer::matched);
    Playback playback(save);
    playback.seek(tick());
    EXPECT_EQ(playback.world().terrain(), match->simulation().world().terrain());
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Saving, TheFileIsNeverASecondBehindEvenWhileItIsReplaced) {
    options.checkpoint_every = 45;
    start();
    while (tick() < 400) {
        match->run(0.2);
        ASSERT_TRUE(eventually([&] { return RecordingFile(save).extent().last_tick + 30 > tick(); },
                               std::chrono::milliseconds(1)));
    }
}

TEST_F(Saving, DearTicksBringTheNextCheckpointForward) {
    options.clock = [now = Instant()]() mutable { return now += std::chrono::milliseconds(2); };
    start();
    match->run(9);
    stop();
    EXPECT_EQ(RecordingFile(save).extent().first_tick, 501U) << "500 ticks have taken a second";
}

TEST_F(Saving, AKillAtAnyMomentLeavesAMatchThatHasEveryReportThatWasGiven) {
    options.checkpoint_every = 7;
    const Scenario scenario = mine(R"(
        local dig = rubble.on_tick
        function rubble.on_tick() dig(); if ticks % 5 == 0 then rubble.report("beat", {}) end end)");
    void* const shared = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    auto& reported = *new (shared) std::atomic<Tick>(0);
    VirtualMatch unbroken((Room(scenario)));
    Random random(1);
    for (int kill_count = 0; kill_count < 25; ++kill_count) {
        const Tick before = reported;
        const pid_t child = fork();
        if (child == 0) {
            alarm(120);
            for (start(scenario);; std::this_thread::sleep_for(std::chrono::microseconds(300))) {
                match->tick();
                for (const RulesReport& report : match->room.take_reports()) {
                    reported = std::max<Tick>(reported, report.tick);
                    match->room.forget_report(report.id);
                }
            }
        }
        // Every third dies while it starts.
        const bool is_running = kill_count % 3 == 2 ||
                                eventually([&] { return reported > before; }, std::chrono::milliseconds(1));
        std::this_thread::sleep_for(std::chrono::microseconds(random.integer(0, 15'000)));
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
        ASSERT_TRUE(is_running);

        const RecordingFile file(save);
        ASSERT_NE(file.extent().ending, FileEnding::damaged);
        const Restored restored = restore_match(file, file.extent().last_tick, scenario.setup);
        ASSERT_GE(restored.simulation.tick(), reported);
        while (unbroken.simulation().tick() < restored.simulation.tick()) unbroken.tick();
        const bool went_back = unbroken.simulation().tick() > restored.simulation.tick();
        ASSERT_EQ(restored.simulation.hashes(), went_back
                                                    ? unbroken_hashes(scenario, restored.simulation.tick())
                                                    : unbroken.simulation().hashes());
    }
    munmap(shared, 4096);
}

TEST_F(Saving, ATornOrPaddedLastBlockCostsOnlyThatBlock) {
    start();
    match->run(2);
    match.reset();
    const std::string whole = contents(save);
    const std::string torn = whole.substr(0, RecordingFile(save).extent().sound_bytes - 20);
    const std::string zeros(4096, '\0');
    for (const auto& [bytes, last_tick] : {std::pair(torn, 90U),
                                           {torn + zeros, 90U},
                                           {torn + std::string(20, 'x'), 90U},
                                           {whole + zeros, 120U}}) {
        match.reset();
        folder.write("world.rubble", bytes);
        start();
        EXPECT_EQ(tick(), last_tick);
        EXPECT_THAT(log(), HasSubstr("torn or padded with zeros"));
        match->run(1);
        stop();
        EXPECT_EQ(verify_recording(RecordingFile(save)).simulation->hashes(),
                  unbroken_hashes(mine(), tick()));
    }
    EXPECT_EQ(contents(kept()), torn + std::string(20, 'x'));
}

TEST_F(Saving, ADamagedOrHostileFileIsRefusedWithItsCauseAndLeftAsItIs) {
    start();
    match->run(2);
    match.reset();
    const RecordingFile sound(save);
    const auto flipped = [&](std::uint64_t offset) {
        std::string bytes = contents(save);
        bytes.at(offset) ^= 1;
        return bytes;
    };
    const std::string hostile = forged(SectionKind::checkpoint, Bytes(64, 0xFF));
    const std::vector<std::pair<std::string, std::string>> cases{
        {flipped(sound.checkpoints().front().section.end() - 5), "fails its checksum"},
        {flipped(sound.segment_after(sound.key_segment_for(0))->views.end() - 5), "damaged after tick 0"},
        {hostile, "the checkpoint cannot be used"},
        {contents(save).substr(0, 100), "cut short"},
        {"my diary", "not a Rubble recording"}};
    for (const auto& [bytes, cause] : cases) {
        folder.write("world.rubble", bytes);
        EXPECT_THAT([&] { start(); }, ThrowsMessage<InputError>(AllOf(HasSubstr(save), HasSubstr(cause))));
        EXPECT_EQ(contents(save), bytes);
    }
}

TEST_F(Saving, ACheckpointWhoseVariablesDoNotFitItsRulesStillGivesItsWorld) {
    start();
    match->run(1);
    stop();
    const Mask dug = match->simulation().world().terrain();
    const Scenario other = mine("local more = function() end");
    const std::string bytes =
        forged(SectionKind::header,
               header_section(own_provenance(), other.setup, 0, RecordingFile(save).label()).content);
    folder.write("world.rubble", bytes);
    start(other);
    EXPECT_THAT(log(), HasSubstr("only its world goes on"));
    EXPECT_EQ(match->simulation().world().terrain(), dug);
    EXPECT_EQ(contents(kept()), bytes);
}

TEST_F(Saving, ASecondServerCannotTakeTheFile) {
    options.checkpoint_every = 10;
    start();
    for (int look = 0; look < 10; ++look) {
        match->run(0.3);
        EXPECT_THAT([&] { Room(mine(), options); }, ThrowsMessage<InputError>(HasSubstr("another match")));
    }
}

TEST_F(Saving, EditsApplyToTheWorldAsItWasAndAreNamed) {
    start();
    match->run(2);
    const Mask dug = match->simulation().world().terrain();
    Scenario edited = mine("function rubble.on_signal() rubble.publish('new', 1) end");
    edited.setup.settings.debris.impulse = 100;
    edited.setup.settings.weapons.front().carve_radius += 1;
    Level level = *edited.setup.level;
    level.kinds.push_back(
        {.name = "coin", .size = {8, 8}, .shape = {{{{-4, -4}, {4, -4}, {4, 4}, {-4, 4}}}}});
    edited.setup.level = std::make_shared<Level>(level);

    start(edited);
    EXPECT_THAT(log(), AllOf(HasSubstr("the rules (mine.lua)"), HasSubstr("debris.impulse (600 to 100)"),
                             HasSubstr("the weapon bullet"), HasSubstr("the kind coin")));
    EXPECT_EQ(match->simulation().world().terrain(), dug);
    EXPECT_EQ(match->simulation().setup().settings.debris.impulse, 100);
    match->room.submit(Signal{"any"});
    match->tick();
    EXPECT_EQ(value("loaded"), PublishedValue(true));
    EXPECT_EQ(value("new"), PublishedValue(1.0));
    EXPECT_EQ(value("variable"), PublishedValue(1.0));
    EXPECT_EQ(value("state"), PublishedValue(121.0));

    start(edited);
    EXPECT_THAT(log(), Not(HasSubstr("changes")));
    EXPECT_EQ(tick(), 121U);
}

TEST_F(Saving, AnotherLevelBeginsANewMatchWithTheRulesStateAndKeepsTheOldFile) {
    start();
    match->run(1);
    const std::string id = match->room.match_id();
    stop();
    const std::string old = contents(save);
    start(cellar());
    EXPECT_EQ(tick(), 0U);
    EXPECT_NE(match->room.match_id(), id);
    EXPECT_THAT(log(), AllOf(HasSubstr("cellar is another level (its size differs)"), HasSubstr(kept())));
    match->tick();
    EXPECT_EQ(value("state"), PublishedValue(61.0));
    stop();
    EXPECT_EQ(contents(kept()), old);
    EXPECT_EQ(verify_recording(RecordingFile(save)).answer, Answer::matched);
}

TEST_F(Saving, TheNextLevelFollowsAfterARestartAndIsResumedAfterAnother) {
    start();
    match->room.submit(Signal{"leave"});
    match->run(0.2);
    start();
    ASSERT_EQ(match->room.take_level_request(), "cellar.toml");
    match->room.queue_level(cellar(), "cellar.toml");
    match->room.submit(Signal{"end"});
    match->run(2);
    stop();
    const PublishedValue state = value("state");
    EXPECT_NE(state, value("variable"));

    start();
    EXPECT_TRUE(match->room.was_resumed());
    EXPECT_EQ(match->simulation().setup().level->name, "cellar");
    EXPECT_EQ(value("state"), state);
    EXPECT_FALSE(match->room.take_level_request());
}

TEST_F(Saving, AReportIsGivenOnceItsTickIsOnTheDiskAndAgainAfterEachRestartUntilItIsForgotten) {
    start();
    match->run(0.2);
    match->room.submit(Signal{"report"});
    const std::vector<RulesReport> first = await_reports(2);
    EXPECT_GE(RecordingFile(save).extent().last_tick, first.at(0).tick);
    EXPECT_EQ(first.at(1).id, match->room.match_id() + "-13-1");
    match->room.change_level(cellar(), "cellar.toml");
    stop();

    start();
    const std::vector<RulesReport> again = await_reports(2);
    for (const std::size_t index : {0, 1}) {
        const auto fields = [index](const std::vector<RulesReport>& reports) {
            const RulesReport& report = reports.at(index);
            return std::tuple(report.id, report.tick, report.round, report.name, report.json, report.level);
        };
        EXPECT_EQ(fields(again), fields(first));
    }
    match->room.forget_report(first.at(0).id);
    start();
    EXPECT_EQ(await_reports(1).at(0).id, first.at(1).id);
    match->room.stop();
    match->room.forget_report(first.at(1).id);
    stop();
    start();
    stop();
    EXPECT_THAT(match->room.take_reports(), IsEmpty());
}

TEST_F(Saving, AnEmptyRoomWritesItsNotesBeforeItSleeps) {
    options.pause_when_empty = true;
    Scenario empty = mine();
    empty.commands.clear();
    start(empty);
    step_until([&] { return match->room.idle(); });
    match->room.set_note("host/token", "used");
    EXPECT_FALSE(match->room.idle());
    step_until([&] { return match->room.idle(); });
    EXPECT_EQ(RecordingFile(save).notes().at("host/token"), "used");
    start(cellar());
    EXPECT_EQ(match->room.notes().at("host/token"), "used");
}

TEST_F(Saving, AFullDiskIsToldOfAndHoldsReportsBackUntilANewCheckpointFits) {
    start();
    match->run(1);
    {
        const FullDisk full(100);
        match->room.submit(Signal{"report"});
        step_until([&] { return !match->room.stats().write_failure.empty(); });
        match->run(5);
        EXPECT_THAT(match->room.stats().write_failure, AllOf(HasSubstr(save), HasSubstr("File too large")));
        EXPECT_THAT(match->room.take_reports(), IsEmpty());
        EXPECT_GE(match->room.stats().unsaved_ticks, 300U);
    }
    EXPECT_EQ(await_reports(2).size(), 2U);
    EXPECT_EQ(match->room.stats().write_failure, "");
    EXPECT_EQ(match->room.stats().failed_recordings, 1U);
    EXPECT_THAT(log(), testing::ContainsRegex("writing has failed.*writing works again"));
    const Tick reached = tick();
    start();
    EXPECT_THAT(log(), Not(HasSubstr("lost")));
    EXPECT_EQ(match->simulation().hashes(), unbroken_hashes(
                                                [] {
                                                    Scenario signalled = mine();
                                                    signalled.commands.push_back({60, Signal{"report"}});
                                                    return signalled;
                                                }(),
                                                reached));
}

TEST_F(Saving, ARestartSaysHowMuchAFullDiskHasLost) {
    start();
    match->run(1);
    ASSERT_TRUE(eventually([&] { return RecordingFile(save).extent().last_tick == 60; }));
    {
        const FullDisk full(100);
        match->run(4);
        stop();
    }
    start();
    EXPECT_EQ(tick(), 60U);
    EXPECT_THAT(log(), HasSubstr("at least 240 ticks (4.0 s) after tick 60 are lost"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Saving, ASuspendedCoroutinePutsACheckpointOffButNotForEver) {
    options.checkpoint_every = 30;
    const Scenario scenario = mine(R"(
        local dig, nap = rubble.on_tick, coroutine.wrap(function() coroutine.yield() end)
        function rubble.on_tick() dig(); if ticks == 1 then nap() end end)");
    start(scenario);
    match->run(2);
    start(scenario);
    EXPECT_EQ(match->simulation().hashes(), unbroken_hashes(scenario, 120));
    match->run(60);
    stop();
    const Mask dug = match->simulation().world().terrain();
    start(scenario);
    EXPECT_THAT(log(), HasSubstr("a coroutine was suspended"));
    EXPECT_EQ(match->simulation().world().terrain(), dug);
    match->tick();
    EXPECT_EQ(value("state"), PublishedValue(static_cast<double>(tick())));
}

TEST_F(Saving, ARecordingBeginsAnewAfterAFullDiskAndARestartPrefersTheSave) {
    int files = 0;
    options.recording.next_file = [&] {
        return RecordingTarget{[path = folder / fmt::format("{}.rubble", ++files)] {
            return OutputFile(path, OutputFile::Opening::create);
        }};
    };
    start();
    {
        const FullDisk full(100);
        step_until([&] { return match->room.stats().failed_recordings == 2; });
    }
    step_until([&] { return match->room.stats().write_failure.empty(); });
    stop();
    EXPECT_EQ(verify_recording(RecordingFile(folder / fmt::format("{}.rubble", files))).simulation->hashes(),
              match->simulation().hashes());
    options.resuming.recordings = {folder / "1.rubble"};
    start();
    EXPECT_THAT(log(), HasSubstr("resuming " + save));
}

}  // namespace
}  // namespace rubble
