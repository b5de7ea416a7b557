#include "server/host/config/config.h"

#include "common/core/error.h"
#include "server/host/rooms/tick_schedule.h"
#include "tests/server/host/running_server.h"

namespace rubble {

using testing::HasSubstr;
using testing::Not;

struct Config : testing::Test {
    ServerConfig load(Flags flags, const Environment& environment = {}, const std::string& tables = "") {
        flags["level"] = {folder.write("flat.toml", flat_scenario() + tables)};
        OptionValues values(flags, environment);
        ServerConfig config = load_config(values, environment);
        text = config_text(config, values);
        return config;
    }

    std::string error_of(const Flags& flags, const Environment& environment = {},
                         const std::string& tables = "") {
        try {
            load(flags, environment, tables);
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    }

    TemporaryFolder folder;
    std::string text;
};

TEST_F(Config, FlagsWinOverVariablesAndVariablesOverTheScenario) {
    const std::string tables = "[server]\nlisten = ':1'\n";
    EXPECT_EQ(load({}).listen.port, 7777);
    EXPECT_EQ(load({}, {}, tables).listen.port, 1);
    EXPECT_EQ(load({}, {{"RUBBLE_LISTEN", ":2"}}, tables).listen.port, 2);
    EXPECT_EQ(load({{"listen", {"3"}}}, {{"RUBBLE_LISTEN", ":2"}}, tables).listen.port, 3);
}

TEST_F(Config, SettingsAreLaidOverEachOtherKeyByKey) {
    const DebrisSettings debris =
        load({{"set", {"debris.lifetime=3"}}},
             {{"RUBBLE_SET", "debris.lifetime=2, debris.impulse=20"}, {"RUBBLE_DEBRIS_BLOCKS_PER_SIDE", "4"}},
             "[settings.debris]\nlifetime = 1\nimpulse = 10\nblocks_per_side = 2\nmax_blocks = 7\n")
            .rooms[0]
            .scenario.setup.settings.debris;
    EXPECT_EQ(std::tuple(debris.lifetime, debris.impulse, debris.blocks_per_side, debris.max_blocks),
              std::tuple(3, 20, 4, 7));
}

TEST_F(Config, ARetiredKeyGetsOneWarningWhereverItIsGivenAndChangesNothing) {
    const Scenario scenario =
        load({{"set", {"Debris.Solver=tiers"}}}, {{"RUBBLE_DEBRIS_RIGID_BUDGET", "500"}},
             "[settings.debris]\nsolver = 'tiers'\n")
            .rooms[0]
            .scenario;
    EXPECT_TRUE(scenario.setup.settings == Settings());
    for (const std::string key : {"debris.solver", "debris.rigid_budget"})
        EXPECT_THAT(scenario.warnings, testing::Contains(HasSubstr(key + " is retired")).Times(1));
}

TEST_F(Config, AScenariosPathsAreRelativeToItAndItsSecretsAreNeverPrinted) {
    folder.write("secret", "\xEF\xBB\xBFsesame \r\n");
    folder.write("wide.toml", flat_scenario(640));
    const ServerConfig config =
        load({}, {}, "[server]\nPassword_File = 'secret'\nroom = 'a, b=wide.toml'\ndrain = 30.0\n");
    EXPECT_EQ(config.listener.password, "sesame");
    EXPECT_EQ(config.rooms.at(1).scenario.setup.level->bounds.width, 640);
    EXPECT_EQ(config.drain, std::chrono::seconds(30));
    EXPECT_THAT(text, HasSubstr("server.password_file"));
    EXPECT_THAT(text, Not(HasSubstr("sesame")));
}

TEST_F(Config, ASecretIsReadAsEditorsAndShellsSaveIt) {
    const auto with_password = [&](const std::string& saved) {
        return Flags{{"password-file", {folder.write("secret", saved)}}};
    };
    for (const char* saved : {"open sesame", "open sesame \r\n", "\n\topen sesame\n \n\n", "open sesame\r"})
        EXPECT_EQ(load(with_password(saved)).listener.password, "open sesame");
    EXPECT_THAT(error_of(with_password("open\nsesame")), HasSubstr("several lines"));
    EXPECT_THAT(error_of(with_password("s\xE9same")), HasSubstr("save it as UTF-8"));
    EXPECT_THAT(error_of(with_password(std::string("\xFF\xFEs\0", 4))), HasSubstr("UTF-16"));
    const Key key = random_key();
    const std::string saved = key_text(key) + " \r\n\r\n";
    EXPECT_EQ(load({{"key-file", {folder.write("key", saved)}}}).listener.secret_key, key);
    EXPECT_EQ(load({{"token-key", {saved}}}).listener.token_key, key);
    EXPECT_EQ(load({}, {{"RUBBLE_REPORTS", "http://127.0.0.1:1/\n"}}).report_url, "http://127.0.0.1:1/");
}

TEST_F(Config, ReportsGoToAFileOrToAUrlWhoseSecretsAreNeverPrinted) {
    EXPECT_EQ(load({}, {}, "[server]\nreports = 'out.jsonl'\n").report_file, folder / "out.jsonl");
    const std::string url = "https://game:sesame@127.0.0.1:1/results?key=sesame";
    EXPECT_EQ(load({}, {}, "[server]\nreports = '" + url + "'\n").report_url, url);
    EXPECT_THAT(text, testing::AllOf(HasSubstr("https://127.0.0.1:1/results"), Not(HasSubstr("sesame"))));
    EXPECT_THAT(error_of({{"reports", {"ftp://127.0.0.1/"}}}),
                HasSubstr("--reports: a URL must begin with http"));
    EXPECT_THAT(error_of({{"reports", {"http://127.0.0.1:port/"}}}), HasSubstr("the URL is malformed"));
    EXPECT_THAT(error_of({{"reports", {"localhost:9/results"}}}), HasSubstr("neither a file"));
}

TEST_F(Config, ABanFileMayBeEmptyOrWrittenByHandAndEachMistakeInItIsNamed) {
    const auto with_bans = [&](const std::string& bans) {
        return Flags{{"ban-file", {folder.write("bans", bans)}}};
    };
    EXPECT_EQ(load(with_bans("\xEF\xBB\xBF\r\n")).bans.size(), 0U);
    EXPECT_EQ(load(with_bans(R"({"bans": [{"address": " 192.0.2.1 "}]})")).bans.size(), 1U);
    EXPECT_THAT(error_of(with_bans(std::string("\xFF\xFE{\0}\0", 6))), HasSubstr("UTF-16"));
    EXPECT_EQ(load(with_bans("\xEF\xBB\xBF{\"bans\": [{\"address\": \"192.0.2.1\"}]}\r\n")).bans.size(), 1U);
    EXPECT_THAT(error_of(with_bans("{\n\"bans\": [,]}")),
                HasSubstr("bans: it is not JSON: parse error at line 2"));
    EXPECT_THAT(error_of(with_bans(std::string(100'000, '[') + std::string(100'000, ']'))),
                HasSubstr("the form"));
    EXPECT_THAT(error_of(with_bans(R"({"bans": [{"address": "::1"}, "::2"]})")), HasSubstr("bans[1] needs"));
    EXPECT_THAT(error_of(with_bans(R"({"bans": [{"address": "ann"}]})")), HasSubstr("no IPv4 or IPv6"));
}

TEST_F(Config, ASaveAndItsIntervalComeFromAFlagAVariableOrTheScenario) {
    EXPECT_EQ(load({}).checkpoint_every, 18'000U);
    const ServerConfig config =
        load({}, {{"RUBBLE_CHECKPOINT_EVERY", "0.5"}}, "[server]\nsave = 'w.rubble'\n");
    EXPECT_EQ(config.save, folder / "w.rubble");
    EXPECT_EQ(config.checkpoint_every, 30U);
    for (const char* interval : {"0", "nan", "5m"})
        EXPECT_THAT(error_of({{"checkpoint-every", {interval}}}), HasSubstr("not a number of seconds"));
    EXPECT_THAT(error_of({{"save", {folder.path()}}}), HasSubstr("is not a file"));
    EXPECT_THAT(error_of({{"save", {folder / "w"}}, {"record", {folder / "./w"}}}),
                HasSubstr("a file of its own"));
}

TEST_F(Config, HttpIsOnLoopbackUnlessAHostIsGiven) {
    EXPECT_EQ(load({{"http", {":9"}}}).http->host, "127.0.0.1");
    EXPECT_EQ(load({{"http", {"[::]:9"}}}).http->host, "::");
}

TEST_F(Config, EachMistakeIsNamedWithItsOrigin) {
    EXPECT_THAT(error_of({{"ticks", {"-1"}}}), HasSubstr("--ticks: \"-1\" is not a whole number"));
    EXPECT_THAT(error_of({}, {{"RUBBLE_LISTEN", "host:70000"}}), HasSubstr("RUBBLE_LISTEN: "));
    EXPECT_THAT(error_of({}, {}, "[server]\nthreads = 1000\n"), HasSubstr("flat.toml: server.threads: "));
    EXPECT_THAT(error_of({}, {}, "[server]\nlisen = ':1'\n"), HasSubstr("did you mean \"listen\""));
    EXPECT_THAT(error_of({}, {}, "[server]\noverwrite = true\n"), HasSubstr("no key \"overwrite\""));
    EXPECT_THAT(error_of({{"room", {"a", "A"}}}), HasSubstr("two rooms"));
    EXPECT_THAT(error_of({{"room", {"../a"}}}), HasSubstr("a room's name"));
    EXPECT_THAT(error_of({{"record-quota", {"5"}}}), HasSubstr("needs --record-dir"));
    EXPECT_THAT(error_of({{"password-file", {folder.write("empty", "\n")}}}),
                HasSubstr("empty: the file is empty"));
    EXPECT_THAT(error_of({{"key-file", {folder.write("key", "abc")}}}), HasSubstr("64 hexadecimal digits"));
    EXPECT_THAT(error_of({}, {{"AGONES_SDK_HTTP_PORT", "x"}}), HasSubstr("AGONES_SDK_HTTP_PORT"));
    EXPECT_THAT(load({}, {{"RUBBLE_LISEN", ":1"}}).warnings,
                testing::ElementsAre(HasSubstr("RUBBLE_LISTEN")));
}

TEST(TickSchedule, KeepsSixtyTicksASecondWithoutDrift) {
    TickSchedule schedule;
    schedule.restart({});
    for (int tick = 0; tick < 60 * 3600; ++tick)
        schedule.note_tick(schedule.due(), schedule.due() + std::chrono::milliseconds(3));
    EXPECT_EQ(schedule.due(), Instant(std::chrono::hours(1)));
    EXPECT_EQ(schedule.stats().overruns, 0U);
    EXPECT_EQ(schedule.stats().counts[5], 60U * 3600);
}

TEST(TickSchedule, CatchesUpABoundedNumberOfTicksAfterAStall) {
    TickSchedule schedule;
    schedule.restart({});
    const Instant now(std::chrono::seconds(10));
    EXPECT_EQ(schedule.note_tick({}, now), 599 - TickSchedule::max_catch_up_ticks);
    int ticks = 0;
    for (; schedule.due() + std::chrono::microseconds(1) < now; ++ticks) schedule.note_tick(now, now);
    EXPECT_EQ(ticks, TickSchedule::max_catch_up_ticks);
    EXPECT_GT(schedule.stats().overruns, 0U);
}

TEST(Quota, DeletesTheOldestOfItsOwnByNameAndSparesWhatIsBeingWritten) {
    const TemporaryFolder folder;
    const Simulation simulation(builtin_scenario().setup);
    const Recorder open(folder / "a-20300101T000000Z-9.rubble", simulation);
    ASSERT_TRUE(eventually([&] { return open.file_bytes() > 0; }));
    const auto later = std::filesystem::file_time_type::clock::now() + std::chrono::hours(1);
    // The files dwarf the open recording, which may still be growing.
    constexpr std::uintmax_t unit_bytes = 10'000'000;
    for (const int number : {3, 1, 2}) {
        const std::string path = folder.write("b-20300101T000000Z-" + std::to_string(number) + ".rubble", "");
        std::filesystem::resize_file(path, unit_bytes);
        std::filesystem::last_write_time(path, later - std::chrono::seconds(number));
    }
    std::filesystem::resize_file(folder.write("keepsake.rubble", ""), 5 * unit_bytes);
    enforce_quota(folder.path(), unit_bytes * 3 / 2, {});
    EXPECT_THAT(recordings_in(folder.path()),
                testing::UnorderedElementsAre(HasSubstr("Z-9."), HasSubstr("Z-3."), HasSubstr("keepsake")));
}

TEST(Quota, SparesTheFileThatARoomWouldResumeFrom) {
    const TemporaryFolder folder;
    const Simulation simulation(builtin_scenario().setup);
    for (const char* name : {"a-20300101T000000Z-9", "a-20300101T000000Z-10", "gone-20300101T000001Z-1"})
        Recorder(folder / (name + std::string(".rubble")), simulation).wait();
    folder.write("a-20300101T000002Z-11.rubble", "\x89RUB");
    enforce_quota(folder.path(), 1, {"a"});
    EXPECT_THAT(recordings_in(folder.path()), testing::ElementsAre(HasSubstr("Z-10.")));
}

}  // namespace rubble
