#include <fmt/core.h>

#include "client/paint/palette.h"
#include "client/present/stock_panels.h"
#include "common/core/random.h"
#include "common/world/sounds.h"
#include "tests/client/present/stage.h"

namespace rubble {
namespace {

bool boxes_overlap(Box a, Box b) {
    a = a.grown(-0.1F);
    return a.corner.x < b.far_corner().x && b.corner.x < a.far_corner().x && a.corner.y < b.far_corner().y &&
           b.corner.y < a.far_corner().y;
}

bool holds_box(Box outer, Box inner) {
    return outer.grown(0.1F).contains(inner.corner) && outer.grown(0.1F).contains(inner.far_corner());
}

void expect_nothing_covered(const Stage& stage) {
    const Viewport& viewport = stage.presenter.viewport();
    const Box safe{viewport.inset_before, viewport.size - viewport.inset_before - viewport.inset_after};
    const std::vector<DisplayRegion>& regions = stage.presenter.display().regions;
    for (const DisplayRegion& one : regions) {
        EXPECT_TRUE(holds_box(one.is_inner ? stage.region(one.panel).box : safe, one.box)) << one.name;
        for (const DisplayRegion& other : regions) {
            if (&one >= &other || one.is_inner || other.is_inner) continue;
            EXPECT_FALSE(boxes_overlap(one.box, other.box)) << one.name << " covers " << other.name;
        }
    }
}

TestLevel team_level() {
    TestLevel level = stage_level();
    level.level.display = {{"class", "Class"}, {"ammo", "Ammo"}, {"gold", "Gold"}};
    level.level.presentation.team_names = {"Owls", "Foxes"};
    level.level.presentation.controls = {{"fuse", "KeyF", "Fuse"}};
    return level;
}

/// Twelve players in two teams, with ann last.
void fill_match(Stage& stage) {
    stage.ann().team = 1;
    for (int i = 1; i < 12; ++i) stage.join(fmt::format("player number {}", i), 1 + i % 2).score = i;
    stage.view.round = {.ends_at = 30'000, .wind = 40, .team_scores = {1, 2}};
    for (const char* key : {"class", "ammo", "gold"})
        stage.view.attributes.apply({"ann", "ann", key, Attribute{120.0}});
}

Event chat_event(std::string speaker, std::string text) {
    return {.type = EventType::chat, .player = std::move(speaker), .text = std::move(text)};
}

TEST(Phones, WithChatAMenuGoldOrTheScoresEachIsShownAndNothingIsCovered) {
    for (const Vec2 size : phone_sizes) {
        for (int open = 0; open < 8; ++open) {
            SCOPED_TRACE(fmt::format("{}x{}, case {}", size.x, size.y, open));
            Stage stage({.size = size, .touch = true}, team_level());
            fill_match(stage);
            stage.frame({chat_event("player number 3", "meet at the bridge, and bring a rope with you"),
                         {.type = EventType::message, .text = "The red flag is taken"}});
            std::vector<std::string> needed{"move", "aim", "jump", "dig", "control:fuse", "toolbar", "round"};
            if (open == 0) needed.insert(needed.end(), {"feed", "messages"});
            if (open < 3) needed.insert(needed.end(), {"vitals", "weapons"});
            if ((open & 1) != 0) stage.offer({"ammo for 10", "medkit for 10", "rope for 20"});
            if ((open & 2) != 0) stage.tap(stage.middle_of("scores_button"));
            if ((open & 4) != 0) stage.tap(stage.middle_of("chat_button"));
            for (const auto& [bit, name] : {std::pair{1, "menu"}, {2, "scores"}, {4, "chat"}}) {
                if ((open & bit) != 0) needed.emplace_back(name);
            }
            for (const std::string& name : needed) EXPECT_TRUE(stage.shows(name)) << name;
            expect_nothing_covered(stage);
        }
    }
}

TEST(Phones, AsManyControlsAsAGameMayHaveEachGetAButtonBesideTheWeapons) {
    TestLevel level = stage_level();
    for (std::size_t i = 0; i < max_custom_controls; ++i)
        level.level.presentation.controls.push_back({std::to_string(i), "", "Use it"});
    for (const Vec2 size : phone_sizes) {
        const Stage stage({.size = size, .touch = true}, level);
        for (const CustomControl& control : level.level.presentation.controls)
            EXPECT_GE(stage.region("control:" + control.name).box.size.x, 44);
        EXPECT_TRUE(stage.shows("weapons") && stage.shows("vitals"));
        expect_nothing_covered(stage);
    }
}

TEST(Phones, SevenWeaponsAreAllInSightAndWideEnoughForAFinger) {
    TestLevel level = stage_level();
    level.settings.weapons.assign(7, level.settings.weapons.front());
    for (const Vec2 size : phone_sizes) {
        const Stage stage({.size = size, .touch = true}, level);
        for (const char* slot : {"weapon:1", "weapon:7"})
            EXPECT_GE(stage.region(slot).box.size.x, 44) << size.x;
    }
}

TEST(Phones, APanelAtTheSideLeavesTheCharacterInSight) {
    for (const Vec2 size : phone_sizes) {
        Stage stage({.size = size, .touch = true}, team_level());
        stage.cue("", CueKind::panel, "bag",
                  R"({"type":"text","text":"bag","anchor":"right","width":230,"height":90})");
        stage.frame();
        const Box body = Box{stage.presenter.camera().to_screen({640, 400}), {}}.grown(12);
        EXPECT_FALSE(boxes_overlap(stage.region("panel:bag").box, body)) << size.x;
    }
}

TEST(Phones, EveryChoiceOfTheLongestMenuCanBeReached) {
    std::vector<std::string> wares(32);
    for (std::size_t i = 0; i < wares.size(); ++i) wares[i] = fmt::format("ware {}", i);
    for (const Vec2 size : phone_sizes) {
        Stage stage({.size = size, .touch = true}, team_level());
        fill_match(stage);
        stage.offer(wares);
        for (const std::string& ware : wares) {
            if (stage.text(ware) == nullptr) stage.tap(stage.middle_of("more"));
            ASSERT_NE(stage.text(ware), nullptr) << ware;
            EXPECT_GE(stage.region("choice:1").box.size.y, 30);
        }
    }
}

TEST(Phones, TheCameraKeepsOnesCharacterClearOfTheThumbsInEveryCorner) {
    for (const Vec2 size : phone_sizes) {
        for (const Pixel place : {Pixel{6, 690}, {1274, 690}, {60, 600}, {640, 710}}) {
            Stage stage({.size = size, .touch = true});
            stage.ann().state.centre = place;
            stage.wait(3);
            const Box body = Box{stage.presenter.camera().to_screen(to_vec(place)), {}}.grown(12);
            EXPECT_TRUE(holds_box({{}, size}, body));
            for (const DisplayRegion& region : stage.presenter.display().regions)
                EXPECT_FALSE(boxes_overlap(region.box, body)) << region.name << " at " << size.x;
        }
    }
}

TEST(Phones, AnUprightSpectatorSeesTheLevelFromTopToBottomAndNoOtherSky) {
    const Stage stage({.size = {390, 720}, .touch = true}, stage_level(), {.seat = Seat::spectator});
    EXPECT_EQ(stage.presenter.camera().to_world({}).y, 0);
    EXPECT_EQ(stage.presenter.camera().to_world({0, 720}).y, 720);
}

std::string random_widget(Random& random, int depth) {
    const std::array types{"text", "bar", "button", "row", "column", "grid"};
    const int type = random.integer(0, depth > 0 ? 5 : 2);
    std::string json = fmt::format(R"("type":"{}")", types.at(static_cast<std::size_t>(type)));
    if (type <= 2)
        json += fmt::format(R"(,"text":"{} end")",
                            std::string(static_cast<std::size_t>(random.integer(0, 60)), 'w'));
    if (type == 2) json += R"(,"command":"go")";
    for (const char* key : {"width", "height", "padding", "size"}) {
        if (random.chance(0.15)) json += fmt::format(R"(,"{}":{})", key, random.integer(4, 150));
    }
    if (type <= 2) return json;
    json += R"(,"children":[)";
    for (int left = random.integer(1, 3); left > 0; --left)
        json += "{" + random_widget(random, depth - 1) + (left > 1 ? "}," : "}");
    return json + "]";
}

TEST(Panels, OfAnyShapeAndNumberCoverNothingOnAnyScreen) {
    const std::array anchors{"top_left", "top",         "top_right", "left",        "center",
                             "right",    "bottom_left", "bottom",    "bottom_right"};
    Random random(1);
    for (const Vec2 size :
         {phone_sizes[0], phone_sizes[1], phone_sizes[2], phone_sizes[3], Vec2{1920, 1080}, Vec2{90, 64}}) {
        for (const bool touch : {false, true}) {
            Stage stage({.size = size, .inset_before = {0, 20}, .inset_after = {10, 0}, .touch = touch},
                        team_level());
            fill_match(stage);
            for (std::size_t i = 0; i < 18; ++i) {
                stage.cue(
                    "", CueKind::panel, std::to_string(i),
                    fmt::format(R"({{"anchor":"{}",{}}})", anchors.at(i % 9), random_widget(random, 3)));
            }
            stage.frame();
            expect_nothing_covered(stage);
            for (const DisplayShape& shape : stage.presenter.display().shapes)
                ASSERT_TRUE(shape.box.size.x >= 0 && shape.box.size.y >= 0 &&
                            std::isfinite(length(shape.box.corner)));
        }
    }
}

TEST(Panels, ThatWrapAtEveryLetterCostBoundedWorkAndLeaveTheStockDisplay) {
    Stage stage;
    std::string texts = R"({"type":"bar"})";
    for (int i = 0; i < 30; ++i)
        texts += fmt::format(R"(,{{"type":"text","width":1,"text":"{}"}})", std::string(900, 'w'));
    for (int i = 0; i < 32; ++i)
        stage.cue("", CueKind::panel, std::to_string(i),
                  R"({"type":"row","anchor":"center","children":[)" + texts + "]}");
    stage.measures = 0;
    stage.frame();
    EXPECT_LT(stage.measures, 20'000);
    EXPECT_EQ(stage.region("vitals").text, "ann 100");
}

TEST(Panels, StandAtTheirAnchorsInTheirOrderAndABarIsAsFullAsItsValue) {
    Stage stage;
    stage.cue("", CueKind::panel, "a", R"({"type":"text","text":"second","anchor":"bottom","order":2})");
    stage.cue("ann", CueKind::panel, "b",
              R"({"type":"bar","value":0.25,"width":200,"color":"#00FF00","anchor":"bottom"})");
    stage.cue("bob", CueKind::panel, "c", R"({"type":"text","text":"secret"})");
    stage.frame();
    EXPECT_NEAR(stage.middle_of("panel:b").x, 640, 0.1);
    EXPECT_LT(stage.middle_of("panel:b").y, stage.middle_of("panel:a").y);
    EXPECT_GT(stage.middle_of("panel:b").y, 600);
    const auto& shapes = stage.presenter.display().shapes;
    EXPECT_NEAR(std::ranges::find(shapes, rgb(0x00FF00), &DisplayShape::color)->box.size.x, 50, 0.1);
    EXPECT_EQ(stage.text("secret"), nullptr);
}

TEST(Panels, AButtonSendsItsCommandByClickOrKeyUnlessItIsDisabled) {
    Stage stage;
    stage.cue("", CueKind::panel, "shop", R"({"type":"row","children":[
        {"type":"button","text":"Rope","command":"buy","args":{"item":1},"key":"R"},
        {"type":"button","text":"Hat","command":"buy","disabled":true,"key":"H"}]})");
    stage.frame();
    EXPECT_LT(stage.text("R")->box.far_corner().x, stage.text("Rope")->box.corner.x);
    EXPECT_FALSE(stage.click(stage.text("Rope")->box.centre()).fire);
    EXPECT_FALSE(stage.click(stage.text("Hat")->box.centre()).fire);
    stage.press("KeyR");
    stage.press("KeyH");
    EXPECT_EQ(stage.sent, std::vector(2, TypedCommand{"buy", R"({"item":1})"}));
}

TEST(Results, NameTheWinningTeamInItsColourWithOnesOwnRowAndNoMenu) {
    for (const Vec2 size : phone_sizes) {
        Stage stage({.size = size, .touch = true}, team_level());
        fill_match(stage);
        stage.offer({"rope"});
        stage.view.round.over = true;
        stage.view.round.winner = "team 2";
        stage.frame({{.type = EventType::round_ended}});
        EXPECT_EQ(stage.region("banner").text, "Foxes wins");
        const auto& shapes = stage.presenter.display().shapes;
        EXPECT_EQ(std::ranges::count(shapes, player_colors[1], &DisplayShape::rim), 1);
        EXPECT_THAT(stage.region("scores").text,
                    testing::AllOf(testing::HasSubstr("11 0"), testing::EndsWith("ann 0 0")));
        EXPECT_FALSE(stage.shows("menu"));
        expect_nothing_covered(stage);
    }
}

TEST(Hud, EachPartCanBeTurnedOff) {
    const auto texts_of = [](bool HudParts::*off) {
        TestLevel level = team_level();
        if (off != nullptr) level.level.presentation.hud.*off = false;
        Stage stage({}, level);
        fill_match(stage);
        stage.view.round.number = 2;
        stage.view.values["turn"] = 3.0;
        stage.frame({{.type = EventType::joined, .player = "bob"}, {.type = EventType::round_started}});
        return std::ranges::count(stage.presenter.display().shapes, DisplayShape::Kind::text,
                                  &DisplayShape::kind);
    };
    for (const auto& [name, part] : hud_parts) EXPECT_LT(texts_of(part), texts_of(nullptr)) << name;
}

TEST(Hud, ShowsTheAttributesThatTheLevelListsAndNoOthers) {
    Stage stage({}, team_level());
    stage.view.attributes.apply({"ann", "ann", "ammo", Attribute{3.0}});
    stage.view.attributes.apply({"ann", "ann", "mood", Attribute{4.0}});
    stage.frame();
    EXPECT_EQ(stage.region("vitals").text, "ann 100 Ammo 3");
}

TEST(Hud, AGraphsBarIsAsHighAsItsShareOfTheGreatestSampleAndTheNewestIsOnTheRight) {
    Stage stage;
    stage.extras.panel = graph_widget(std::array{200.0F, 100.0F}, 10, 50);
    stage.frame();
    std::vector<Vec2> bars;
    for (const DisplayShape& shape : stage.presenter.display().shapes) {
        if (shape.color == rgb(0x4FA8E0))
            bars.push_back({shape.box.corner.x - stage.region("extra").box.corner.x, shape.box.size.y});
    }
    EXPECT_EQ(bars, (std::vector<Vec2>{{24, 24}, {27, 12}}));
}

TEST(Feed, ANameAndItsTextAreApartAndTeamChatIsMarked) {
    Stage stage;
    stage.frame({chat_event("سارا", "سلام ann"),
                 {.type = EventType::message, .player = "ann", .by = "bob", .text = "go left"},
                 {.type = EventType::message, .player = "cy", .by = "dee", .text = "go right"}});
    EXPECT_LT(stage.text("سارا")->box.far_corner().x, stage.text("سلام ann")->box.corner.x);
    EXPECT_EQ(stage.region("feed").text, "سارا سلام ann [team] bob go left");
    EXPECT_FALSE(stage.shows("messages"));
}

TEST(Feed, ALongLineWrapsBetweenLettersAndFadesUnlessOneIsTyping) {
    Stage stage;
    const std::string family = "👩\u200D👩\u200D👧";
    std::string line = "\xff";
    for (int i = 0; i < 20; ++i) line += family;
    stage.frame({chat_event("bob", line)});
    int lines = 0;
    for (const DisplayShape& shape : stage.presenter.display().shapes) {
        if (shape.text.find("👩") == std::string::npos) continue;
        ++lines;
        EXPECT_TRUE(shape.text.ends_with(family) && holds_box(stage.region("feed").box, shape.box));
    }
    EXPECT_GT(lines, 1);
    EXPECT_THAT(stage.region("feed").text, testing::HasSubstr("\\xff"));
    stage.wait(13);
    EXPECT_FALSE(stage.shows("feed"));
    stage.press("Enter");
    EXPECT_TRUE(stage.shows("feed"));
}

TEST(Feed, LetsOnesCharacterShowThroughAtALevelsEdge) {
    Stage stage({.size = {844, 340}, .touch = true});
    const auto line_and_ground_with_ann_at = [&](Pixel place) {
        stage.ann().state.centre = place;
        stage.wait(13);
        stage.frame(std::vector(4, chat_event("bob", "meet me under the bridge")));
        // An entry is its ground, the name and the line.
        const DisplayShape* line = stage.text("meet me under the bridge");
        return std::pair(*line, line[-2].color);
    };
    EXPECT_GT(line_and_ground_with_ann_at({640, 400}).second.alpha, 150);
    const auto [line, ground] = line_and_ground_with_ann_at({100, 90});
    EXPECT_LT(ground.alpha, 64);
    EXPECT_EQ(line.color.alpha, 255);
    EXPECT_GT(line.rim.alpha, 150);
}

TEST(Feed, KeepsTheOrderOfWhatHappenedInOneTick) {
    Stage stage;
    stage.frame({{.type = EventType::joined, .player = "bob"},
                 {.type = EventType::joined, .player = "cy"},
                 chat_event("bob", "one"),
                 chat_event("cy", "two")});
    EXPECT_EQ(stage.region("feed").text, "bob joined cy joined bob one cy two");
}

TEST(Recordings, ShowWhatWasForOnePlayerOnlyWhileThatPlayerIsFollowed) {
    for (const std::string followed : {"", "ann", "bob"}) {
        Stage stage({}, stage_level(), {.seat = Seat::viewer, .follow = followed});
        stage.join("bob");
        stage.cue("ann", CueKind::panel, "hand", R"({"type":"text","text":"ace"})");
        stage.frame(
            {{.type = EventType::message, .player = "ann", .text = "Your turn"},
             {.type = EventType::effect, .player = "ann", .by = "text", .at = {640, 400}, .text = "+5"},
             {.type = EventType::sound, .player = "ann", .by = "explosion", .amount = 100}});
        for (const char* text : {"ace", "Your turn", "+5"})
            EXPECT_EQ(stage.text(text) != nullptr, followed == "ann") << text;
        EXPECT_EQ(stage.presenter.take_sounds().size(), followed == "ann" ? 1U : 0U);
    }
}

TEST(Labels, StandOverTheirThingAndTakeThePlaceOfAName) {
    Stage stage;
    stage.join("bob");
    stage.view.projectiles.push_back({.id = 7, .position = {700 * subpixels_per_px, 300 * subpixels_per_px}});
    stage.cue("", CueKind::label, "bob", R"({"text":"King"})");
    stage.cue("", CueKind::label, EntityId{7}, R"({"text":"3"})");
    stage.frame();
    for (const auto& [text, place] : {std::pair{"King", Vec2{600, 400}}, {"3", Vec2{700, 300}}}) {
        const Vec2 way = stage.text(text)->box.centre() - stage.presenter.camera().to_screen(place);
        EXPECT_TRUE(std::abs(way.x) < 1 && way.y < -5 && way.y > -50) << text;
    }
    EXPECT_TRUE(holds_box(stage.region("leaders").box, stage.text("bob")->box));
}

TEST(Labels, OfThreeWhoStandTogetherAreOneAboveAnother) {
    TestLevel level = stage_level();
    level.level.presentation.hud.scores = level.level.presentation.hud.health = false;
    Stage stage({}, level);
    stage.join("bob").state.centre = {644, 400};
    stage.join("cy").state.centre = {638, 398};
    stage.join("far").state.centre = {760, 400};
    stage.frame();
    const Box ann = stage.text("ann")->box;
    EXPECT_FLOAT_EQ(stage.text("bob")->box.far_corner().y, ann.corner.y);
    EXPECT_FLOAT_EQ(stage.text("cy")->box.far_corner().y, stage.text("bob")->box.corner.y);
    EXPECT_FLOAT_EQ(stage.text("far")->box.corner.y, ann.corner.y);
}

TEST(Effects, PlayTheirFramesOnceWhileTheirTextRises) {
    TestLevel level = stage_level();
    level.level.presentation.effects = {{"spark", {{{0, {0, 0, 16, 16}}, 500}, {{0, {16, 0, 16, 16}}, 500}}}};
    Stage stage({}, level);
    const auto frame_x = [&] {
        const auto& shapes = stage.presenter.display().shapes;
        const auto found = std::ranges::find(
            shapes, 16, [](const DisplayShape& shape) { return shape.sprite.source.width; });
        return found == shapes.end() ? -1 : found->sprite.source.x;
    };
    stage.frame({{.type = EventType::effect, .by = "spark", .at = {700, 400}, .text = "zap"}});
    const float start_y = stage.text("zap")->box.corner.y;
    EXPECT_EQ(frame_x(), 0);
    stage.wait(0.6);
    EXPECT_EQ(frame_x(), 16);
    EXPECT_LT(stage.text("zap")->box.corner.y, start_y - 10);
    stage.wait(1);
    EXPECT_EQ(frame_x(), -1);
    EXPECT_EQ(stage.text("zap"), nullptr);
}

TEST(DirectedCamera, GoesWhereTheRulesSayShakesAndComesBack) {
    Stage stage;
    const float usual = stage.presenter.camera().zoom;
    const auto middle = [&] { return stage.presenter.camera().to_world({640, 360}); };
    stage.cue("", CueKind::camera, "", R"({"x":300,"y":200,"zoom":2,"shake":10,"shaken_at":1200})");
    stage.wait(3);
    EXPECT_LT(length(middle() - Vec2{300, 200}), 1);
    EXPECT_EQ(stage.presenter.camera().zoom, 2 * usual);
    stage.view.tick = 1199;
    stage.frame();
    EXPECT_GT(length(middle() - Vec2{300, 200}), 5);
    stage.view.cues = {};
    stage.wait(3);
    EXPECT_LT(length(middle() - Vec2{640, 400}), 1);
    EXPECT_EQ(stage.presenter.camera().zoom, usual);
}

TEST(DirectedCamera, StaysAMomentWhereTheShotThatItFollowedEnded) {
    Stage stage;
    const auto middle_x = [&] { return stage.presenter.camera().to_world({640, 360}).x; };
    stage.view.projectiles.push_back({.id = 7, .position = {800 * subpixels_per_px, 300 * subpixels_per_px}});
    stage.cue("", CueKind::camera, "", R"({"follow":7})");
    stage.wait(3);
    stage.view.projectiles.clear();
    stage.wait(0.4);
    EXPECT_NEAR(middle_x(), 800, 1);
    stage.wait(3);
    EXPECT_NEAR(middle_x(), 640, 1);
}

TEST(Sounds, AreFainterFromAfarComeFromTheirSideAndAreNotHeardLateOrMuted) {
    Stage stage;
    const auto blast_at = [&](int x) {
        stage.wait(0.2);
        stage.frame({{.type = EventType::explosion, .at = {x, 400}, .amount = 30}});
    };
    blast_at(700);
    blast_at(0);
    const std::vector<SoundStart> heard = stage.presenter.take_sounds();
    ASSERT_EQ(heard.size(), 2U);
    EXPECT_EQ(sound_numbered(heard[0].clip, {})->name, "explosion");
    EXPECT_TRUE(heard[0].pan > 0 && heard[1].pan < -0.5F && heard[1].gain < heard[0].gain * 0.6F);
    blast_at(700);
    stage.wait(1);
    EXPECT_TRUE(stage.presenter.take_sounds().empty());
    stage.press("KeyM");
    blast_at(700);
    EXPECT_TRUE(stage.presenter.take_sounds().empty());
}

}  // namespace
}  // namespace rubble
