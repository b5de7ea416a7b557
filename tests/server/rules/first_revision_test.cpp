#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

/// What a script prints in its first tick, as a recording of simulation revision 1 replays it.
std::vector<std::string> released_lines(const std::string& body) {
    TestLevel yard = rules_yard();
    yard.level.kinds.clear();
    MatchSetup setup = RuledMatch::setup_of("function rubble.on_tick() " + body + " end", yard);
    setup.revision = 1;
    return RuledMatch(std::move(setup)).play({ann_joins});
}

TEST(FirstRevision, HasOnlyTheReleasedFunctionsAndHooks) {
    EXPECT_THAT(released_lines("local names = {} for name in pairs(rubble) do names[#names + 1] = name end "
                               "print(#names, require, rubble.set, rubble.log)"),
                ElementsAre("29 nil nil nil"));
    EXPECT_THAT(released_lines("function rubble.on_touch() end"), ElementsAre(HasSubstr("is not a hook")));
}

TEST(FirstRevision, HasOnlyTheReleasedFields) {
    EXPECT_THAT(
        released_lines("show(rubble.player('ann'))"),
        ElementsAre("{aim=0 alive=true deaths=0 frozen=false grounded=true health=100 name=ann score=0 "
                    "team=0 weapon=bullet x=100 y=290}"));
}

TEST(FirstRevision, RefusesWhatItRefusedThen) {
    EXPECT_THAT(released_lines("rubble.publish(('k'):rep(33), 1)"), ElementsAre(HasSubstr("1 to 32 bytes")));
    EXPECT_THAT(released_lines("rubble.move(2, 0, 0)"), ElementsAre(HasSubstr("player must be a string")));
    EXPECT_THAT(released_lines("rubble.spawn('crate', 0, 0)"),
                ElementsAre(HasSubstr("width must be a number")));
    EXPECT_THAT(released_lines("rubble.spawn('tree', 0, 0, 9, 9)"),
                ElementsAre(R"(game.lua:1: rubble.spawn: class must be "crate" or "enemy")"));
}

TEST(FirstRevision, NumbersObjectsAsALaterOneDoes) {
    const std::string body = "print(tostring({}), tostring(rubble.player('ann')))";
    EXPECT_EQ(released_lines(body), AfterRunning(body).lines);
}

}  // namespace
}  // namespace rubble
