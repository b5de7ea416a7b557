#include <gmock/gmock.h>

#include "common/core/files.h"
#include "common/core/png.h"
#include "tests/end_to_end/test_server.h"

namespace rubble {
namespace {

struct RecordedYard : testing::Test {
    Finished show(const Words& arguments, const Words& variables = {"DISPLAY"}) const {
        return run_program(joined({client_program, recording}, arguments), variables);
    }

    Image picture(const std::string& name) const { return decode_png(read_file(folder / name, 1 << 24)); }

    TemporaryFolder folder;
    std::string recording = record_yard(folder);
};

TEST_F(RecordedYard, AnyTickGivesItsStateAndItsBarePicture) {
    for (const int tick : {30, 31}) {
        const Finished shown = show({"--tick", std::to_string(tick), "--headless", "--bare", "--screenshot",
                                     folder / "bare.png", "--json"});
        ASSERT_EQ(shown.status, 0) << shown.log;
        EXPECT_EQ(nlohmann::json::parse(shown.output)["tick"], tick);
        const Image bare = picture("bare.png");
        EXPECT_EQ(std::pair(bare.width, bare.height), std::pair(640, 400));
        EXPECT_EQ(bare.at(5, 5).alpha, 0);
        EXPECT_EQ(bare.at(100, 310).alpha, tick == 30 ? 255 : 0);
    }
}

TEST_F(RecordedYard, ExportsAFrameForEachStepAndKeepsEarlierFrames) {
    const Words arguments{"--export", folder / "frames", "--tick", "20",     "--seconds",
                          "0.5",      "--fps",           "10",     "--size", "320x200"};
    ASSERT_EQ(show(arguments).status, 0);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "frames"), {}), 5);
    EXPECT_EQ(picture("frames/frame-000000.png").at(50, 162).red, 0);
    EXPECT_NE(picture("frames/frame-000004.png").at(50, 162), picture("frames/frame-000000.png").at(50, 162));
    EXPECT_EQ(show(arguments).status, 2);
}

TEST_F(RecordedYard, ExportsAGifAndAVideoUnderAnyName) {
    for (const char* const name : {"a b:$(c);'.gif", "odd.mp4"}) {
        const Finished exported = show({"--export", folder / name, "--speed", "32", "--size", "161x101"});
        ASSERT_EQ(exported.status, 0) << exported.log;
        const Finished probe =
            run_program({"ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames",
                         "-of", "csv=p=0", "file:" + folder / name});
        EXPECT_EQ(probe.output, "10\n") << name;
    }
    const Finished without = show({"--export", folder / "a.gif"}, {"PATH=" + folder.path().string()});
    EXPECT_EQ(without.status, 2);
    EXPECT_THAT(without.log, testing::HasSubstr("cannot run ffmpeg"));
}

TEST_F(RecordedYard, AFullDiskIsAnErrorAndLeavesNoCutPicture) {
    const std::string picture = folder.write("a.png", "precious");
    const Finished shown = run_program(
        {"prlimit", "--fsize=2000", client_program, recording, "--headless", "--screenshot", picture});
    EXPECT_EQ(shown.status, 2);
    EXPECT_THAT(shown.log, testing::HasSubstr("a.png: cannot write it: File too large"));
    EXPECT_EQ(text_of(read_file(picture, 1 << 20)), "precious");
    EXPECT_EQ(
        run_program({"sh", "-c", R"("$0" "$1" --headless --json >/dev/full)", client_program, recording})
            .status,
        2);
}

TEST_F(RecordedYard, ACutFilePlaysAsFarAsItGoes) {
    std::filesystem::resize_file(recording, std::filesystem::file_size(recording) - 200);
    const Finished shown = show({"--headless", "--json"});
    EXPECT_EQ(shown.status, 0);
    EXPECT_THAT(shown.log, testing::HasSubstr("cut short"));
    EXPECT_LT(nlohmann::json::parse(shown.output)["tick"], 600);
}

TEST_F(RecordedYard, BadInputGetsOneMessageAndStatusTwo) {
    const std::string server = "127.0.0.1:" + std::to_string(TestServer().port);
    const std::vector<std::pair<Words, std::string>> cases{
        {{}, "TARGET"},
        {{folder / "missing.rubble"}, "missing.rubble"},
        {{folder.write("text.rubble", "hello")}, "text.rubble"},
        {{recording, "--headless", "--tick", "601"}, "ends at tick 600"},
        {{recording, "--headless", "--tick", "-1"}, "--tick"},
        {{recording, "--bot"}, "--bot needs a server"},
        {{recording, "--bare"}, "--screenshot"},
        {{recording, "--headless", "--screenshot", recording}, "the recording itself"},
        {{recording, "--headless", "--screenshot", folder / "no/a.png"}, "no folder"},
        {{recording, "--size", "9x9"}, "WIDTHxHEIGHT"},
        {{recording}, "--headless"},
        {{"127.0.0.1:70000"}, "port"},
        {{server, "--tick", "3"}, "--tick needs a recording"},
        {{server, "--seconds", "nan"}, "--seconds"},
        {{server, "--link", "los=5"}, "loss"},
        {{server, "--server-key", "abc"}, "--server-key"},
        {{server, "--password-file", folder / "none"}, "none"},
        {{server, "--bot", "--spectate"}, "--spectate"}};
    for (const auto& [arguments, cause] : cases) {
        const Finished refused = run_program(joined({client_program}, arguments), {"DISPLAY"});
        EXPECT_EQ(refused.status, 2) << cause;
        EXPECT_THAT(refused.log, testing::HasSubstr(cause));
        EXPECT_EQ(std::ranges::count(refused.log, '\n'), 1) << refused.log;
    }
}

}  // namespace
}  // namespace rubble
