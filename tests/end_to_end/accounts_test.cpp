#include <csignal>

#include <gmock/gmock.h>

#include "common/core/files.h"
#include "common/net/token.h"
#include "tests/end_to_end/test_server.h"

namespace rubble {
namespace {

TEST(KeptKeys, GiveTwoPlayersOfOneMachineTheirCharactersAndTheirTokensAfterAKill) {
    const TemporaryFolder folder;
    const Key backend = random_key();
    const std::string level = folder.write("a.toml", R"(
        rules = "joins.lua"
        world = {width = 200, height = 100}
        object = [{class = "terrain", x = 0, y = 50, width = 200, height = 50}, {class = "spawn", x = 50, y = 30}])");
    // A report is passed on only once its tick is on disk.
    folder.write("joins.lua", "function rubble.on_join(p) rubble.report('joined', {who = p}) end");
    const Words serve{std::string(RUBBLE_BIN_DIR) + "/rubble-server",
                      level,
                      "--listen",
                      "127.0.0.1:0",
                      "--save",
                      folder / "world.rubble",
                      "--reports",
                      folder / "reports",
                      "--token-key",
                      key_text(token_public_key(backend))};
    for (const char* name : {"ann", "bob"})
        folder.write(name, mint_token({.expires_unix_s = INT64_MAX}, backend));

    std::optional<Process> server(serve);
    const auto client = [&](const std::string& name, const Words& flags) {
        return joined({client_program, server->wait_for(R"(listening on (\S+))"), "--headless", "--name",
                       name, "--token-file", folder / name},
                      flags);
    };
    const Words one_machine{"XDG_STATE_HOME=" + folder / "state"};
    {
        Process ann(client("ann", {}), one_machine);
        ann.wait_for("joined");
        const Process bob(client("bob", {}), one_machine);
        ASSERT_TRUE(eventually([&] {
            const std::string reports(text_of(read_file(folder / "reports", 1 << 20)));
            return reports.find("\"ann\"") != std::string::npos &&
                   reports.find("\"bob\"") != std::string::npos;
        }));
        server->signal(SIGKILL);
    }
    server.emplace(serve);

    const Finished stranger =
        run_program(client("ann", {"--identity", folder / "stranger.key", "--seconds", "0"}));
    EXPECT_THAT(stranger.log, testing::HasSubstr("the token has been used"));
    for (const std::string name : {"bob", "ann"}) {
        EXPECT_EQ(run_program(client(name, {"--seconds", "0"}), one_machine).status, 0);
        server->wait_for(name + " is back");
    }
}

}  // namespace
}  // namespace rubble
