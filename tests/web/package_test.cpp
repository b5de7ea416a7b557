#include "tests/web/page.h"

namespace rubble {
namespace {

TEST(JavaScriptPackage, InstallsFromItsArchiveAndWorksInNode) {
    if (!is_page_built()) GTEST_SKIP() << "the package is not built: ./run web";
    const TemporaryFolder game;
    const auto in_game = [&](const std::string& script, const Words& variables = {}) {
        const Finished finished = run_program(
            {"sh", "-ec", "cd \"$0\"; " + script, game.path(), RUBBLE_SOURCE_DIR, RUBBLE_BIN_DIR}, variables);
        EXPECT_EQ(finished.status, 0) << script << "\n" << finished.output << finished.log;
        return finished.output;
    };
    game.write("package.json", "{}");
    game.write("node.d.ts", "declare const process: {argv: string[], exitCode: number};");
    in_game(R"sh(npm install --offline --no-audit "$(npm pack --silent "$2/../npm")"
                 cp "$1/examples/clients/javascript/duel.mjs" "$1/tests/web/package_test.mjs" .
                 test "$(wc -l <duel.mjs)" -lt 100
                 tsc --checkJs --allowJs --strict --noEmit --target es2022 --module node16 duel.mjs node.d.ts)sh",
            {"npm_config_cache=" + game / "cache", "npm_config_update_notifier=false"});

    const PageServer server({write_game(game, "flat", "rubble.publish('weather', 'rain')")});
    EXPECT_THAT(in_game("node duel.mjs " + server.udp + " 2"),
                testing::ContainsRegex("ann: On guard!.*bob scored.*[1-9][0-9]* shots"));
    in_game(R"(node --experimental-websocket package_test.mjs "$1/tests/golden/storm.rubble" "$2" )" +
            server.udp + " ws://" + host_port_text(server.web) + "/play");
}

}  // namespace
}  // namespace rubble
