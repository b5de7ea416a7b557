#include <utility>

#include <gmock/gmock.h>

#include "common/protocol/client_messages.h"
#include "server/host/shared_state.h"

namespace rubble {

TEST(Health, IsLostWhileARoomThatHasWorkIsNotTicked) {
    const ServerConfig config;
    SharedState server(config, {[](const Outbox&) { return std::size_t{0}; }},
                       [](const auto& room) { room->on_wake([] {}); });
    const std::shared_ptr<HostedRoom> room = server.rooms.open("main", builtin_scenario());
    server.phase = ServerPhase::ready;
    const Instant later = std::chrono::steady_clock::now() + std::chrono::hours(1);
    EXPECT_FALSE(server.healthy(later)) << "the router has said nothing";
    server.publish({}, later);
    EXPECT_TRUE(server.healthy(later)) << "a sleeping room is not late";
    room->wake();
    EXPECT_FALSE(server.healthy(later));
    room->tick();
    EXPECT_TRUE(server.healthy(later));
}

TEST(Health, ARoomLagsBelowAQuarterOfItsSpeedAndSoonRecovers) {
    TickSchedule schedule;
    Instant now(std::chrono::hours(1));
    schedule.restart(now);
    const auto healthy_after = [&](int ticks, int ticks_a_second) {
        for (int tick = 0; tick < ticks; ++tick) {
            const Instant began =
                std::exchange(now, now + Duration(std::chrono::seconds(1)) / ticks_a_second);
            schedule.note_tick(began, now);
        }
        return now - schedule.lagging_since() < TickSchedule::unhealthy_lag;
    };
    EXPECT_TRUE(healthy_after(16 * 600, 16));
    EXPECT_TRUE(healthy_after(5, 1));
    EXPECT_FALSE(healthy_after(1, 1));
    for (int second = 0; second < 200; ++second) ASSERT_FALSE(healthy_after(1, 1));
    EXPECT_TRUE(healthy_after(30, 60));
    EXPECT_FALSE(healthy_after(10 * 16, 10));
}

TEST(Health, ARoomThatThrowsEndsAndTellsItsClients) {
    const Instant now = std::chrono::steady_clock::now();
    Connection client({.side = Side::client, .id = 1}, client_side_limits, now);
    const RoomServices services{.send =
                                    [&](const Outbox& out) {
                                        for (const Datagram& sent : out) client.receive({}, sent.bytes, now);
                                        return std::size_t{0};
                                    },
                                .measure_tick = [](Duration) { throw std::bad_alloc(); }};
    HostedRoom room("main", Room(builtin_scenario()), services);
    room.on_wake([] {});
    room.admit(Connection({.side = Side::server, .id = 1}, server_side_limits, now),
               {.hello = encode_hello({})});
    EXPECT_FALSE(room.tick());
    EXPECT_TRUE(room.failed());
    ASSERT_TRUE(client.reason());
    EXPECT_THAT(describe(*client.reason()), testing::HasSubstr("the room has failed"));
}

}  // namespace rubble
