#include <complex>
#include <csignal>
#include <cstring>
#include <numbers>

#include <gtest/gtest.h>

#include "common/core/files.h"
#include "tests/end_to_end/test_server.h"

namespace rubble {
namespace {

constexpr int screen_width = 640;
constexpr int screen_height = 400;
constexpr std::uint32_t ground_green = 0x00FF00;
constexpr std::uint32_t first_player_blue = 0x2462FF;
constexpr std::uint32_t accent_yellow = 0xFFD24A;
constexpr std::chrono::milliseconds glance_interval(100);

/// An X server of the yard's size, so that a pixel of the screen is a pixel of the level.
struct Desktop : testing::Test {
    void TearDown() override {
        // Killed outright, it would leave its socket behind.
        xvfb.signal(SIGTERM);
        xvfb.wait();
    }

    void xdotool(const Words& arguments) const {
        const Finished done = run_program(joined({"xdotool"}, arguments), variables);
        EXPECT_EQ(done.status, 0) << done.log;
    }

    std::unique_ptr<Process> open(const Words& arguments) const {
        auto client = std::make_unique<Process>(
            joined({client_program, "--size", "640x400", "--json"}, arguments), variables);
        xdotool({"search", "--sync", "--onlyvisible", "--name", "^Rubble$", "mousemove", "320", "100"});
        return client;
    }

    nlohmann::json quit(Process& client) const {
        xdotool({"key", "Escape"});
        EXPECT_EQ(client.wait(), 0) << client.log();
        return nlohmann::json::parse(client.output());
    }

    /// Where the screen shows a colour within an area. The file ends in its pixels, as blue, green, red,
    /// unused.
    std::vector<Pixel> find(std::uint32_t color, Rect area) const {
        const Bytes file = read_file(folder / "Xvfb_screen0", 1 << 24);
        const std::uint8_t* const pixels =
            &file.at(file.size() - std::size_t{4} * screen_width * screen_height);
        std::vector<Pixel> places;
        for (int y = area.y; y < area.bottom(); ++y) {
            for (int x = area.x; x < area.right(); ++x) {
                const std::uint8_t* const p = pixels + 4 * (y * screen_width + x);
                if (static_cast<std::uint32_t>(p[2] << 16 | p[1] << 8 | p[0]) == color)
                    places.push_back({x, y});
            }
        }
        return places;
    }

    bool comes_to_show(std::uint32_t color, Rect area, bool shown = true) const {
        return eventually([&] { return find(color, area).empty() != shown; }, glance_interval);
    }

    TemporaryFolder folder;
    Process xvfb{{"Xvfb", "-displayfd", "1", "-screen", "0", "640x400x24", "-nolisten", "tcp", "-noreset",
                  "-fbdir", folder.path().string()}};
    // Mesa keeps memory until the process ends, which a leak checker takes for a fault.
    Words variables{"DISPLAY=:" + xvfb.wait_for(R"(^(\d+)$)"), "LP_NUM_THREADS=0",
                    "LSAN_OPTIONS=detect_leaks=0", "ALSOFT_DRIVERS=null"};
};

TEST_F(Desktop, KeysMoveTheCharacterAndTheMouseCarvesAndShoots) {
    TestServer server({folder.write("field.toml", R"(
        world = {width = 640, height = 400}
        object = [{class = "terrain", color = "#00FF00", x = 0, y = 280, width = 640, height = 120},
                  {class = "solid", x = 400, y = 260, width = 20, height = 20},
                  {class = "breakable", x = 384, y = 96, width = 32, height = 32},
                  {class = "spawn", x = 300, y = 260}])")});
    Spectator& spectator = server.watch();
    const std::unique_ptr<Process> client = open({server.address});
    ASSERT_TRUE(comes_to_show(first_player_blue, {290, 260, 20, 20}));

    xdotool({"keydown", "d"});
    ASSERT_TRUE(comes_to_show(first_player_blue, {390, 260, 10, 20}));
    ASSERT_TRUE(spectator.watch_until([&] {
        return spectator.view().characters.size() == 1 &&
               spectator.view().characters[0].state.centre.x == 395;
    }));
    xdotool({"keyup", "d"});
    EXPECT_TRUE(find(first_player_blue, {290, 260, 20, 20}).empty());

    const Rect crater{190, 290, 20, 20};
    EXPECT_GT(find(ground_green, crater).size(), 300U);
    xdotool({"mousemove", "200", "290", "click", "3"});
    EXPECT_TRUE(comes_to_show(ground_green, crater, false));

    xdotool({"mousemove", "400", "112", "click", "1"});
    ASSERT_TRUE(spectator.watch_until([&] { return spectator.seen(EventType::tile_broken) == 1; }));
    xdotool({"key", "3", "keydown", "space"});
    ASSERT_TRUE(spectator.watch_until([&] {
        const CharacterView& player = spectator.view().characters.at(0);
        return player.weapon == 2 && !player.state.grounded;
    }));
    xdotool({"keyup", "space"});
    EXPECT_LT(quit(*client)["terrain"]["solid_pixels"], 640 * 120 - 1500);
}

TEST_F(Desktop, TheRulesOggSoundIsHeardAtItsPitchOnItsSide) {
    ASSERT_EQ(run_program({"ffmpeg", "-f", "lavfi", "-i", "sine=660:d=0.4", folder / "horn.ogg"}).status, 0);
    folder.write("horn.lua", "rubble.every(0.5, function() rubble.sound('horn', {x = 640, y = 200}) end)");
    TestServer server({folder.write("horn.toml", R"(
        rules = "horn.lua"
        world = {width = 640, height = 400}
        sounds.horn = {file = "horn.ogg", volume = 4})")});
    const std::string heard = folder.write("heard.wav", "");
    variables.back() = "ALSOFT_DRIVERS=wave";
    variables.push_back(
        "ALSOFT_CONF=" +
        std::string(folder.write(
            "alsoft.conf",
            "channels=stereo\nsample-type=int16\nfrequency=22050\n[wave]\nfile=" + heard + "\n")));
    const std::unique_ptr<Process> client = open({server.address, "--spectate"});

    // The amplitude of a pitch in one channel's last tenth of a second.
    Bytes file;
    const auto strength = [&](double hz, std::size_t channel) {
        constexpr std::size_t frames = 2205;
        if (file.size() < 8 * frames) return 0.0;
        std::array<std::array<std::int16_t, 2>, frames> samples;
        std::memcpy(samples.data(), &file[file.size() / 4 * 4 - sizeof samples], sizeof samples);
        std::complex<double> sum;
        for (std::size_t i = 0; i < frames; ++i)
            sum += std::polar(1.0, 2 * std::numbers::pi * hz * static_cast<double>(i) / 22050) *
                   (samples[i][channel] / 32768.0);
        return 2 * std::abs(sum) / frames;
    };
    ASSERT_TRUE(eventually(
        [&] {
            file = read_file(heard, 1 << 26);
            return strength(660, 1) > 0.2;
        },
        glance_interval));
    EXPECT_GT(strength(660, 1), 2 * strength(660, 0));
    EXPECT_LT(strength(990, 1), 0.02);
    quit(*client);
}

TEST_F(Desktop, UpClimbsALadderWithoutJumpingAndDownComesBack) {
    TestServer server({folder.write("ladder.toml", R"(
        world = {width = 640, height = 400}
        object = [{class = "terrain", x = 0, y = 280, width = 640, height = 120}, {class = "spawn", x = 300, y = 260},
                  {class = "zone", name = "ladder", x = 280, y = 180, width = 40, height = 100, climb = true}])")});
    Spectator& spectator = server.watch();
    const std::unique_ptr<Process> client = open({server.address});
    int highest = screen_height;
    const auto comes_to = [&](int y) {
        return spectator.watch_until([&] {
            if (spectator.view().characters.empty()) return false;
            const int now = spectator.view().characters[0].state.centre.y;
            highest = std::min(highest, now);
            return now == y;
        });
    };
    xdotool({"keydown", "Up"});
    ASSERT_TRUE(comes_to(170));
    const Tick at_top = spectator.view().tick;
    ASSERT_TRUE(spectator.watch_until([&] { return spectator.view().tick > at_top + 10; }));
    EXPECT_EQ(spectator.view().characters[0].state.centre.y, 170);
    xdotool({"keyup", "Up", "keydown", "Down"});
    EXPECT_TRUE(comes_to(270));
    xdotool({"keyup", "Down"});
    EXPECT_EQ(highest, 170);
    quit(*client);
}

TEST_F(Desktop, APlayerChatsAndAnswersMenusWithoutMovingOrShooting) {
    folder.write("shop.lua", R"(
        local function offer(player) rubble.menu(player, "buy", "Shop", {"rope", "a \"hat\""}) end
        rubble.on_join = offer
        function rubble.on_command(player, name, args)
            rubble.publish(name, args.choice or args.text)
            if name == "say" then offer(player) end
        end)");
    TestServer server({folder.write("shop.toml", R"(
        rules = "shop.lua"
        world = {width = 640, height = 400}
        object = [{class = "terrain", x = 0, y = 280, width = 640, height = 120}, {class = "spawn", x = 300, y = 260}])")});
    Spectator& spectator = server.watch();
    const auto comes_to_publish = [&](const std::string& key, const std::string& value) {
        return spectator.watch_until([&] {
            const auto& values = spectator.view().values;
            return values.contains(key) && values.at(key) == PublishedValue(value);
        });
    };
    const std::unique_ptr<Process> client = open({server.address});
    const Rect menu_title{290, 118, 50, 20};
    ASSERT_TRUE(comes_to_show(accent_yellow, menu_title));
    xdotool({"key", "2"});
    ASSERT_TRUE(comes_to_publish("buy", "a \"hat\""));
    ASSERT_TRUE(comes_to_show(accent_yellow, menu_title, false));

    xdotool({"type", "tDad 2x"});
    xdotool({"key", "BackSpace", "Return"});
    ASSERT_TRUE(comes_to_publish("say", "Dad 2"));
    ASSERT_TRUE(comes_to_show(accent_yellow, menu_title));
    xdotool({"mousemove", "450", "156", "click", "1"});
    ASSERT_TRUE(comes_to_publish("buy", "rope"));

    EXPECT_EQ(spectator.seen(EventType::fired), 0);
    const nlohmann::json player = quit(*client)["characters"][0];
    EXPECT_EQ(player["x"], 300);
    EXPECT_EQ(spectator.view().characters.at(0).weapon, 0);
}

TEST_F(Desktop, TheViewerStepsSkipsAndScrubs) {
    const std::string recording = record_yard(folder);
    const auto tick_after = [&](const Words& gesture) {
        const std::unique_ptr<Process> viewer = open({recording, "--tick", "100"});
        xdotool(gesture);
        return quit(*viewer)["tick"].get<int>();
    };
    EXPECT_EQ(tick_after({"key", "period"}), 101);
    EXPECT_EQ(tick_after({"key", "comma"}), 99);
    EXPECT_EQ(tick_after({"key", "Right"}), 400);
    EXPECT_NEAR(tick_after({"mousemove", "349", "380", "click", "1"}), 300, 2);
}

}  // namespace
}  // namespace rubble
