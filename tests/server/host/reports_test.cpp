#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <sstream>

#include <sys/resource.h>

#include "common/core/files.h"
#include "server/host/reports/report_queue.h"
#include "server/host/web/http_server.h"
#include "server/host/web/url.h"
#include "tests/server/host/running_server.h"

namespace rubble {

using testing::ElementsAre;
using testing::HasSubstr;

namespace {

const std::string awkward_text = "\"}\n<b>\x1b[2J\x7f\xc2\x9b\xe2\x80\xae\xc3\xa9";

/// A server whose rules report each signal.
RunningServer reporting_server(const TemporaryFolder& folder, const std::string& target, Words flags = {}) {
    const std::string game =
        write_game(folder, "echo", "function rubble.on_signal(name, args) rubble.report(name, args) end");
    flags.insert(flags.end(), {"--room", "main=" + game, "--reports", target});
    return RunningServer(flags);
}

/// The JSON that ends each line in which `before` is followed by a report.
std::vector<nlohmann::json> reports_in(const std::string& text, const std::string& before = "") {
    std::vector<nlohmann::json> reports;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (line.find(before) != std::string::npos)
            reports.push_back(nlohmann::json::parse(line.substr(line.find("{\"id\""))));
    }
    return reports;
}

Words names_of(const std::vector<nlohmann::json>& reports) {
    Words names;
    for (const nlohmann::json& report : reports) names.push_back(report["name"]);
    return names;
}

std::vector<nlohmann::json> reports_in_file(const std::string& path) {
    return std::filesystem::exists(path) ? reports_in(std::string(text_of(read_file(path, 1 << 20))))
                                         : std::vector<nlohmann::json>();
}

/// Answers each call with the next of its responses, and then with 200. For a status of 0 it does not answer.
class StandInBackend {
public:
    explicit StandInBackend(std::deque<HttpResponse> responses) : responses_(std::move(responses)) {}

    void answer_next_with(HttpResponse response) {
        const std::lock_guard lock(mutex_);
        responses_.push_back(std::move(response));
    }

    std::string origin() const { return "http://" + host_port_text(http_.address()); }

    Words paths() const {
        const std::lock_guard lock(mutex_);
        return paths_;
    }

    std::string url() const {
        return "http://game:sesame@" + host_port_text(http_.address()) + "/results?key=sesame";
    }

    std::vector<nlohmann::json> heard() const {
        const std::lock_guard lock(mutex_);
        return reports_in(bodies_);
    }

private:
    void answer(const HttpRequest& request, const HttpServer::Respond& respond) {
        const std::lock_guard lock(mutex_);
        EXPECT_EQ(request.method + request.authorization, "POSTBasic Z2FtZTpzZXNhbWU=");
        paths_.push_back(request.path);
        bodies_ += request.body;
        const HttpResponse response = responses_.empty() ? HttpResponse{200} : responses_.front();
        if (!responses_.empty()) responses_.pop_front();
        if (response.status != 0) respond(response);
    }

    mutable std::mutex mutex_;
    std::deque<HttpResponse> responses_;
    Words paths_;
    std::string bodies_;
    HttpServer http_{{"127.0.0.1", 0}, std::bind_front(&StandInBackend::answer, this)};
};

}  // namespace

TEST(Reports, AreAppendedToAFileThatMayBeRotated) {
    const TemporaryFolder folder;
    const std::string path = folder.write("reports", R"({"id":"0","name":"earlier"})"
                                                     "\n");
    RunningServer server = reporting_server(folder, path);
    ASSERT_EQ(server.signal("first", {{"text", awkward_text}, {"list", {1, 2}}}), 200);
    ASSERT_TRUE(eventually([&] { return server.metrics_have("rubble_reports_delivered_total 1\n"); }));
    const nlohmann::json report = reports_in_file(path).at(1);
    EXPECT_EQ(report["data"], (nlohmann::json{{"text", awkward_text}, {"list", {1, 2}}}));
    EXPECT_EQ(std::tuple(report["room"], report["level"], report["round"]), std::tuple("main", "echo", 1));

    std::filesystem::rename(path, folder / "rotated");
    ASSERT_EQ(server.signal("second"), 200);
    EXPECT_TRUE(eventually([&] { return server.metrics_have("rubble_reports_delivered_total 2\n"); }));
    EXPECT_THAT(names_of(reports_in_file(folder / "rotated")), ElementsAre("earlier", "first"));
    EXPECT_THAT(names_of(reports_in_file(path)), ElementsAre("second"));
}

TEST(Reports, AFullDiskLeavesNoHalfLineAndLosesNothing) {
    const TemporaryFolder folder;
    RunningServer server = reporting_server(folder, folder / "reports");
    // The limit is well above the size of the log, which is a file too.
    const std::string earlier =
        nlohmann::json{{"id", std::string(20'000, '0')}, {"name", "earlier"}}.dump() + "\n";
    folder.write("reports", earlier);
    rlimit limit{earlier.size() + 20, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server.process.pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
    ASSERT_EQ(server.signal("late"), 200);
    server.process.wait_for("tried again.*File too large");
    limit.rlim_cur = RLIM_INFINITY;
    ASSERT_EQ(prlimit(server.process.pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
    ASSERT_EQ(server.stop(), 0);
    EXPECT_THAT(names_of(reports_in_file(folder / "reports")), ElementsAre("earlier", "late"));
}

TEST(Reports, ReachAFlakyBackendInOrderAndOneThatItRefusesIsLoggedWhole) {
    const TemporaryFolder folder;
    const StandInBackend backend({{503}, {429}, {200}, {400}});
    RunningServer server = reporting_server(folder, backend.url());
    for (const char* name : {"a", "b", "c"}) ASSERT_EQ(server.signal(name, {{"text", awkward_text}}), 200);
    ASSERT_TRUE(eventually([&] { return server.metrics_have("rubble_reports_delivered_total 2\n"); }));
    ASSERT_EQ(server.stop(), 0);
    const std::vector<nlohmann::json> heard = backend.heard();
    ASSERT_THAT(names_of(heard), ElementsAre("a", "a", "a", "b", "c"));
    EXPECT_EQ(heard[0]["id"], heard[2]["id"]);
    EXPECT_NE(heard[2]["id"], heard[3]["id"]);
    EXPECT_THAT(reports_in(server.process.log(), "not delivered (HTTP 400)"), ElementsAre(heard[3]));
    EXPECT_THAT(server.process.log(), testing::Not(HasSubstr("sesame")));
}

TEST(Reports, ThoseOfTheLastTickAreFlushedBeforeTheServerExits) {
    const TemporaryFolder folder;
    const StandInBackend backend({{500}, {500}});
    const std::string game =
        write_game(folder, "ticks", "function rubble.on_tick() rubble.report('tick', {}) end");
    const Words flags{game, "--listen", "127.0.0.1:0", "--ticks", "3"};
    EXPECT_EQ(run_program(program("server", flags, {"--reports", backend.url()})).status, 0);
    ASSERT_EQ(backend.heard().size(), 5U);
    EXPECT_EQ(backend.heard().back()["tick"], 3);
    EXPECT_EQ(reports_in(run_program(program("server", flags)).log, "report: ").size(), 3U)
        << "with no --reports";
}

TEST(Reports, ABackendThatHangsHoldsUpNeitherTheMatchNorTheExit) {
    const TemporaryFolder folder;
    const StandInBackend backend({HttpResponse{0}});
    RunningServer server = reporting_server(folder, backend.url());
    for (const char* name : {"a", "b"}) ASSERT_EQ(server.signal(name), 200);
    ASSERT_TRUE(eventually([&] { return server.metrics_have("rubble_reports_waiting 2\n"); }));
    const int tick = server.status()["rooms"][0]["tick"];
    EXPECT_TRUE(eventually([&] { return server.status()["rooms"][0]["tick"] > tick; }));
    ASSERT_EQ(server.stop(), 0);
    EXPECT_THAT(names_of(reports_in(server.process.log(), "not delivered")), ElementsAre("a", "b"));
}

TEST(Reports, ThoseThatWaitForABackendArriveAfterAKillUnderTheirIdsAndThenNoMore) {
    const TemporaryFolder folder;
    const Words saving{"--save", folder / "world.rubble", "--checkpoint-every", "0.05"};
    const StandInBackend down(std::deque<HttpResponse>(10'000, {503}));
    RunningServer killed = reporting_server(folder, down.url(), saving);
    for (const char* name : {"a", "b", "c"}) ASSERT_EQ(killed.signal(name), 200);
    ASSERT_TRUE(eventually(
        [&] { return killed.metrics_have("rubble_reports_waiting 3\n") && !down.heard().empty(); }));
    killed.process.signal(SIGKILL);
    killed.process.wait();

    const StandInBackend up({});
    for (const char* name : {"d", "e"}) {
        RunningServer server = reporting_server(folder, up.url(), saving);
        ASSERT_EQ(server.signal(name), 200);
        ASSERT_TRUE(eventually([&] {
            return !up.heard().empty() && up.heard().back()["name"] == name &&
                   server.metrics_have("rubble_reports_waiting 0\n");
        }));
        ASSERT_EQ(server.stop(), 0);
    }
    EXPECT_THAT(names_of(up.heard()), ElementsAre("a", "b", "c", "d", "e"));
    EXPECT_EQ(up.heard().front()["id"], down.heard().front()["id"]);
}

TEST(Reports, FollowARedirectWithinTheirBackendAndNameAnyOther) {
    StandInBackend backend({});
    const StandInBackend other({});
    const auto deliver_after = [&](int status, const std::string& location) {
        backend.answer_next_with({status, "", "text/plain", {{"Location", location}}});
        return url_sink(backend.url())({R"({"id":"1"})"
                                        "\n"})
            .value_or(DeliveryFailure{"delivered"})
            .why;
    };
    EXPECT_EQ(deliver_after(307, "/results/"), "delivered");
    EXPECT_EQ(deliver_after(308, backend.origin() + "/v2"), "delivered");
    EXPECT_EQ(deliver_after(308, other.url()), "HTTP 308 with Location " + other.origin() + "/results");
    EXPECT_EQ(deliver_after(302, "/login"), "HTTP 302 with Location " + backend.origin() + "/login");
    EXPECT_THAT(backend.paths(),
                ElementsAre("/results", "/results/", "/results", "/v2", "/results", "/results"));
    EXPECT_EQ(backend.heard().size(), 6U);
    EXPECT_THAT(other.paths(), ElementsAre());
    for (int count = 0; count < 5; ++count)
        backend.answer_next_with({307, "", "text/plain", {{"Location", "/loop"}}});
    EXPECT_EQ(deliver_after(307, "/loop"), "HTTP 307 with Location " + backend.origin() + "/loop");
}

TEST(Reports, ARedirectMayAddTlsButNeverTakeItAway) {
    EXPECT_EQ(same_server_redirect("http://a:p%40ss@game.test/r", "https://game.test/r"),
              "https://a:p%40ss@game.test/r");
    EXPECT_EQ(same_server_redirect("https://game.test/r", "https://game.test:443/s"),
              "https://game.test:443/s");
    for (const char* location : {"http://game.test/r", "https://other.test/r", "https://game.test:1/r", ""})
        EXPECT_EQ(same_server_redirect("https://game.test/r", location), std::nullopt) << location;
}

TEST(Reports, ReadRetryAfterAsSecondsOrAsADate) {
    const auto wait_for = [](const std::string& text) {
        const StandInBackend backend({HttpResponse{429, "", "text/plain", {{"Retry-After", text}}}});
        return url_sink(backend.url())({"{}\n"}).value().retry_after.count();
    };
    EXPECT_EQ(wait_for("120"), 120);
    EXPECT_GT(wait_for("Fri, 01 Jan 2100 00:00:00 GMT"), 86'400);
    EXPECT_EQ(wait_for("Sat, 01 Jan 2000 00:00:00 GMT"), 0);
    EXPECT_EQ(wait_for("soon"), 0);
}

TEST(ReportQueue, WaitsAsLongAsTheBackendAsksButExitsWithoutWaitingOrAsking) {
    std::vector<Instant> tries;
    ReportQueue queue({.flush_time = test_patience});
    queue.deliver_to([&](const Delivery&) {
        tries.push_back(std::chrono::steady_clock::now());
        return DeliveryFailure{"HTTP 429", DeliveryFailure::Kind::unavailable,
                               std::chrono::seconds(tries.size() == 1 ? 1 : 3000)};
    });
    for (const char* name : {"a", "b"}) queue.add("room", {.name = name, .json = "{}"});
    queue.close();
    ASSERT_EQ(tries.size(), 2U);
    EXPECT_GE(tries[1] - tries[0], std::chrono::seconds(1));
}

TEST(ReportQueue, AnOutageDoesNotAgeAReport) {
    int tries = 0;
    ReportQueue queue({.first_pause = std::chrono::milliseconds(1),
                       .lifetime = std::chrono::milliseconds(1),
                       .flush_time = test_patience});
    queue.deliver_to([&](const Delivery&) {
        return ++tries == 6 ? std::nullopt
                            : std::optional(DeliveryFailure{"HTTP 503", DeliveryFailure::Kind::unavailable});
    });
    queue.add("room", {.name = "a", .json = "{}"});
    queue.close();
    EXPECT_EQ(queue.stats().delivered, 1U);
}

TEST(ReportQueue, HoldsOnlySoManyReportsAndBytes) {
    std::promise<void> may_go_on;
    const std::shared_future<void> going_on = may_go_on.get_future();
    std::string delivered;
    ReportQueue queue({.reports = 3, .bytes = 20, .flush_time = test_patience});
    queue.deliver_to([&](const Delivery& delivery) {
        going_on.wait();
        delivered += delivery.line;
        return std::optional<DeliveryFailure>();
    });
    queue.add("room", {.name = "a", .json = "{}"});
    queue.add("room", {.name = "large", .json = R"({"text":"too much of it"})"});
    for (const char* name : {"b", "c", "d"}) queue.add("room", {.name = name, .json = "{}"});
    may_go_on.set_value();
    queue.close();
    EXPECT_THAT(names_of(reports_in(delivered)), ElementsAre("a", "b", "c"));
    EXPECT_EQ(queue.stats().undelivered, 2U);
}

TEST(ReportQueue, AReportThatAlwaysFailsMakesWayOnceItIsOld) {
    ReportQueue queue(
        {.first_pause = std::chrono::milliseconds(1), .lifetime = std::chrono::milliseconds(20)});
    queue.deliver_to([](const Delivery& delivery) {
        return delivery.line.find("poison") == std::string::npos ? std::nullopt
                                                                 : std::optional(DeliveryFailure{"HTTP 500"});
    });
    for (const char* name : {"poison", "sound"}) queue.add("room", {.name = name, .json = "{}"});
    ASSERT_TRUE(eventually([&] { return queue.stats().waiting == 0; }));
    EXPECT_EQ(std::pair(queue.stats().undelivered, queue.stats().delivered), std::pair(1UL, 1UL));
}

}  // namespace rubble
