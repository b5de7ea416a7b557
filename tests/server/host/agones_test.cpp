#include <thread>

#include "tests/server/host/running_server.h"

namespace rubble {

namespace {

/// Stands in for the sidecar, as Agones documents its REST interface. It turns every call away until
/// `started`.
class StandInSidecar {
public:
    StandInSidecar() : port(http_.bind_to_any_port("127.0.0.1")) {
        const auto handle = [this](const httplib::Request& request, httplib::Response& response) {
            const bool is_json = request.get_header_value("Content-Type") == "application/json" &&
                                 nlohmann::json::accept(request.body);
            const int verdict = is_json ? 200 : 400;
            response.status = started ? verdict : 503;
            response.set_content("{}", "application/json");
            const std::lock_guard lock(mutex_);
            calls_.push_back(std::to_string(response.status) + " " + request.path + " " + request.body);
        };
        http_.Post("/(ready|health|shutdown)", handle).Patch("/v1beta1/counters/players", handle);
        thread_ = std::jthread([this] { http_.listen_after_bind(); });
        eventually([this] { return http_.is_running(); });
    }
    ~StandInSidecar() { http_.stop(); }

    std::ptrdiff_t count(const std::string& call) {
        const std::lock_guard lock(mutex_);
        return std::ranges::count(calls_, call);
    }

private:
    httplib::Server http_;
    std::mutex mutex_;
    Words calls_;
    std::jthread thread_;

public:
    const int port;
    std::atomic<bool> started = false;
};

}  // namespace

TEST(Agones, HearsReadyHealthPlayersAndShutdownThoughItStartsLate) {
    StandInSidecar sidecar;
    RunningServer server({"--exit-when-empty", "0"},
                         {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port)});
    ASSERT_TRUE(eventually([&] { return sidecar.count("503 /health {}") > 0; }));
    sidecar.started = true;
    ASSERT_TRUE(eventually([&] { return sidecar.count("200 /ready {}") > 0; }));
    const auto player = server.join();
    ASSERT_TRUE(
        eventually([&] { return sidecar.count(R"(200 /v1beta1/counters/players {"count":"1"})") > 0; }));
    EXPECT_GE(sidecar.count("200 /health {}"), 2);
    EXPECT_EQ(sidecar.count("200 /shutdown {}"), 0);

    player->signal(SIGINT);
    EXPECT_EQ(server.process.wait(), 0);
    EXPECT_EQ(sidecar.count("200 /ready {}"), 1);
    EXPECT_EQ(sidecar.count("200 /shutdown {}"), 1);
}

}  // namespace rubble
