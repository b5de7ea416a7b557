#include <atomic>
#include <future>
#include <list>
#include <thread>

#include "server/host/http/http.h"
#include "server/host/rooms/tick_pool.h"
#include "tests/server/host/running_server.h"

namespace rubble {

namespace {

/// HTTP in front of two rooms. Only the test ticks them, and each tick ends with `in_tick`.
struct TwoRooms {
    TwoRooms() {
        config.admin_token = "token";
        server.phase = ServerPhase::ready;
        server.publish({}, std::chrono::steady_clock::now() + std::chrono::hours(1));
    }

    HttpResponse call(const std::string& method, const std::string& path) const {
        return call_http(http.address(), {method, path, "", "Bearer token"}, test_patience);
    }

    std::function<void()> in_tick;
    ServerConfig config;
    SharedState server{config,
                       {.send = [](const Outbox&) { return std::size_t{0}; },
                        .measure_tick = [this](Duration) { in_tick(); }},
                       [](const auto& room) { room->on_wake([] {}); }};
    std::shared_ptr<HostedRoom> slow = server.rooms.open("slow", builtin_scenario());
    std::shared_ptr<HostedRoom> other = server.rooms.open("other", builtin_scenario());
    HttpService http{{"127.0.0.1", 0}, server};
};

}  // namespace

TEST(SlowRoom, HoldsUpOnlyTheCallsThatAreAboutIt) {
    TwoRooms rooms;
    std::promise<void> began;
    std::promise<void> may_end;
    rooms.in_tick = [&] {
        began.set_value();
        may_end.get_future().wait();
    };
    const std::jthread ticker([&] { rooms.slow->tick(); });
    began.get_future().wait();
    std::list<std::future<HttpResponse>> held;
    for (int count = 0; count < 12; ++count) {
        held.push_back(std::async(std::launch::async, [&] { return rooms.call("GET", "/rooms/slow.png"); }));
        held.push_back(
            std::async(std::launch::async, [&] { return rooms.call("POST", "/admin/rooms/slow/restart"); }));
    }
    for (int round = 0; round < 5; ++round) {
        for (const char* path :
             {"/metrics", "/status", "/rooms/other.png", "/admin/rooms", "/admin/rooms/slow"})
            EXPECT_EQ(rooms.call("GET", path).status, 200) << path;
    }
    EXPECT_EQ(rooms.call("POST", "/admin/rooms/other/restart").status, 200);
    for (const auto& call : held) EXPECT_EQ(call.wait_for(Duration()), std::future_status::timeout);

    may_end.set_value();
    for (auto& call : held) EXPECT_EQ(call.get().status, 200);
}

TEST(SlowRoom, DoesNotKeepAnotherFromTickingOnAServerOfOneThread) {
    std::promise<void> may_end;
    const std::shared_future<void> ending = may_end.get_future();
    std::atomic<int> stuck_rooms = 0;
    std::atomic<int> other_ticks = 0;
    TickPool pool;
    RoomDirectory::Rooms rooms;
    const auto add_room = [&](const std::function<void()>& in_tick) {
        const auto send = [in_tick](const Outbox&) {
            in_tick();
            return std::size_t{0};
        };
        pool.add(rooms.emplace_back(
            std::make_shared<HostedRoom>("room", Room(builtin_scenario()), RoomServices{send})));
    };
    for (int count = 0; count < 5; ++count) {
        add_room([&] {
            ++stuck_rooms;
            ending.wait();
        });
    }
    add_room([&] { ++other_ticks; });
    pool.start(1);
    // Two rounds are enough, since the pool grows from 1 thread to 3, and then to 6.
    for (const int known : {1, 3}) {
        EXPECT_TRUE(eventually([&] { return stuck_rooms >= known; }));
        pool.balance(rooms, std::chrono::steady_clock::now() + TickPool::balance_interval);
    }
    EXPECT_TRUE(eventually([&] { return stuck_rooms == 5 && other_ticks > 10; }));
    may_end.set_value();
}

TEST(SlowRoom, ReportsEachOfItsSlowTicks) {
    HostedRoom room("slow", Room(builtin_scenario()), {.send = [](const Outbox&) {
                        std::this_thread::sleep_for(std::chrono::milliseconds(260));
                        return std::size_t{0};
                    }});
    for (const Tick tick : {1U, 2U}) {
        room.tick();
        EXPECT_EQ(room.status().tick, tick);
        EXPECT_EQ(room.status().ticks.overruns, tick);
    }
}

TEST(SlowRoom, LetsACallInThoughItTicksBackToBack) {
    TwoRooms rooms;
    std::atomic<int> ticks = 0;
    rooms.in_tick = [&] {
        ++ticks;
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    };
    const std::jthread ticker([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) rooms.slow->tick();
    });
    // A busy machine may hold this thread up before it gets in line, so only most calls need be prompt.
    int prompt_calls = 0;
    for (int call = 0; call < 10; ++call) {
        const int earlier = ticks;
        ASSERT_TRUE(eventually([&] { return ticks > earlier; }, std::chrono::milliseconds(1)));
        const int before = ticks;
        rooms.slow->inspect([&](const Room&) { prompt_calls += ticks <= before + 1 ? 1 : 0; });
    }
    EXPECT_GE(prompt_calls, 6);
}

}  // namespace rubble
