#include <array>
#include <cmath>
#include <memory>
#include <thread>

#include <gmock/gmock.h>
#include <rubble_client.h>

#include "tests/client/library/listing.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

using testing::HasSubstr;

constexpr std::string_view library_scenario = R"(
ticks = 120
rules = "rules.lua"
world = {width = 320, height = 256}
settings.match.teams = 2
object = [{class = "terrain", color = "#00FF00", x = 0, y = 200, width = 320, height = 56},
          {class = "breakable", x = 32, y = 32, width = 64, height = 32},
          {class = "seesaw", name = "plank", x = 100, y = 100, width = 80, height = 10},
          {class = "enemy", name = "ogre", x = 200, y = 180, width = 20, height = 20}]
at = [{tick = 0, do = "join", player = "ann", x = 280, y = 180},
      {tick = 30, do = "carve", x = 50, y = 200, radius = 10},
      {tick = 30, do = "shatter", column = 1, row = 1},
      {tick = 30, do = "shoot", x = 10, y = 10, vx = 60, vy = 0}]
)";

struct OpenRecording : testing::Test {
    void SetUp() override {
        folder.write(
            "rules.lua",
            "function rubble.on_start() rubble.publish('a', true) rubble.publish('b', 2.5) "
            "rubble.publish('c', 'text') rubble.publish('d', -76561198000000001) rubble.publish('e', 7) end");
        const Finished run =
            run_program({std::string(RUBBLE_BIN_DIR) + "/rubble-replay", "run",
                         folder.write("a.toml", library_scenario), "--record", folder / "a.rubble"});
        ASSERT_EQ(run.status, 0) << run.log;
        client = rubble_open_recording((folder / "a.rubble").c_str());
        ASSERT_NE(client, nullptr) << rubble_last_error();
        ASSERT_EQ(rubble_seek(client, 30), 0);
    }
    void TearDown() override { rubble_close(client); }

    template <typename Item, typename Get, typename... Arguments>
    std::vector<Item> list(Get get, Arguments... arguments) const {
        return list_of<Item>(client, get, arguments...);
    }

    int layer_with(RubbleRole role) const {
        const auto layers = list<RubbleLayer>(rubble_get_layers);
        return static_cast<int>(std::ranges::find(layers, role, &RubbleLayer::role) - layers.begin());
    }

    TemporaryFolder folder;
    RubbleClient* client = nullptr;
};

TEST_F(OpenRecording, GivesTheMatchAsPlainArrays) {
    RubbleMatch match;
    ASSERT_EQ(rubble_get_match(client, &match, sizeof match), 0);
    EXPECT_EQ(match.bounds.width, 320);
    EXPECT_EQ(list<int32_t>(rubble_get_team_scores), std::vector({0, 0}));
    EXPECT_STREQ(list<RubbleWeapon>(rubble_get_weapons).at(1).name, "bazooka");

    const RubbleCharacter ann = list<RubbleCharacter>(rubble_get_characters).at(0);
    EXPECT_STREQ(ann.name, "ann");
    EXPECT_EQ(std::pair(ann.centre.x, ann.centre.y), std::pair(280.0F, 190.0F));

    const auto bodies = list<RubbleBody>(rubble_get_bodies);
    ASSERT_EQ(bodies.size(), 2U);
    EXPECT_EQ(bodies[0].origin.x, 140);
    EXPECT_EQ(bodies[1].kind, RUBBLE_ENEMY);
    const RubbleFigure plank = list<RubbleFigure>(rubble_get_body_figures, bodies[0].id).at(0);
    ASSERT_EQ(plank.outline_count, 4);
    EXPECT_EQ(std::abs(plank.outline[0].x), 40);
    EXPECT_THAT(rubble_state_json(client), HasSubstr(R"("tick":30)"));
}

TEST_F(OpenRecording, ThePresenterLaysOutWithTheCallersWidthsAndSteersByItsEvents) {
    RubblePresentation shown;
    EXPECT_EQ(rubble_present(client, &shown, sizeof shown), -1);
    EXPECT_THAT(rubble_last_error(), HasSubstr("rubble_set_viewport"));
    RubbleViewport viewport{.width = 390, .height = 0, .touch = 1, .buttons = "Leave"};
    EXPECT_EQ(rubble_set_viewport(client, &viewport, sizeof viewport), -1);
    viewport.height = 720;
    ASSERT_EQ(rubble_set_viewport(client, &viewport, sizeof viewport), 0);
    rubble_set_speed(client, 0);
    const auto tap = [&](std::string_view name) {
        ASSERT_EQ(rubble_present(client, &shown, sizeof shown), 0) << rubble_last_error();
        const auto regions = list<RubbleRegion>(rubble_get_regions);
        const auto found = std::ranges::find(regions, name, &RubbleRegion::name);
        ASSERT_NE(found, regions.end()) << name;
        const RubblePoint at{static_cast<float>(found->box.x + found->box.width / 2.0),
                             static_cast<float>(found->box.y + 9)};
        for (const int kind : {RUBBLE_TOUCH_DOWN, RUBBLE_TOUCH_UP}) {
            const RubbleDeviceEvent event{.kind = kind, .at = at};
            EXPECT_EQ(rubble_put_device_event(client, &event, sizeof event), RUBBLE_ANSWER_USED);
        }
        rubble_poll(client);
    };
    tap("menu_button");
    tap("button:Leave");
    rubble_present(client, &shown, sizeof shown);
    EXPECT_STREQ(shown.pressed, "Leave");

    for (const RubbleUnmeasured& each : list<RubbleUnmeasured>(rubble_get_unmeasured))
        ASSERT_EQ(rubble_set_text_width(client, each.text, 2), 0);
    EXPECT_THAT(list<RubbleUnmeasured>(rubble_get_unmeasured), testing::IsEmpty());
    int pictures = 0;
    for (const RubbleShape& shape : list<RubbleShape>(rubble_get_shapes)) {
        if (shape.text == std::string_view("Leave")) {
            EXPECT_FLOAT_EQ(shape.size.x, 2 * shape.text_size);
        }
        if (shape.kind != RUBBLE_SHAPE_PICTURE) continue;
        RubblePicture picture{};
        EXPECT_EQ(rubble_get_picture(client, shape.picture, &picture, sizeof picture), 0);
        EXPECT_EQ(picture.width, shape.source.width);
        ++pictures;
    }
    EXPECT_GT(pictures, 3);

    tap("timeline");
    RubbleStatus status;
    rubble_get_status(client, &status, sizeof status);
    EXPECT_NEAR(status.time_ticks, 60, 1);
}

TEST_F(OpenRecording, AfterASeekThePresenterHasTheEventsJustBeforeButPlayingAloneIsHeard) {
    const RubbleViewport viewport{.width = 640, .height = 400};
    rubble_set_viewport(client, &viewport, sizeof viewport);
    RubblePresentation shown;
    for (const uint32_t from : {0, 120}) {
        rubble_seek(client, from);
        rubble_seek(client, 39);
        rubble_present(client, &shown, sizeof shown);
        const auto events = list<RubbleEvent>(rubble_get_recent_events);
        EXPECT_EQ(std::ranges::count(events, std::string_view("carved"), &RubbleEvent::type), 1);
        EXPECT_THAT(list<RubbleSound>(rubble_get_sounds), testing::IsEmpty());
    }
    rubble_seek(client, 30);
    ASSERT_TRUE(eventually([&] {
        rubble_poll(client);
        rubble_present(client, &shown, sizeof shown);
        return rubble_get_sounds(client, nullptr, 0, 0) > 0;
    }));
    RubbleSoundClip clip{};
    ASSERT_EQ(rubble_get_sound_clip(client, list<RubbleSound>(rubble_get_sounds)[0].clip, &clip, sizeof clip),
              0);
    EXPECT_GT(clip.count, 100);
    EXPECT_EQ(rubble_get_sound_clip(client, 1000, &clip, sizeof clip), -1);
}

TEST_F(OpenRecording, GivesWhatTheRulesPublished) {
    const auto values = list<RubbleValue>(rubble_get_values);
    ASSERT_EQ(values.size(), 5U);
    EXPECT_EQ(std::pair(values[0].kind, values[0].number), std::pair(int32_t{RUBBLE_BOOLEAN}, 1.0));
    EXPECT_EQ(std::pair(values[1].kind, values[1].number), std::pair(int32_t{RUBBLE_NUMBER}, 2.5));
    EXPECT_STREQ(values[2].key, "c");
    EXPECT_STREQ(values[2].text, "text");
    EXPECT_EQ(std::pair(values[3].kind, values[3].number),
              std::pair(int32_t{RUBBLE_NUMBER}, -76561198000000001.0));
    EXPECT_EQ(values[3].integer, -76561198000000001);
    EXPECT_EQ(values[4].integer, 7);
    EXPECT_EQ(values[1].integer, 0);
}

TEST_F(OpenRecording, TellsWhatChangedAndWhatToDrawThere) {
    const RubbleRect all{0, 0, 320, 256};
    const RubbleRect crater{50, 209, 1, 3};
    std::array<std::uint8_t, 3> ground{};
    EXPECT_EQ(list<RubbleRect>(rubble_get_changes).at(0).width, 320);
    EXPECT_EQ(list<RubbleFigure>(rubble_get_layer_figures, layer_with(RUBBLE_BREAKABLE), &all).size(), 2U);

    ASSERT_EQ(rubble_seek(client, 31), 0);
    EXPECT_TRUE(std::ranges::any_of(list<RubbleRect>(rubble_get_changes), [](RubbleRect rect) {
        return rect.x <= 40 && rect.x + rect.width > 60 && rect.y <= 200 && rect.y + rect.height > 210;
    }));
    ASSERT_EQ(rubble_read_ground(client, &crater, ground.data(), ground.size()), 0);
    EXPECT_THAT(ground, testing::ElementsAre(RUBBLE_GROUND_ORIGINAL, RUBBLE_GROUND_ORIGINAL, 7));
    EXPECT_THAT(list<RubbleEvent>(rubble_get_events),
                testing::Contains(testing::Field(&RubbleEvent::type, testing::StrEq("carved"))));
    EXPECT_EQ(list<RubbleProjectile>(rubble_get_projectiles).size(), 1U);
    EXPECT_EQ(list<RubbleFigure>(rubble_get_debris).size(), 36U);

    const auto tiles = list<RubbleFigure>(rubble_get_layer_figures, layer_with(RUBBLE_BREAKABLE), &all);
    ASSERT_EQ(tiles.size(), 1U);
    EXPECT_EQ(tiles[0].origin.x, 64);
    RubblePicture picture;
    ASSERT_EQ(rubble_get_picture(client, tiles[0].picture, &picture, sizeof picture), 0);
    EXPECT_EQ(picture.pixels[picture.width * picture.height - 1].alpha, 255);
}

TEST_F(OpenRecording, PlaysPausesAndEnds) {
    RubbleStatus status;
    rubble_set_speed(client, 0);
    rubble_poll(client);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    EXPECT_EQ(rubble_poll(client), RUBBLE_PLAYING);
    rubble_get_status(client, &status, sizeof status);
    EXPECT_EQ(status.time_ticks, 30);

    rubble_set_speed(client, 16);
    std::size_t events = 0;
    EXPECT_TRUE(eventually([&] {
        const bool ended = rubble_poll(client) == RUBBLE_ENDED;
        events += list<RubbleEvent>(rubble_get_events).size();
        return ended;
    }));
    EXPECT_GE(events, 2U);
    rubble_get_status(client, &status, sizeof status);
    EXPECT_EQ(status.time_ticks, 120);
}

TEST_F(OpenRecording, ServesCallersWhoseStructsAreShorterOrLonger) {
    struct Older {
        const char* name;
    };
    std::array<Older, 3> older{{{nullptr}, {nullptr}, {"untouched"}}};
    EXPECT_EQ(rubble_get_bodies(client, reinterpret_cast<RubbleBody*>(older.data()), 3, sizeof(Older)), 2);
    EXPECT_STREQ(older[1].name, "ogre");
    EXPECT_STREQ(older[2].name, "untouched");

    struct Newer {
        RubbleBody known;
        double added = 1;
    };
    std::array<Newer, 2> newer{};
    EXPECT_EQ(rubble_get_bodies(client, &newer[0].known, 1, sizeof(Newer)), 2);
    EXPECT_STREQ(newer[0].known.name, "plank");
    EXPECT_EQ(newer[0].added, 0);
    EXPECT_EQ(newer[1].added, 1);
}

TEST_F(OpenRecording, EachMistakeIsAnErrorWithAReason) {
    const auto error = [](int32_t result) {
        return std::string(result == -1 ? rubble_last_error() : "no error");
    };
    const RubbleRect area{0, 0, 4, 4};
    const RubbleRect vast{0, 0, INT32_MAX, INT32_MAX};
    const RubbleInput input{};
    const RubbleInput lost{.aim_degrees = NAN};
    RubblePicture picture;
    std::uint8_t byte = 0;
    EXPECT_THAT(error(rubble_poll(nullptr)), HasSubstr("NULL"));
    EXPECT_THAT(error(rubble_get_bodies(client, nullptr, 1, sizeof(RubbleBody))), HasSubstr("NULL"));
    EXPECT_THAT(error(rubble_set_input(client, &input, sizeof input)), HasSubstr("live match"));
    EXPECT_THAT(error(rubble_set_input(client, &lost, sizeof lost)), HasSubstr("finite"));
    EXPECT_THAT(error(rubble_set_speed(client, NAN)), HasSubstr("speed"));
    EXPECT_THAT(error(rubble_get_picture(client, -1, &picture, sizeof picture)), HasSubstr("no picture"));
    EXPECT_THAT(error(rubble_get_layer_figures(client, 99, &area, nullptr, 0, 0)), HasSubstr("no layer"));
    EXPECT_THAT(error(rubble_get_layer_figures(client, 0, &vast, nullptr, 0, 0)), HasSubstr("area"));
    EXPECT_THAT(error(rubble_get_body_figures(client, 99, nullptr, 0, 0)), HasSubstr("no body"));
    EXPECT_THAT(error(rubble_read_ground(client, &area, &byte, 1)), HasSubstr("16 pixels"));

    EXPECT_EQ(rubble_open_recording((folder / "missing.rubble").c_str()), nullptr);
    EXPECT_THAT(rubble_last_error(), HasSubstr("missing.rubble"));
    const RubbleOptions options{.address = "127.0.0.1:99999"};
    EXPECT_EQ(rubble_connect(&options, sizeof options), nullptr);
    EXPECT_THAT(rubble_last_error(), HasSubstr("port"));
}

}  // namespace
}  // namespace rubble
