#include "common/world/cues.h"

#include <nlohmann/json.hpp>

#include "common/core/error.h"
#include "common/core/random.h"
#include "common/protocol/cue_codec.h"
#include "common/world/state_json.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

TestLevel yard_with_assets() {
    TestLevel yard = rules_yard();
    yard.level.presentation.sounds = {{"splash", 8'000, {1}}};
    yard.level.presentation.effects = {{"spark", {{{}, 50}}}};
    yard.level.presentation.pictures = {{"coin.png", {Sprite()}}};
    return yard;
}

std::string shown(const RuledMatch& match, std::string_view viewer, const char* member) {
    return cues_json(match.view(), viewer)[member].dump();
}

TEST(Cues, APlayersOwnReplacesEveryonesUntilItIsRemovedOrEveryonesIsSetAgain) {
    RuledMatch match(R"(
        local steps = {
            function() rubble.camera(nil, {zoom = 2}) rubble.camera("ann", {follow = 3, shake = 4}) end,
            function() rubble.camera("ann") rubble.camera("bob", {x = 1, y = 2.5}) end,
            function() rubble.camera() end,
        }
        function rubble.on_tick(tick) steps[tick]() end)");
    EXPECT_THAT(match.play({ann_joins, bob_joins}), IsEmpty());
    EXPECT_EQ(shown(match, "ann", "camera"), R"({"follow":3,"shake":4})");
    EXPECT_EQ(camera_for(match.view(), "ann")->shaken_at, 1U);
    EXPECT_EQ(shown(match, "bob", "camera"), R"({"zoom":2})");
    match.play();
    EXPECT_EQ(shown(match, "ann", "camera"), R"({"zoom":2})");
    EXPECT_EQ(shown(match, "bob", "camera"), R"({"x":1,"y":2.5})");
    match.play();
    EXPECT_EQ(shown(match, "bob", "camera"), "null");
    EXPECT_EQ(match.view().cues.hash(), 0U);
}

TEST(Cues, ACameraFollowsAShotAndThenLooksWhereItWasTold) {
    AfterRunning match(
        "rubble.camera(nil, {follow = rubble.shoot('bullet', 400, 250, 0, 300), x = 5, y = 6})");
    const auto centre = [&] {
        return camera_centre(*camera_for(match.view(), ""), match.view(), match.simulation.world()).value();
    };
    match.play({}, 2);
    EXPECT_NEAR(centre().y, 260, 2);
    match.play({}, 30);
    EXPECT_EQ(centre(), (Vec2{5, 6}));
}

TEST(Cues, APanelIsReadFromNumberedEntriesOrChildren) {
    const AfterRunning match(
        R"(rubble.panel("ann", "shop", {type = "grid", anchor = "bottom-right", columns = 2,
        "two\nlines\27", false, nil,
        {type = "row", children = {{type = "bar", value = 30, max = 40, color = 0xFF0080}, {type = "text", text = 7}}},
        {type = "button", image = "Coin.png", command = "buy", args = {item = "rope", n = 2}, key = "f"}}))",
        yard_with_assets());
    ASSERT_THAT(match.lines, IsEmpty());
    ASSERT_THAT(panels_for(match.view(), "bob"), IsEmpty());
    const PanelCue& panel = *panels_for(match.view(), "ann").at(0);
    EXPECT_EQ(panel.anchor, PanelAnchor::bottom_right);
    const std::vector<Widget>& parts = panel.root.children;
    ASSERT_EQ(parts.size(), 3U);
    EXPECT_EQ(parts[0].text, "two\nlines\\x1b");
    EXPECT_EQ(parts[1].children.at(0).fill, 0.75F);
    EXPECT_EQ(parts[1].children[0].color, (Color{255, 0, 128, 255}));
    EXPECT_EQ(parts[1].children.at(1).text, "7");
    EXPECT_EQ(std::tuple(parts[2].command, parts[2].args, parts[2].key),
              std::tuple("buy", R"({"item":"rope","n":2})", "KeyF"));
}

TEST(Cues, GoWithTheirTargetOrTheirPlayerAndOtherwiseOutlastARound) {
    RuledMatch match(R"(
        function rubble.on_tick(tick)
            if tick == 2 then rubble.remove(2) end
            if tick > 1 then return end
            for _, target in ipairs{2, 3, "ann", "bob"} do rubble.label(target, "hi") end
            rubble.label("bob", 5, {to = "ann", color = "#ff0000"})
            rubble.panel("ann", "own", {type = "text"}) rubble.panel(nil, "all", {type = "text"})
            print(rubble.label(999, "x"), rubble.panel("nobody", "x", {type = "text"}), rubble.camera("nobody", {}))
        end)");
    EXPECT_THAT(match.play({ann_joins, bob_joins}, 2),
                ElementsAre(testing::MatchesRegex("false.+false.+false")));
    EXPECT_EQ(
        shown(match, "ann", "labels"),
        R"([{"target":"ann","text":"hi"},{"target":"bob","color":"#ff0000","text":"5"},{"target":3,"text":"hi"}])");
    match.play({Leave{"ann"}, Restart{}});
    match.play({ann_joins});
    EXPECT_EQ(shown(match, "ann", "labels"), R"([{"target":"bob","text":"hi"}])");
    EXPECT_EQ(shown(match, "ann", "panels"), R"({"all":{"type":"text"}})");
}

TEST(Cues, AreHashedAndSaved) {
    AfterRunning match("rubble.panel('ann', 'a', {type = 'bar', value = 1 / 3}) rubble.label(3, 'x')");
    const AfterRunning other("rubble.panel('ann', 'a', {type = 'bar', value = 1 / 4}) rubble.label(3, 'x')");
    EXPECT_NE(match.simulation.hashes(), other.simulation.hashes());
    const Bytes saved = match.simulation.checkpoint().encode();
    EXPECT_EQ(Simulation(match.simulation.setup(), saved, Restore::exact).hashes(),
              match.simulation.hashes());
    EXPECT_TRUE(Simulation(other.simulation.setup(), saved, Restore::world).view().cues == match.view().cues);
}

TEST(Cues, SoundsAndEffectsAreEvents) {
    const AfterRunning match(
        "rubble.sound('Splash') rubble.sound('explosion', {x = 0, y = 0, to = 'ann', volume = 0.5}) "
        "rubble.sound('splash', {to = 'nobody'}) rubble.effect('spark', 1, 2, {to = 'bob'}) "
        "rubble.effect('text', 3, 4, {text = -12, color = '#000000'})",
        yard_with_assets());
    EXPECT_THAT(match.lines, IsEmpty());
    EXPECT_THAT(match.events(EventType::sound),
                ElementsAre(Event{1, EventType::sound, "", "splash", {}, 100},
                            Event{1, EventType::sound, "ann", "explosion", {}, 50, "", Pixel()}));
    const std::vector<Event> effects = match.events(EventType::effect);
    ASSERT_EQ(effects.size(), 2U);
    EXPECT_EQ(effects[0], (Event{1, EventType::effect, "bob", "spark", {1, 2}}));
    EXPECT_EQ(effects[1].text, "-12");
    EXPECT_EQ(color_of_effect(effects[1]), (Color{0, 0, 0, 255}));
}

TEST(Cues, AMistakeIsAnErrorThatSaysWhere) {
    const std::string types = "one of text, bar, image, button, row, column, grid";
    expect_errors(
        {{"panel(nil, 'p', {})", "p: it needs a type: " + types},
         {"panel(nil, 'p', {type = 'row', 'a', {type = 'row', {type = 'knob'}}})",
          "p[2][1]: type must be " + types + ", not \"knob\""},
         {"panel(nil, 'p', {type = 'bar', valu = 1})",
          R"(p: a bar has no key "valu"; did you mean "value"?)"},
         {"panel(nil, 'p', {type = 'text', 'a'})", R"(p: a text has no key "children")"},
         {"panel(nil, 'p', {type = 'button'})", "p: a button needs a command"},
         {"panel(nil, 'p', {type = 'text', text = print})",
          "text must be a number, a string, true or false, not a function"},
         {"panel(nil, 'p', {type = 'text', text = ('\\255'):rep(251)})",
          "p: text has 1004 bytes, and at most 1000 are allowed"},
         {"panel(nil, 'p', {type = 'text', size = 1})", "p: size must be a number from 4 to 200"},
         {"panel(nil, 'p', {type = 'image', image = 'coins.png'})",
          R"(there is no picture "coins.png": name a PNG beside the rules in full, a [pictures.NAME], or a kind or a sprite sheet; did you mean "coin.png"?)"},
         {"camera(nil, {x = 1})", "give both x and y, or neither"},
         {"camera(nil, {zoom = 0})", "zoom must be a number from 0.1 to 10"},
         {"camera(nil, {follow = true})", "follow must be a player's name or an id"},
         {"label('ann', {})", "text must be a string, a number or nil, not a table"},
         {"sound('splosh')", R"(the scenario has no [sounds.splosh]; did you mean "splash"?)"},
         {"effect('fog', 0, 0)", "the scenario has no [effects.fog]"}},
        yard_with_assets());
}

TEST(Cues, EachLimitHoldsAndIsNamed) {
    const auto error_of = [](const std::string& body, int allowed) {
        const auto lines = [&](int count) {
            return AfterRunning(fmt::format("local n = {} {}", count, body)).lines;
        };
        EXPECT_THAT(lines(allowed), IsEmpty());
        return lines(allowed + 1).at(0);
    };
    EXPECT_THAT(error_of("for i = 1, n do rubble.panel('ann', 'p' .. i, {type = 'text'}) end", 32),
                HasSubstr("32 panels for this player"));
    EXPECT_THAT(
        error_of("local p = {type = 'row'} for i = 2, n do p[i] = 'x' end rubble.panel(nil, 'p', p)", 512),
        HasSubstr("at most 512 parts"));
    EXPECT_THAT(
        error_of(
            "local p = {type = 'text'} for _ = 2, n do p = {type = 'row', p} end rubble.panel(nil, 'p', p)",
            8),
        HasSubstr("at most 8 deep"));
    EXPECT_THAT(
        error_of(
            "local p = {type = 'row'} for i = 1, n do p[i] = ('x'):rep(1000) end rubble.panel(nil, 'p', p)",
            31),
        HasSubstr("at most 32768 are allowed"));
}

TEST(Cues, ABarThatMovesCostsFewStepsAndFewBytesInAnyPanel) {
    RuledMatch match(R"(
        local display = {type = "column", {type = "text"}}
        for i = 2, 40 do display[i] = "line " .. i end
        display[41] = {type = "bar", max = 100}
        function rubble.on_tick(tick)
            local before = rubble.steps_left()
            rubble.panel("ann", "power", {type = "bar", anchor = "bottom", value = tick / 64})
            rubble.publish("steps", before - rubble.steps_left())
            display[1].text, display[41].value = tick, tick
            rubble.panel(nil, "display", display)
        end)");
    match.play({ann_joins});
    CueTable copy;
    apply_cue_changes(cue_changes({}, match.view().cues), copy);
    for (int tick = 0; tick < 20; ++tick) {
        ASSERT_THAT(match.play(), IsEmpty());
        for (const auto& [viewer, records] : cue_changes_by_viewer(copy, match.view().cues)) {
            EXPECT_LE(records.size(), 26U) << viewer;
            apply_cue_changes(records, copy);
        }
        ASSERT_TRUE(copy == match.view().cues);
        EXPECT_LE(std::get<double>(match.view().values.at("steps")), 300);
    }
}

TEST(CueRecords, CarryAnyChangeAndRefuseDamage) {
    Random random(1);
    CueTable table;
    for (int round = 0; round < 200; ++round) {
        CueTable copy = table;
        for (int change = random.integer(0, 3); change > 0; --change) {
            const CueKey key{random.chance(0.5) ? "" : "ann", CueKind::label,
                             static_cast<EntityId>(random.integer(1, 3))};
            std::string text;
            for (int letter = random.integer(0, 6); letter > 0; --letter) text += "a,b"[random.integer(0, 2)];
            table.put(make_cue(key, {{"text", text}}));
            if (random.chance(0.3)) table.erase(key);
        }
        Bytes records = cue_changes(copy, table);
        CueTable damaged = copy;
        apply_cue_changes(records, copy);
        ASSERT_TRUE(copy == table);
        ASSERT_EQ(copy.hash(), table.hash());
        if (records.empty()) continue;
        records.pop_back();
        EXPECT_THROW(apply_cue_changes(records, damaged), InputError);
    }
    const std::string deep = R"({"type":"button","command":"a","args":{"a":)" + std::string(9'000, '[') +
                             std::string(9'000, ']') + "}}";
    EXPECT_THROW(parse_cue({"", CueKind::panel, "p"}, deep), InputError);
}

}  // namespace
}  // namespace rubble
