#include "tests/web/page_fixture.h"

namespace rubble {
namespace {

/// Fills the display: teams, a clock, values, gold, a message, a panel, a control and a menu.
constexpr const char* crowded_rules = R"(
    function rubble.on_start() rubble.publish("weather", "rain") end
    function rubble.on_command(player, name, args)
        if name == "buy" then rubble.set(player, "gold", 12345) end
        if args.text ~= "shop" then return end
        rubble.set(player, "gold", 250)
        rubble.message("Bring their flag to yours, and mind the roof on your way back.")
        rubble.panel(player, "power", {type = "bar", value = 0.5, anchor = "bottom"})
        rubble.menu(player, "buy", "Shop", {"medkit, 20 gold", "ammunition, 10 gold", "rope", "a helmet"})
    end)";
constexpr const char* crowded_tables = R"(
    [settings.match]
    teams = 2
    round_time = 480
    [display]
    gold = "Gold"
    ammo = "Ammo"
    [controls.fuse]
    key = "F"
    label = "Fuse")";

/// Names what lies off the screen, and each pair that overlaps. The chat line is the browser's own field.
constexpr const char* clashes = R"((() => {
    const field = all('#display + input')[0];
    const parts = client().regions().filter(({inner}) => !inner)
        .map(({name, box}) => ({name, box: name == 'chat' ? field.getBoundingClientRect() : box}));
    const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    const isOut = ({x, y, width, height}) => x < 0 || y < 0 || x + width > innerWidth || y + height > innerHeight;
    return parts.flatMap((a, place) => isOut(a.box) ? [a.name] :
        parts.slice(0, place).filter(b => meet(a.box, b.box)).map(b => `${a.name} and ${b.name}`));
})())";

class Phone : public WebPage {
protected:
    static PageOptions phone(int width, int height) {
        return {.width = width, .height = height, .chromium = {.is_phone = true}};
    }
    static void say_by_touch(Page& page, const std::string& text) {
        page.tap(page.place_of("chat_button"));
        ASSERT_TRUE(page.comes_true("document.activeElement.matches('#display + input')"));
        page.devtools("Input.insertText", {{"text", text}});
        page.press(Page::enter);
    }
    static nlohmann::json moved(const nlohmann::json& place, int x, int y) {
        return {place[0].get<int>() + x, place[1].get<int>() + y};
    }

    std::string crowded_ = write_game(folder_, "crowded", crowded_rules, crowded_tables);
};

class EachPhone : public Phone, public testing::WithParamInterface<std::pair<int, int>> {};
INSTANTIATE_TEST_SUITE_P(Sizes, EachPhone,
                         testing::Values(std::pair{360, 640}, std::pair{390, 720}, std::pair{667, 320},
                                         std::pair{844, 340}));

TEST_P(EachPhone, HasNoPanelOverAnotherOrOverAControl) {
    const auto [width, height] = GetParam();
    const PageServer server({crowded_, "--player-rooms", "1"});
    Page page(server.web, "", phone(width, height));
    const std::string name = "phone-" + std::to_string(width) + "-";
    ASSERT_TRUE(page.comes_true("text('rooms').includes('main')"));
    photograph(page, name + "lobby");
    EXPECT_EQ(page.value_of("all('#lobby')[0].scrollWidth == innerWidth"), true);
    page.fill("name", "Bartholomew");
    page.tap(page.value_of("middle(all('#play')[0].getBoundingClientRect())"));
    ASSERT_TRUE(page.is_playing());

    const auto expect_clear = [&](const std::string& moment, const Words& regions) {
        for (const std::string& region : regions) page.place_of(region);
        for (const char* control : {"move", "aim", "jump", "dig", "control:fuse"}) page.place_of(control);
        photograph(page, name + moment);
        EXPECT_EQ(page.value_of(clashes), nlohmann::json::array()) << moment;
    };
    say_by_touch(page, "shall we all go over the bridge, or dig our way under it?");
    expect_clear("chat", {"feed", "round", "vitals", "weapons"});
    say_by_touch(page, "shop");
    expect_clear("menu", {"menu"});
    page.tap(page.place_of("choice:1"));
    EXPECT_TRUE(page.comes_true("said('vitals').includes('12345')"));
    expect_clear("gold", {"vitals", "panel:power"});
    page.tap(page.place_of("scores_button"));
    expect_clear("scores", {"scores"});
    page.tap(page.place_of("chat_button"));
    expect_clear("typing", {"chat"});
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Phone, WalksAndShootsWithTwoThumbsAndAnswersAThirdFinger) {
    // At the usual speed, a slow machine would walk away from the menu before the tap.
    const PageServer server({crowded_, "--set", "character.walk_speed=1"});
    Page page(server.web, "?name=ann", phone(390, 720));
    ASSERT_TRUE(page.is_playing());
    page.value_of(R"(void (window.sounds = 0, AudioBufferSourceNode.prototype.start = () => sounds++,
        window.shots = () => client().recentEvents().filter(({type}) => type == 'fired').length))");
    const nlohmann::json sky{195, 165};
    page.tap(page.place_of("chat_button"));
    page.place_of("chat");
    page.tap(sky);
    EXPECT_TRUE(page.comes_true("!region('chat') && all('#display + input')[0].hidden"));
    page.tap(sky);
    say_by_touch(page, "shop");
    page.place_of("menu");
    EXPECT_EQ(page.value_of("shots()"), 0);

    const nlohmann::json walk = page.place_of("move");
    page.touch("touchStart", {{0, walk}});
    page.touch("touchMove", {{0, moved(walk, 40, 0)}});
    EXPECT_TRUE(page.comes_true("me().move == 1"));
    page.tap(page.place_of("choice:1"));
    EXPECT_TRUE(page.comes_true("said('vitals').includes('12345') && me().move == 1"));
    page.tap(page.place_of("scores_button"));
    EXPECT_TRUE(page.comes_true("!!region('scores') && me().move == 1"));
    page.tap(page.place_of("scores_button"));

    const nlohmann::json aim = page.place_of("aim");
    page.touch("touchStart", {{1, aim}});
    page.touch("touchMove", {{1, moved(aim, 45, -45)}});
    EXPECT_TRUE(page.comes_true("Math.round(me().aimDegrees) == -45 && shots() > 0 && sounds > 0"));
    page.touch("touchEnd", {});
    EXPECT_TRUE(page.comes_true("me().move == 0"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Phone, ASpectatorsPinchZoomsAboutTheFingers) {
    const PageServer server({RUBBLE_SOURCE_DIR "/examples/hills/hills.toml"});
    Page page(server.web, "", phone(390, 720));
    page.click("#spectate");
    ASSERT_TRUE(page.comes_true("state() == 'playing' && !!region('toolbar')"));
    photograph(page, "phone-watching");
    const std::string camera = "(({corner, zoom}) => [corner.x + 100 / zoom, zoom])(client().present())";
    const nlohmann::json before = page.value_of(camera);
    page.touch("touchStart", {{0, {80, 400}}, {1, {120, 400}}});
    page.touch("touchMove", {{0, {60, 400}}, {1, {140, 400}}});
    page.touch("touchEnd", {});
    const nlohmann::json after = page.value_of(camera);
    EXPECT_NEAR(after[1].get<double>() / before[1].get<double>(), 2, 0.1);
    EXPECT_NEAR(after[0].get<double>(), before[0].get<double>(), 4);
}

}  // namespace
}  // namespace rubble
