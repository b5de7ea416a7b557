#include <gmock/gmock.h>

#include "client/render/conversation.h"
#include "tests/client/render/studio.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

Event menu_event(std::string player, std::string text) {
    return {.type = EventType::menu, .player = std::move(player), .by = "shop", .text = std::move(text)};
}

TEST(Menus, OnlyOnesOwnOpensAndAnEmptyOrSenselessOneCloses) {
    const std::string shop =
        R"({"title": "Buy", "choices": ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]})";
    Conversation conversation;
    conversation.observe(std::array{menu_event("bob", shop)}, "ann");
    EXPECT_FALSE(conversation.menu);
    for (const char* closing : {R"({"choices": []})", R"({"choices": 3, "title": 4})", "[", "7"}) {
        conversation.observe(std::array{menu_event("ann", shop)}, "ann");
        ASSERT_TRUE(conversation.menu);
        EXPECT_EQ(conversation.menu->page().size(), 9U);
        conversation.menu->turn_page();
        EXPECT_THAT(conversation.menu->page(), testing::ElementsAre("j"));
        conversation.observe(std::array{menu_event("ann", closing)}, "ann");
        EXPECT_FALSE(conversation.menu) << closing;
    }
}

TEST(Chat, ALongLineWrapsWithinItsColumnAndFadesUnlessOneIsTyping) {
    Studio studio(TestLevel(320, 200).setup());
    Conversation conversation;
    conversation.observe(
        std::array{Event{.type = EventType::chat, .player = "ann", .text = std::string(90, 'W') + " \xff"}},
        "");
    const auto inked = [&](double time, Rect area) {
        Surface screen(1280, 720);
        Font font;
        Scene scene = studio.scene();
        scene.time = time;
        draw_conversation(Hud(screen, font), scene, conversation);
        const Image image = image_of(screen);
        int count = 0;
        for (int y = area.y; y < area.bottom(); ++y) {
            for (int x = area.x; x < area.right(); ++x) count += image.at(x, y).alpha > 0 ? 1 : 0;
        }
        return count;
    };
    const Rect upper_lines{0, 390, 440, 50};
    EXPECT_GT(inked(60, upper_lines), 1000);
    EXPECT_EQ(inked(60, {440, 0, 840, 720}), 0);
    EXPECT_EQ(inked(13 * 60, upper_lines), 0);
    conversation.draft = "";
    EXPECT_GT(inked(13 * 60, upper_lines), 1000);
}

TEST(Graphs, ABarIsAsHighAsItsShareOfTheGreatestSampleAndTheNewestIsOnTheRight) {
    Surface screen(1280, 720);
    Font font;
    draw_table(Hud(screen, font), std::array{TableRow{"Round trip", "", {200, 0, 100}, 50}}, 0);
    const Image image = image_of(screen);
    const auto height_at = [&](int x) {
        int height = 0;
        for (int y = 0; y < 60; ++y) height += image.at(x, y).blue > 200 ? 1 : 0;
        return height;
    };
    EXPECT_THAT((std::array{height_at(1250), height_at(1253), height_at(1256)}),
                testing::ElementsAre(24, 0, 12));
}

TEST(Display, ShowsTheAttributesThatTheLevelListsAndNoOthers) {
    const auto picture = [](const std::string& calls) {
        TestLevel level(320, 200);
        level.solid({0, 180, 320, 20}).level.display = {{"ammo", "Ammo"}};
        MatchSetup setup = level.setup();
        setup.rules = Script{"a.lua", "function rubble.on_join(player) " + calls + " end"};
        return Studio(setup).step({Join{"ann", Pixel{100, 160}}}).framed({}, {}, {1280, 720});
    };
    const Image three = picture("rubble.set(player, 'ammo', 3)");
    EXPECT_GT(count_differences(three, picture("")), 1000);
    EXPECT_GT(count_differences(three, picture("rubble.set(player, 'ammo', 4)")), 20);
    EXPECT_EQ(count_differences(three, picture("rubble.set(player, 'ammo', 3) rubble.set(player, 'x', 1)")),
              0);
}

}  // namespace
}  // namespace rubble
