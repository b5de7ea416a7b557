#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

const Attribute& attribute_of(const View& view, const Target& target, const std::string& key) {
    return view.attributes.sets().at(target)->values.at(key);
}

TEST(RulesAttributes, AreReadBackAsTheyWereSet) {
    const AfterRunning match(R"(
        print(rubble.set("ann", "ammo", 3), rubble.set(2, "heavy", true), rubble.set("ann", "speed", 0.5))
        rubble.set("bob", "class", "scout")
        print(rubble.get("ann", "ammo"), rubble.get(2, "heavy"), rubble.get("ann", "speed"),
              rubble.get("bob", "class"), rubble.get("bob", "ammo"))
        rubble.set("ann", "ammo", nil)
        print(rubble.get("ann", "ammo"), rubble.get("ann", "speed")))");
    EXPECT_THAT(match.lines, ElementsAre("true true true", "3 true 0.5 scout nil", "nil 0.5"));
    EXPECT_EQ(match.view().attributes.size(), 3U);
    EXPECT_EQ(attribute_of(match.view(), "bob", "class").value, PublishedValue("scout"));
}

TEST(RulesAttributes, AndPublishedValuesKeepAllOfAnIntegersBits) {
    const AfterRunning match(R"(
        for _, n in ipairs{(1 << 53) + 1, math.mininteger, math.maxinteger, 76561198000000001} do
            rubble.set(2, "n", n) rubble.publish("n", n)
            assert(math.type(rubble.get(2, "n")) == "integer" and rubble.get(2, "n") == n)
        end)");
    EXPECT_THAT(match.lines, IsEmpty());
    EXPECT_EQ(match.view().values.at("n"), PublishedValue(std::int64_t{76561198000000001}));
}

TEST(RulesAttributes, ATargetThatIsNotThereTakesNone) {
    const AfterRunning match(
        R"(print(rubble.set("eve", "a", 1), rubble.set(99, "a", 1), rubble.get("eve", "a")))");
    EXPECT_THAT(match.lines, ElementsAre("false false nil"));
    EXPECT_EQ(match.view().attributes.size(), 0U);
}

TEST(RulesAttributes, EachHasAnAudienceAndEachTargetAnOwner) {
    const AfterRunning match(R"(
        for _, to in ipairs{"all", "team", "owner", "server"} do rubble.set("ann", to, 1, {to = to}) end
        rubble.set("ann", "plain", 1)
        rubble.set(2, "armed", true, {to = "team", owner = "bob"}))");
    const View& view = match.view();
    EXPECT_EQ(attribute_of(view, "ann", "all").visibility, Visibility::all);
    EXPECT_EQ(attribute_of(view, "ann", "team").visibility, Visibility::team);
    EXPECT_EQ(attribute_of(view, "ann", "owner").visibility, Visibility::owner);
    EXPECT_EQ(attribute_of(view, "ann", "server").visibility, Visibility::server);
    EXPECT_EQ(attribute_of(view, "ann", "plain").visibility, Visibility::all);
    EXPECT_EQ(view.attributes.find("ann")->owner, "ann");
    EXPECT_EQ(view.attributes.find(2U)->owner, "bob");
}

TEST(RulesAttributes, AMistypedAudienceIsAnErrorAndNotEveryone) {
    EXPECT_THAT(
        AfterRunning(R"(rubble.set("ann", "a", 1, {to = "me"}))").lines,
        ElementsAre(R"(game.lua:1: rubble.set: to must be "all", "team", "owner" or "server", not "me")"));
    EXPECT_THAT(AfterRunning(R"(rubble.set("ann", "a", 1, {too = "owner"}))").lines,
                ElementsAre(HasSubstr(R"(an option must be "to" or "owner", not "too")")));
    EXPECT_THAT(AfterRunning(R"(rubble.set("ann", "a", 1, "owner"))").lines,
                ElementsAre(HasSubstr("options must be a table, not a string")));
}

TEST(RulesAttributes, APlayersGoOnceOnLeaveHasReadThem) {
    RuledMatch match(R"(
        function rubble.on_join(player)
            print(player, rubble.get(player, "gold"))
            rubble.set(player, "gold", 7)
            rubble.set(2, "mine", 1, {owner = player})
        end
        function rubble.on_leave(player) print("left with", rubble.get(player, "gold")) end)");
    match.play({ann_joins});
    EXPECT_THAT(match.play({Leave{"ann"}, ann_joins}), ElementsAre("left with 7", "ann nil"));
    match.play({Leave{"ann"}});
    EXPECT_EQ(match.view().attributes.find("ann"), nullptr);
    EXPECT_EQ(match.view().attributes.find(2U)->owner, "");
}

TEST(RulesAttributes, AnEntitysGoWithItOnceOnDeathHasReadThem) {
    RuledMatch match(R"(
        function rubble.on_start()
            rubble.set(2, "a", 1) rubble.set(3, "loot", "key")
            rubble.remove(2) print(rubble.get(2, "a"))
            rubble.hurt(3, 1000)
        end
        function rubble.on_death(death) print(rubble.get(death.prop, "loot")) end)");
    EXPECT_THAT(match.play(), ElementsAre("nil", "key"));
    EXPECT_EQ(match.view().attributes.size(), 0U);
}

TEST(RulesAttributes, ANewRoundKeepsOnlyThePlayers) {
    RuledMatch match(R"(
        function rubble.on_join(player) rubble.set(player, "a", 1) rubble.set(1, "a", 1) end)");
    match.play({ann_joins});
    EXPECT_EQ(match.view().attributes.size(), 2U);
    match.play({Restart{}});
    EXPECT_EQ(match.view().attributes.size(), 1U);
    EXPECT_NE(match.view().attributes.find("ann"), nullptr);
}

TEST(RulesAttributes, KeepTheirAudienceAndOwnerUntilACallNamesOthers) {
    for (const std::string between : {"", "rubble.set(2, 'card', nil)"}) {
        const AfterRunning match("rubble.set(2, 'card', 1, {to = 'owner', owner = 'bob'}) " + between +
                                 " rubble.set(2, 'card', 2) rubble.set(2, 'other', 3)");
        EXPECT_EQ(attribute_of(match.view(), 2U, "card"), (Attribute{2.0, Visibility::owner})) << between;
        EXPECT_EQ(attribute_of(match.view(), 2U, "other").visibility, Visibility::all);
        EXPECT_EQ(match.view().attributes.find(2U)->owner, "bob") << between;
    }
    const AfterRunning match(R"(
        rubble.set(2, "card", 1, {to = "team", owner = "bob"}) rubble.set(2, "card", 2, {owner = "ann"})
        rubble.set("ann", "role", 1, {to = "server"}) rubble.set("ann", "role", nil)
        rubble.set("ann", "role", 2, {to = "all"}) rubble.set("ann", "role", nil) rubble.set("ann", "role", 3))");
    EXPECT_EQ(attribute_of(match.view(), 2U, "card").visibility, Visibility::team);
    EXPECT_EQ(match.view().attributes.find(2U)->owner, "ann");
    EXPECT_EQ(attribute_of(match.view(), "ann", "role").visibility, Visibility::all);
}

TEST(RulesAttributes, WhoeverTakesALeaversNameInheritsNoSecret) {
    RuledMatch match(R"(function rubble.on_signal(name)
        if name == "deal" then rubble.set(2, "card", 1, {to = "owner", owner = "bob"}) end
        rubble.set(2, "card", name == "again" and 2 or nil)
    end)");
    match.play({bob_joins, Signal{"deal"}});
    match.play({Leave{"bob"}, bob_joins, Signal{"again"}});
    EXPECT_EQ(attribute_of(match.view(), 2U, "card").visibility, Visibility::owner);
    EXPECT_EQ(match.view().attributes.find(2U)->owner, "");
}

TEST(RulesAttributes, EveryPlayerOfAFullMatchChangesThirtyTwoInOneTick) {
    RuledMatch match(R"(
        local keys = {}
        for i = 1, 32 do keys[i] = "key " .. i end
        function rubble.on_tick(tick)
            for _, player in ipairs(rubble.players()) do
                for _, key in ipairs(keys) do rubble.set(player.name, key, tick, {to = "owner"}) end
            end
        end)");
    std::vector<Command> joins;
    joins.reserve(128);
    for (int i = 0; i < 128; ++i) joins.emplace_back(Join{std::to_string(i), Pixel{20 + 4 * i, 200}});
    EXPECT_THAT(match.play(joins, 2), IsEmpty());
    EXPECT_EQ(match.view().attributes.size(), 128U * 32);
    EXPECT_EQ(attribute_of(match.view(), "127", "key 32").value, PublishedValue(2.0));
}

TEST(RulesAttributes, OnlyWhatChangedDiffersBetweenViews) {
    RuledMatch match(R"(function rubble.on_tick(tick)
        rubble.set("ann", "clock", tick) rubble.set("ann", "class", "scout") rubble.set("bob", "class", "heavy")
    end)");
    match.play({ann_joins, bob_joins});
    const AttributeTable before = match.view().attributes;
    match.play();
    EXPECT_THAT(match.view().attributes.changes_since(before),
                ElementsAre(AttributeChange{"ann", "ann", "clock", Attribute{2.0}}));
    EXPECT_EQ(match.view().attributes.find("bob"), before.find("bob"));
}

TEST(RulesAttributes, AreHashedWhateverTheOrderInWhichTheyCame) {
    const auto hash_after = [](const std::string& calls) {
        return AfterRunning("local set = rubble.set " + calls).simulation.hashes().whole();
    };
    EXPECT_EQ(hash_after("set('ann', 'a', 1) set(2, 'b', 2)"),
              hash_after("set(2, 'b', 2) set('ann', 'a', 9) set('ann', 'a', 1)"));
    EXPECT_EQ(hash_after("set(2, 'a', 1, {owner = 'bob'}) set(2, 'b', 1) set(2, 'a', nil) set(2, 'b', nil)"),
              hash_after(""));
    for (const char* other : {"", "set(2, 'a', 2)", "set(2, 'b', 1)", "set(3, 'a', 1)",
                              "set(2, 'a', 1, {to = 'server'})", "set(2, 'a', 1, {owner = 'bob'})"})
        EXPECT_NE(hash_after(other), hash_after("set(2, 'a', 1)")) << other;
}

TEST(RulesAttributes, HaveLimitsForATargetAndForTheMatch) {
    EXPECT_THAT(AfterRunning(R"(for i = 1, 64 do rubble.set("ann", "k" .. i, i) end
                                rubble.set("ann", "k1", 0) print("full") rubble.set("ann", "more", 0))")
                    .lines,
                ElementsAre("full", HasSubstr("the target has 64 attributes already")));
    RuledMatch match(R"(function rubble.on_tick(tick)
        for i = 1, 65 do
            local id = rubble.spawn("crate", 9 * i, 160 + 20 * tick, 2, 2)
            for key = 1, 64 do rubble.set(id, tostring(key), 1) end
        end
    end)");
    EXPECT_THAT(match.play({}, 3), IsEmpty());
    EXPECT_THAT(match.play(), ElementsAre(HasSubstr("the match has 16384 attributes already")));
}

TEST(RulesAttributes, AKeyHasRoomForTheLongestNameAndAPrefix) {
    RuledMatch match(R"(function rubble.on_join(player)
        rubble.publish("ammunition of " .. player, 1) rubble.set(1, "touched by " .. player, 1)
        rubble.end_round(player)
        print(pcall(rubble.publish, ("k"):rep(129), 1))
    end)");
    const std::string name(max_name_bytes, 'n');
    EXPECT_THAT(match.play({Join{name}}),
                ElementsAre(HasSubstr("key must be printable text of 1 to 128 bytes")));
    EXPECT_TRUE(match.view().values.contains("ammunition of " + name));
    EXPECT_TRUE(match.view().attributes.find(1U)->values.contains("touched by " + name));
    EXPECT_EQ(match.view().round.winner, name);
}

}  // namespace
}  // namespace rubble
