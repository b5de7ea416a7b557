#include "common/world/limits.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

std::vector<std::string> lines_of_running(const std::string& body) {
    return AfterRunning(body).lines;
}

TEST(RulesCalls, CarveAndFillChangeTheTerrainAtOnceAndSayWhetherTheyDid) {
    const AfterRunning match(
        "print(rubble.carve(300, 350, 30), rubble.carve(300.2, 349.8, 30), "
        "rubble.fill(200, 100, 10))");
    EXPECT_THAT(match.lines, ElementsAre("true false true"));
    EXPECT_EQ(match.simulation.world().terrain_pixels(), 64'000 - 2'821 + 317);
    EXPECT_EQ(match.simulation.edits().size(), 2U);
}

TEST(RulesCalls, FillingOverAPlayerMovesThemOut) {
    const AfterRunning match("rubble.fill(100, 290, 30)");
    EXPECT_FALSE(match.simulation.world().blocked().at(match.view().characters[0].state.centre));
}

TEST(RulesCalls, ShatterCountsTheTilesThatBreak) {
    const AfterRunning match(
        "print(rubble.shatter(1, 1), rubble.shatter(-9, -9, 99, 99), rubble.shatter(1, 1))");
    EXPECT_THAT(match.lines, ElementsAre("1 2 0"));
    EXPECT_EQ(match.view().bursts.size(), 3U);
}

TEST(RulesCalls, AnExplosionHurtsCarvesAndGivesCredit) {
    const AfterRunning match("rubble.set_health('bob', 5) rubble.explode('Bazooka', 160, 295, 'ann')");
    EXPECT_FALSE(match.view().characters[1].alive);
    EXPECT_EQ(match.view().characters[0].score, 1);
    EXPECT_FALSE(match.simulation.world().terrain().at({160, 310}));
}

TEST(RulesCalls, AShotFliesAndCanBeRead) {
    AfterRunning match("show(rubble.shoot('bullet', 100, 290, 600, 0, 'ann'), rubble.projectiles())");
    EXPECT_THAT(match.lines, ElementsAre("6 {1={by=ann id=6 vx=600 vy=0 weapon=bullet x=100 y=290}}"));
    match.play({}, 10);
    EXPECT_EQ(match.view().characters[0].health, 100);
    EXPECT_EQ(match.view().characters[1].health, 90);
}

TEST(RulesCalls, ARaySaysWhatItMeetsFirst) {
    EXPECT_THAT(lines_of_running(R"(
        for _, x in ipairs{10, 40, 350, 510, 620} do show(rubble.cast_ray(x + 0.1, -10, x + 0.1, 390)) end
        show(rubble.cast_ray(100, 290, 300, 290, "ann"), rubble.cast_ray(0, 200, 600, 200)))"),
                ElementsAre("{kind=terrain normal_x=0 normal_y=-1 x=10 y=300}",
                            "{column=1 kind=tile normal_x=0 normal_y=-1 row=1 x=40 y=32}",
                            "{kind=seesaw normal_x=0 normal_y=-1 seesaw=1 x=350 y=150}",
                            "{kind=prop normal_x=0 normal_y=-1 prop=2 x=510 y=280}",
                            "{kind=solid normal_x=0 normal_y=-1 x=620 y=0}",
                            "{character=5 kind=player normal_x=-1 normal_y=0 player=bob x=145 y=290} nil"));
}

TEST(RulesCalls, ARayTellsAPieceFromAProp) {
    TestLevel level = rules_yard().terrain({440, 260, 40, 20}).terrain({459, 280, 2, 20});
    level.settings.terrain.collapse = true;
    RuledMatch match("function rubble.on_signal() show(rubble.cast_ray(400, 290, 490, 290)) end", level);
    match.play({}, 2);
    match.play({Carve{{460, 289}, 10}}, 60);
    EXPECT_THAT(match.play({Signal{"look"}}),
                ElementsAre("{kind=piece normal_x=-1 normal_y=0 piece=4 x=440 y=290}"));
}

TEST(RulesCalls, PropsAreSpawnedPushedHurtAndRemoved) {
    AfterRunning match(R"(
        local enemy = rubble.spawn("enemy", 250, 100, 20, 10)
        show(rubble.push(enemy, 30, -60), rubble.set_health(enemy, 7), rubble.hurt(enemy, 2), rubble.prop(enemy))
        show(rubble.hurt(2, 1), rubble.remove(2), rubble.remove(2), rubble.remove(1), rubble.prop(2))
        show(#rubble.props(), rubble.props()[1].name))");
    EXPECT_THAT(
        match.lines,
        ElementsAre("true true true {angle=0 class=enemy health=5 id=6 name= vx=30 vy=-60 x=250 y=100}",
                    "false true false false nil", "2 ogre"));
    match.play({}, 120);
    EXPECT_EQ(match.view().props[1].size, (Pixel{20, 10}));
    EXPECT_NEAR(match.view().props[1].pose.position().y, 295, 1);
}

TEST(RulesCalls, PropsCannotBeHeapedInOnePlace) {
    EXPECT_THAT(
        lines_of_running("local n = 0 while rubble.spawn('crate', 250, 100, 9, 9) do n = n + 1 end print(n)"),
        ElementsAre("9"));
}

TEST(RulesCalls, AMovedPlayerEndsAtTheNearestFreePlace) {
    const AfterRunning match("rubble.move('ann', 20, 100) rubble.move('bob', 250, 320)");
    EXPECT_EQ(match.view().characters[0].state.centre, (Pixel{20, 100}));
    EXPECT_EQ(match.view().characters[1].state.centre, (Pixel{250, 290}));
}

TEST(RulesCalls, AFrozenPlayerIgnoresControlsButCanBePushed) {
    AfterRunning match("rubble.freeze('ann', true) rubble.freeze('bob', true) rubble.push('bob', 200, -200)");
    match.play({SetInput{"ann", {.move = -1, .fire = true}}}, 10);
    EXPECT_EQ(match.view().characters[0].state.centre.x, 100);
    EXPECT_THAT(match.view().projectiles, IsEmpty());
    EXPECT_GT(match.view().characters[1].state.centre.x, 170);
}

TEST(RulesCalls, OnSomeoneWhoHasLeftOrDiedTheyDoNothing) {
    EXPECT_THAT(
        lines_of_running(R"(rubble.hurt("bob", 100)
        for _, name in ipairs{"nobody", "bob"} do
            print(rubble.move(name, 0, 0), rubble.push(name, 1, 1), rubble.hurt(name, 1), rubble.set_health(name, 1),
                  rubble.freeze(name, true), rubble.set_score(name, 1), rubble.player(name) ~= nil)
        end)"),
        ElementsAre("false false false false false false false", "false false false false true true true"));
}

TEST(RulesCalls, ReadersGiveTheMatchAsItIs) {
    EXPECT_THAT(
        lines_of_running("show(rubble.player('bob'), #rubble.players(), rubble.players()[1].name) "
                         "show(rubble.seesaws(), rubble.zones()) show(rubble.level(), rubble.round())"),
        ElementsAre("{account=bob aim=0 alive=true character=5 deaths=0 frozen=false grounded=true "
                    "health=100 name=bob "
                    "score=0 team=0 vx=0 vy=0 weapon=bullet x=150 y=290} 2 ann",
                    "{1={angle=0 id=1 name=plank speed=0 x=350 y=155}} "
                    "{1={height=50 name=goal width=50 x=200 y=250}}",
                    "{height=400 name=yard tile_height=32 tile_width=32 width=640 x=0 y=0} "
                    "{number=1 over=false team_scores={} tick=1 wind=0}"));
}

TEST(RulesCalls, ReadersGiveWhatHasChanged) {
    TestLevel yard = rules_yard();
    yard.prop({380, 130, 20, 20});
    RuledMatch match(R"(function rubble.on_tick(tick)
        if tick < 20 then return end
        rubble.set_wind(-80) rubble.end_round("a\nb")
        print(rubble.seesaws()[1].speed > 1, rubble.player("ann").vx, rubble.round().wind, rubble.round().over)
    end)",
                     yard);
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.move = -1}}}, 20),
                ElementsAre("true -120 -80 true"));
    EXPECT_EQ(match.view().round.winner, R"(a\nb)");
}

TEST(RulesCalls, AHurtGivesCreditAndAFrozenPlayerThaws) {
    AfterRunning match(
        R"(rubble.hurt("bob", 100, "ann") rubble.freeze("ann", true) rubble.freeze("ann", false))");
    EXPECT_EQ(match.view().characters[0].score, 1);
    EXPECT_FALSE(match.view().characters[0].state.frozen);
}

TEST(RulesCalls, AShotPastTheLimitHasNoId) {
    EXPECT_THAT(
        lines_of_running("local n = 0 while rubble.shoot('bullet', 0, 0, 1, 1) do n = n + 1 end print(n)"),
        ElementsAre("2048"));
}

TEST(RulesCalls, ScoresCountTowardsTheLimit) {
    TestLevel yard = rules_yard();
    yard.settings.match.score_limit = 5;
    EXPECT_EQ(AfterRunning("rubble.set_score('bob', 5)", yard).view().round.winner, "bob");
    yard.settings.match.teams = 2;
    const AfterRunning teams("rubble.set_team_score(2, 5) show(rubble.round().team_scores)", yard);
    EXPECT_EQ(teams.view().round.winner, "team 2");
    EXPECT_THAT(teams.lines, ElementsAre("{1=0 2=5}"));
}

TEST(RulesCalls, TheWindAndTheRoundsEndReachTheView) {
    const AfterRunning match(
        "rubble.set_wind(-80) rubble.end_round('the ogres') rubble.end_round('too late')");
    EXPECT_EQ(match.view().round.wind, -80);
    EXPECT_TRUE(match.view().round.over);
    EXPECT_EQ(match.view().round.winner, "the ogres");
}

TEST(RulesCalls, PublishedValuesStayUntilTheyAreRemoved) {
    AfterRunning match(
        "rubble.publish('n', 2) rubble.publish('on', false) rubble.publish('s', 'a\\nb') "
        "rubble.publish('gone', 1) rubble.publish('gone', nil)");
    match.play();
    EXPECT_EQ(match.view().values,
              (std::map<std::string, PublishedValue>{{"n", 2.0}, {"on", false}, {"s", "a\\nb"}}));
}

TEST(RulesCalls, AMessageCanBeForOnePlayerAndIsCutBetweenCharacters) {
    const AfterRunning match("rubble.message('x' .. ('é'):rep(150), 'bob')");
    EXPECT_EQ(match.simulation.events().back().player, "bob");
    ASSERT_EQ(match.lines.at(0).size(), max_text_bytes - 1);
    EXPECT_TRUE(match.lines[0].ends_with("é"));
}

TEST(RulesCalls, ABadArgumentSaysWhatWasExpected) {
    expect_errors({
        {"carve(0/0, 0, 1)", "x must be a number from -100000 to 100000, not nan"},
        {"fill(0, 0, 2001)", "radius must be a number from 0 to 2000, not 2001"},
        {"shatter(1.5, 1)", "column must be a whole number from -100000 to 100000, not 1.5"},
        {"explode('bazoka', 0, 0)", R"(there is no weapon "bazoka"; did you mean "bazooka"?)"},
        {"explode('drill', 0, 0, ('n'):rep(65))", "by must be a player's name, of at most 64 bytes"},
        {"shoot('bullet', 0, 0, 1/0, 0)", "vx must be a number from -100000 to 100000, not inf"},
        {"cast_ray(0, 0, 1)", "y2 must be a number from -100000 to 100000, not nil"},
        {"spawn('crate', 0, 0, 9, 1)", "height must be a number from 2 to 1024, not 1"},
        {"remove('box')", "id must be an entity's id, not a string"},
        {"move(rubble.player('ann'), 0, 0)", "target must be a player's name or an entity's id, not a table"},
        {"freeze('ann')", "frozen must be true or false, not nil"},
        {"push(true, 0, 0)", "target must be a player's name or an entity's id, not true"},
        {"hurt('nobody', -1)", "hit_points must be a number from 0 to 1000000, not -1"},
        {"set_health('ann', 0)", "health must be a number from 1 to 1000000, not 0"},
        {"set_score('ann', 1e10)",
         "score must be a whole number from -1000000000 to 1000000000, not 10000000000.0"},
        {"set_team_score(1, 1)", "the match has no teams; set match.teams"},
        {"set_wind(10001)", "wind must be a number from -10000 to 10000, not 10001"},
        {"end_round(1)", "winner must be a string, not 1"},
        {"publish(('k'):rep(129), 1)", "key must be printable text of 1 to 128 bytes"},
        {"publish('', 1)", "key must be printable text of 1 to 128 bytes"},
        {"publish('a\\n', 1)", "key must be printable text of 1 to 128 bytes"},
        {"publish('k', {})", "value must be a number, a string, true, false or nil, not a table"},
        {"publish('k', 0/0)", "value must be a number from -1e+300 to 1e+300, not nan"},
        {"message()", "text must be a string, not nil"},
        {"players(1)", "it takes no arguments"},
        {"solid_at(1, 2, 3)", "it takes at most 2 arguments, not 3"},
        {"set_score(rubble.player('ann'), 1)", "player must be a player's name, not a table"},
        {"explode(1, 0, 0)", "weapon must be a weapon's name, not 1"},
        {"explode('drill', 0, 0, {})", "by must be a player's name or an entity's id, not a table"},
        {"set_weapons('ann', {drill = true})",
         "names must be a list, with the keys 1, 2, 3 and so on and no others"},
        {"carve_polygon({'a'})", "a point must be {x = 1, y = 2} or {1, 2}, not a string"},
    });
}

TEST(RulesCalls, StepsLeftFallsByWhatIsDone) {
    EXPECT_THAT(lines_of_running("local before = rubble.steps_left() for _ = 1, 50000 do end "
                                 "print(before // 1000, (before - rubble.steps_left()) // 1000)"),
                ElementsAre("999 50"));
}

TEST(RulesCalls, TheLogShowsWhatIsInATable) {
    const AfterRunning match(R"(
        local shared, deep, long = {1}, {}, {}
        local t = {"a", 2.5, [4] = true, name = 'say "hi"', ["two words"] = shared, [shared] = shared}
        t.self = t
        rubble.log("t", t, setmetatable({}, {__tostring = function() return "own" end}))
        for i = 1, 1000 do deep, long[i] = {deep}, long end
        rubble.log(deep) rubble.log(long, 1))");
    const std::vector<Event> lines = match.events(EventType::log);
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_EQ(
        lines[0].text,
        R"(t {"a", 2.5, [4] = true, name = "say \"hi\"", self = {...}, ["two words"] = {1}, [{1}] = {1}} own)");
    EXPECT_EQ(lines[1].text, "{{{{{{{{{...}}}}}}}}}");
    EXPECT_EQ(lines[2].text.size(), 1'000U);
}

TEST(RulesWork, SixtyFourValuesCanBePublished) {
    EXPECT_THAT(lines_of_running("for i = 1, 64 do rubble.publish('k' .. i, i) end rubble.publish('k1', 0) "
                                 "print('full') rubble.publish('more', 1)"),
                ElementsAre("full", HasSubstr("64 values are published already")));
}

TEST(RulesWork, EachCallPaysForWhatItCauses) {
    const std::vector<std::pair<std::string, int>> most_per_tick{
        {"rubble.carve(i % 200 * 3, 302 + i // 200 * 3, 1)", 2'500},
        {"rubble.fill(0, 0, 2000)", 4},
        {"rubble.shatter(0, 0, 20, 12)", 4'000},
        {"rubble.explode('bazooka', 0, 0)", 1'000},
        {"rubble.shoot('bullet', 0, 0, 1, 1)", 5'000},
        {"rubble.cast_ray(-1e5, -9, 1e5, -9)", 10},
        {"rubble.remove(rubble.spawn('crate', 0, 0, 9, 9))", 1'000},
        {"rubble.move('ann', 320, 350)", 300},
        {"rubble.set_health('ann', 9) rubble.hurt('ann', 1)", 2'500},
        {"rubble.message('')", 500},
        {"print()", 500},
        {"rubble.publish('k', i)", 10'000},
        {"pcall(rubble.shoot, 'x')", 300},
        {"rubble.set('ann', 'k', i)", 16'000},
        {"rubble.log()", 500},
        {"rubble.next_level('a')", 500},
        {"rubble.report('r', {('x'):rep(1000)})", 100},
        {"rubble.menu('ann', 'm', '', {})", 500},
        {"rubble.tune('ann', {width = 12})", 3'000},
        {"rubble.remove(rubble.spawn('flag', 0, 0))", 2'500},
        {"rubble.move(2, 100, 100)", 5'000},
        {"rubble.attach(2, 'ann') rubble.detach(2)", 2'500},
        {"rubble.unjoin(rubble.join('weld', 2, nil, 0, 0))", 900},
        {"rubble.carve_polygon{0, 0, 640, 0, 0, 290}", 1'100},
        {"rubble.set_tile(1, 1, (i + 1) % 2)", 2'500},
    };
    for (const auto& [call, most] : most_per_tick) {
        const auto repeated = [&call = call](int times) {
            return lines_of_running("for i = 1, " + std::to_string(times) + " do " + call +
                                    " end print('done')");
        };
        EXPECT_EQ(repeated(most / 2).back(), "done") << call;
        EXPECT_THAT(repeated(most).back(), HasSubstr("steps in one tick")) << call;
    }
}

TEST(RulesWork, WatchingZonesCostsNoSteps) {
    TestLevel yard = rules_yard();
    Polygon outline = box_polygon({0, 0}, {640, 400});
    outline.resize(4'000, outline.back());
    yard.level.zones.assign(300, {"vast", outline});
    EXPECT_THAT(RuledMatch("function rubble.on_enter() end", yard).play({ann_joins}), IsEmpty());
}

}  // namespace
}  // namespace rubble
