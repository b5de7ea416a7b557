#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

TEST(RetiredKeys, LoadWithOneWarningEachAndChangeNothing) {
    const std::string text =
        "Revision = 1\nworld = {width = 64, height = 64}\n"
        "object = [{class = 'solid', width = 64, height = 8}, {class = 'spawn'}]\n"
        "[settings.debris]\nsolver = 'tiers'\nrigid_budget = 500\n";
    const Scenario scenario = load_scenario("a.toml", {{"a.toml", Bytes(text.begin(), text.end())}},
                                            {.settings = {"debris.rigid_budget=0"}});
    EXPECT_TRUE(scenario.setup.settings == Settings());
    EXPECT_THAT(scenario.warnings, testing::UnorderedElementsAre(
                                       testing::EndsWith("revision is retired and does nothing; remove it"),
                                       testing::ContainsRegex("a.toml:5.*debris.solver is retired"),
                                       testing::ContainsRegex("a.toml:6.*debris.rigid_budget is retired")));
}

}  // namespace
}  // namespace rubble
