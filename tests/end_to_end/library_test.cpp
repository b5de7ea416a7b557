#include <csignal>
#include <iterator>
#include <regex>
#include <set>

#include <gmock/gmock.h>

#include "common/core/files.h"
#include "tests/end_to_end/test_server.h"

namespace rubble {
namespace {

const std::string example_clients = RUBBLE_SOURCE_DIR "/examples/clients";
constexpr bool is_sanitized = sizeof RUBBLE_SANITIZE > 1;
#ifdef __clang__
// Clang puts the sanitizers' runtime in the program, and leaves its C++ half out of a C one.
constexpr const char* sanitizer_flags =
    " -fsanitize=" RUBBLE_SANITIZE " -fsanitize-link-c++-runtime -lstdc++ -Qunused-arguments";
#else
constexpr const char* sanitizer_flags = " -fsanitize=" RUBBLE_SANITIZE;
#endif

struct InstalledLibrary : testing::Test {
    void SetUp() override {
        succeed({RUBBLE_CMAKE, "--install", std::string(RUBBLE_BIN_DIR) + "/..", "--component", "client",
                 "--prefix", prefix});
    }

    static std::string succeed(const Words& command, const Words& variables = {}) {
        const Finished done = run_program(command, variables);
        EXPECT_EQ(done.status, 0) << done.output << done.log;
        return done.output;
    }

    void expect_digger_to_play(const std::string& program) const {
        TestServer server;
        Process digger({program, server.address, "600"}, {"LD_LIBRARY_PATH=" + libraries});
        digger.wait_for("fired");
        digger.wait_for("carved");
        EXPECT_EQ(server.end_and_compare(SIGINT)["characters"][0]["player"], "digger");
        EXPECT_EQ(digger.wait(), 0) << digger.log();
    }

    TemporaryFolder folder;
    std::string prefix = folder / "prefix";
    std::string libraries = prefix + "/" RUBBLE_LIBDIR;
    std::string c_flags = std::string("-Werror") + (is_sanitized ? sanitizer_flags : "");
};

TEST_F(InstalledLibrary, ExportsExactlyWhatItsHeaderDeclaresAndNeedsNoGraphicsOrPhysics) {
    const std::string library = libraries + "/librubble_client.so";
    const std::string header(text_of(read_file(prefix + "/include/rubble_client.h", 1 << 20)));
    std::set<std::string> declared;
    const std::regex declaration(R"(RUBBLE_API [^(\n]*(rubble_\w+)\()");
    for (std::sregex_iterator match(header.begin(), header.end(), declaration), end; match != end; ++match) {
        declared.insert(match->str(1));
    }
    std::istringstream symbols(succeed(
        {"nm", "--dynamic", "--defined-only", "--just-symbols", "--without-symbol-versions", library}));
    std::set<std::string> exported(std::istream_iterator<std::string>(symbols), {});
    // Only some linkers make a symbol of the version's name.
    exported.erase("RUBBLE_1");
    EXPECT_EQ(exported, declared);
    EXPECT_THAT(succeed({"nm", "--dynamic", library}), testing::HasSubstr("rubble_connect@@RUBBLE_1"));
    EXPECT_THAT(succeed({"readelf", "--dynamic", library}),
                testing::Not(testing::ContainsRegex("box2d|glfw|libGL|SDL|openal|pango|sndfile")));
    EXPECT_THAT(succeed({"readelf", "--dynamic", client_program}),
                testing::Not(testing::ContainsRegex("box2d|SDL")));
}

TEST_F(InstalledLibrary, TheCExampleBuildsWithCMakeAndPlays) {
    std::filesystem::copy(example_clients + "/c", folder / "digger");
    succeed({RUBBLE_CMAKE, "-S", folder / "digger", "-B", folder / "build", "-DCMAKE_PREFIX_PATH=" + prefix},
            {"CC=" RUBBLE_C_COMPILER, "CFLAGS=" + c_flags});
    succeed({RUBBLE_CMAKE, "--build", folder / "build"});
    expect_digger_to_play(folder / "build/digger");
}

TEST_F(InstalledLibrary, TheCExampleBuildsAsStrictC99WithPkgConfigAndPlays) {
    std::istringstream flags(c_flags + " " +
                             succeed({"pkg-config", "--cflags", "--libs", "rubble-client"},
                                     {"PKG_CONFIG_PATH=" + libraries + "/pkgconfig"}));
    succeed(joined({RUBBLE_C_COMPILER, "-std=c99", "-Wall", "-Wextra", "-Wpedantic",
                    example_clients + "/c/digger.c", "-o", folder / "digger"},
                   Words(std::istream_iterator<std::string>(flags), {})));
    expect_digger_to_play(folder / "digger");
}

TEST_F(InstalledLibrary, ThePythonBotHitsAnEnemy) {
    if (is_sanitized) GTEST_SKIP() << "Python cannot load a library that was built with a sanitizer";
    TestServer server;
    Process hunter({"/usr/bin/python3", example_clients + "/hunter.py", server.address},
                   {"LD_LIBRARY_PATH=" + libraries});
    hunter.wait_for("hit 'ogre'");
    server.end_and_compare(SIGINT);
    EXPECT_EQ(hunter.wait(), 0) << hunter.log();
}

}  // namespace
}  // namespace rubble
