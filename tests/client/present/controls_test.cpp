#include "tests/client/present/stage.h"

namespace rubble {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Did = DeviceEvent::Kind;

const Viewport upright_phone{.size = {390, 720}, .touch = true};

TestLevel level_with_a_fuse() {
    TestLevel level = stage_level();
    level.level.presentation.controls = {{"fuse", "KeyE", "Light the fuse"}};
    return level;
}

TEST(Keys, APressThatIsShorterThanAFrameCountsOnce) {
    Stage stage;
    EXPECT_TRUE(stage.press("Space").jump);
    EXPECT_FALSE(stage.frame().jump);
}

TEST(Keys, AllAreLetGoWhenTheWindowLosesThem) {
    Stage stage({}, level_with_a_fuse());
    stage.down("KeyD");
    stage.down("KeyE");
    EXPECT_EQ(stage.frame().move, 1);
    stage.presenter.put({Did::focus_lost});
    EXPECT_EQ(stage.frame().move, 0);
    EXPECT_EQ(stage.sent.back(), (TypedCommand{"fuse", R"({"down":false})"}));
}

TEST(Keys, AWeaponThatTheRulesGrantCanBeChosenThoughItIsNotSelectable) {
    TestLevel level = stage_level();
    level.settings.weapons = {Weapon("gun"), Weapon("mine")};
    level.settings.weapons[1].selectable = false;
    Stage stage({}, level);
    EXPECT_EQ(stage.press("Digit2").weapon, 0);
    stage.ann().weapon_exceptions[0] = 2;
    stage.frame();
    EXPECT_EQ(stage.click(stage.middle_of("weapon:2")).weapon, 1);
    EXPECT_EQ(stage.press("KeyE").weapon, 0);
    EXPECT_EQ(stage.press("Digit2").weapon, 1);
}

TEST(Keys, AGamesOwnControlTakesItsKeyAndSendsDownAndUp) {
    Stage stage({}, level_with_a_fuse());
    EXPECT_THAT(stage.region("help").text, HasSubstr("Weapon 1 to 9, Q, wheel Light the fuse E"));
    stage.down("KeyE");
    EXPECT_EQ(stage.press("KeyE").weapon, 0);
    EXPECT_THAT(stage.sent, ElementsAre(TypedCommand{"fuse", R"({"down":true})"},
                                        TypedCommand{"fuse", R"({"down":false})"}));
}

TEST(Help, HasTheGamesWordsTheKeyboardsOwnLettersAndNothingThatTheGameLacks) {
    EXPECT_THAT(Stage().region("help").text, HasSubstr("Dig right button"));
    TestLevel level = stage_level();
    level.settings.terrain.click_radius = 0;
    level.level.presentation.title = "Deep Down";
    level.level.presentation.help = "Prop the roof.";
    Stage stage({}, level);
    stage.presenter.put({Did::key_label, "KeyA", "q"});
    stage.frame();
    EXPECT_THAT(stage.region("help").text, testing::StartsWith("Deep Down Prop the roof. Walk Q D, ← →"));
    EXPECT_THAT(stage.region("help").text, Not(HasSubstr("Dig")));
    stage.press("KeyA");
    EXPECT_FALSE(stage.shows("help"));
}

TEST(Help, HasTheFrontEndsButtonsAndEscapeIsTheFrontEndsOnlyWhenNothingIsOpen) {
    Stage stage({.buttons = {"Leave"}}, stage_level(), {.keys = {{"Escape", "Quit"}}});
    stage.click(stage.middle_of("menu_button"));
    EXPECT_FALSE(stage.click(stage.middle_of("button:Leave")).fire);
    stage.press("Escape");
    EXPECT_EQ(stage.presenter.take_pressed(), "Leave");
    EXPECT_EQ(stage.presenter.take_pressed(), "");
    stage.press("Escape");
    EXPECT_EQ(stage.presenter.take_pressed(), "Quit");
}

TEST(Pointer, IsInEveryInputWhetherOrNotItCarves) {
    Stage stage;
    stage.pointer(Did::mouse_move, stage.presenter.camera().to_screen({700.5F, 300.5F}));
    const Input input = stage.frame();
    EXPECT_FALSE(input.carve);
    EXPECT_EQ(input.target, (Pixel{700, 300}));
}

TEST(Gamepad, AnIdleOneOfUnknownLayoutLeavesTheAimToTheMouse) {
    Stage stage;
    stage.pointer(Did::mouse_move, stage.presenter.camera().to_screen({640, 300}));
    for (const float trigger : {-1.0F, 0.0F, -1.0F}) {
        stage.presenter.set_gamepad(0, {.right = {trigger, 0}, .is_standard = false});
        EXPECT_EQ(degrees_of(stage.frame().aim), -90);
    }
    stage.presenter.set_gamepad(1, {.left = {-1, 0}, .right = {0, 1}, .buttons = 1 << 7});
    const Input input = stage.frame();
    EXPECT_EQ(std::tuple(input.move, degrees_of(input.aim), input.fire), std::tuple(-1, 90, true));
}

TEST(Gamepad, StepsThroughAMenuAndThroughTheRulesButtonsWithoutJumping) {
    Stage stage;
    const auto push = [&](int button) {
        stage.presenter.set_gamepad(0, {.buttons = 1U << button});
        stage.presenter.set_gamepad(0, {});
        EXPECT_FALSE(stage.frame().jump);
    };
    stage.cue("", CueKind::panel, "go", R"({"type":"button","text":"Ready","command":"ready"})");
    stage.offer({"rope", "hat"});
    for (const int button : {13, 13, 0, 3, 0}) push(button);
    EXPECT_THAT(stage.sent,
                ElementsAre(TypedCommand{"buy", R"({"choice":"hat"})"}, TypedCommand{"ready", "{}"}));
}

TEST(Menus, OnlyOnesOwnOpensAndAnEmptyOrSenselessOneCloses) {
    Stage stage;
    stage.offer({"rope"}, "bob");
    EXPECT_FALSE(stage.shows("menu"));
    for (const char* closing : {R"({"choices": []})", R"({"choices": 3, "title": 4})", "[", "7"}) {
        stage.offer({"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"});
        EXPECT_TRUE(stage.shows("choice:9"));
        stage.press("Digit0");
        EXPECT_EQ(stage.region("menu").text, "Shop 1 j 0 More…");
        stage.frame({{.type = EventType::menu, .player = "ann", .by = "buy", .text = closing}});
        EXPECT_FALSE(stage.shows("menu")) << closing;
    }
}

TEST(Menus, ADigitAnswersUntilThePlayerHasWalkedAwayAndThenChoosesAWeapon) {
    Stage stage;
    stage.offer({"ammo", "medkit"});
    EXPECT_EQ(stage.press("Digit2").weapon, 0);
    EXPECT_THAT(std::exchange(stage.sent, {}), ElementsAre(TypedCommand{"buy", R"({"choice":"medkit"})"}));
    stage.offer({"ammo", "medkit"});
    const auto go = [&](std::int8_t move) {
        stage.ann().move = move;
        for (int step = 0; step < 10; ++step, stage.frame()) stage.ann().state.centre.x += 8;
    };
    go(0);
    EXPECT_TRUE(stage.shows("menu")) << "being carried is not walking away";
    go(1);
    EXPECT_EQ(stage.press("Digit2").weapon, 1);
    EXPECT_THAT(stage.sent, IsEmpty());
}

TEST(Chat, TypingMovesNobodyAndTabKeepsTheDraft) {
    Stage stage;
    stage.down("KeyD");
    stage.frame();
    for (const auto& [key, letter] : {std::pair{"KeyT", "t"},
                                      {"KeyA", "a"},
                                      {"Tab", ""},
                                      {"KeyE", "é"},
                                      {"KeyE", "é"},
                                      {"Backspace", ""}}) {
        stage.down(key);
        stage.presenter.put({.kind = Did::typed, .text = letter});
        EXPECT_EQ(stage.frame().move, 0);
    }
    stage.press("Enter");
    EXPECT_THAT(stage.sent, ElementsAre(TypedCommand{"say", R"({"text":"aé"})"}));
    EXPECT_FALSE(stage.shows("chat"));
}

TEST(Chat, ADraftIsCutToItsLimitBetweenLettersAndBrokenBytesAreEscaped) {
    Stage stage({.has_text_field = true});
    stage.press("Enter");
    stage.presenter.put({.kind = Did::draft, .text = std::string(199, 'x') + "é"});
    EXPECT_EQ(stage.presenter.draft(), std::string(199, 'x'));
    stage.presenter.put({.kind = Did::draft, .text = "a\xff"});
    EXPECT_EQ(stage.presenter.draft(), "a\\xff");
}

TEST(Chat, SlashHelpIsAnsweredInTheFeed) {
    TestLevel level = stage_level();
    level.level.presentation.help = "Prop the roof.";
    Stage stage({}, level);
    stage.press("Enter");
    stage.presenter.put({.kind = Did::draft, .text = "/help"});
    stage.press("Enter");
    EXPECT_THAT(stage.region("feed").text, testing::AllOf(HasSubstr("Prop the roof."), HasSubstr("/t")));
}

TEST(Touch, ButtonsAnswerASecondFingerWhileTheFirstWalks) {
    for (const Vec2 size : phone_sizes) {
        Stage stage({.size = size, .touch = true}, level_with_a_fuse());
        stage.pointer(Did::touch_down, stage.middle_of("move"));
        stage.pointer(Did::touch_move, stage.middle_of("move") + Vec2{30, 0});
        stage.offer({"rope"});
        EXPECT_EQ(stage.tap(stage.middle_of("choice:1")).move, 1);
        stage.tap(stage.middle_of("control:fuse"));
        EXPECT_EQ(stage.sent.size(), 3U);
        EXPECT_TRUE(stage.tap(stage.middle_of("jump")).jump);
        EXPECT_TRUE(stage.tap(stage.middle_of("dig")).carve);
        stage.tap(stage.middle_of("scores_button"));
        EXPECT_TRUE(stage.shows("scores"));
        stage.tap(stage.middle_of("chat_button"));
        EXPECT_TRUE(stage.shows("chat"));
    }
}

TEST(Touch, TheRightThumbAimsAndAtFullTiltShoots) {
    Stage stage(upright_phone);
    const Vec2 middle = stage.middle_of("aim");
    stage.pointer(Did::touch_down, middle);
    for (const float tilt : {20.0F, 60.0F}) {
        stage.pointer(Did::touch_move, middle - Vec2{0, tilt});
        const Input input = stage.frame();
        EXPECT_EQ(std::pair(degrees_of(input.aim), input.fire), std::pair(-90.0, tilt > 50));
        EXPECT_EQ(input.target, (Pixel{640, 300}));
    }
}

TEST(Touch, ATapOnThePictureOnlyPointsAndOutsideTheChatLineClosesIt) {
    Stage stage(upright_phone);
    const Vec2 high{200, 150};
    const Pixel place = pixel_at(stage.presenter.camera().to_world(high));
    EXPECT_EQ(stage.tap(high), Input{.target = place});
    stage.tap(stage.middle_of("chat_button"));
    stage.tap(stage.middle_of("chat"));
    EXPECT_TRUE(stage.shows("chat"));
    EXPECT_FALSE(stage.tap(high).fire);
    EXPECT_FALSE(stage.shows("chat"));
}

TEST(Touch, APinchZoomsAboutTheFingers) {
    Stage stage({.size = {844, 340}, .touch = true}, stage_level(), {.seat = Seat::spectator});
    const Camera before = stage.presenter.camera();
    const Vec2 between{300, 200};
    stage.pointer(Did::touch_down, between - Vec2{30, 0}, 1);
    stage.pointer(Did::touch_down, between + Vec2{30, 0}, 2);
    for (int gap = 35; gap <= 120; gap += 5) {
        stage.pointer(Did::touch_move, between - to_vec({gap, 0}), 1);
        stage.pointer(Did::touch_move, between + to_vec({gap, 0}), 2);
    }
    stage.frame();
    EXPECT_NEAR(stage.presenter.camera().zoom / before.zoom, 4, 0.1);
    EXPECT_LT(length(stage.presenter.camera().to_world(between) - before.to_world(between)), 2);
}

TEST(Recordings, KeysAndTheTimelineSteerThem) {
    Stage stage(upright_phone, stage_level(), {.seat = Seat::viewer});
    stage.extras.timeline = Timeline{0, 2000};
    stage.frame();
    stage.tap(stage.middle_of("pause"));
    stage.tap(stage.middle_of("timeline"));
    stage.press("Comma");
    ASSERT_EQ(stage.playback.size(), 3U);
    EXPECT_EQ(stage.playback[0].action, Intent::pause);
    EXPECT_NEAR(stage.playback[1].share, 0.5, 0.01);
    EXPECT_EQ(stage.playback[2].action, Intent::step_back);
}

}  // namespace
}  // namespace rubble
