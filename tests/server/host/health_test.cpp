#include <gmock/gmock.h>

#include "server/host/shared_state.h"

namespace rubble {

TEST(Health, IsLostWhileARoomThatHasWorkIsNotTicked) {
    const ServerConfig config;
    SharedState server(config, {[](const Outbox&) { return std::size_t{0}; }},
                       [](const auto& room) { room->set_alarm([] {}); });
    const std::shared_ptr<HostedRoom> room = server.rooms.open("main", builtin_scenario());
    server.phase = ServerPhase::ready;
    const Instant later = std::chrono::steady_clock::now() + std::chrono::hours(1);
    EXPECT_FALSE(server.healthy(later)) << "the socket's thread has said nothing";
    server.publish({}, later);
    EXPECT_TRUE(server.healthy(later)) << "a sleeping room is not late";
    room->wake();
    EXPECT_FALSE(server.healthy(later));
    room->tick();
    EXPECT_TRUE(server.healthy(later));
}

}  // namespace rubble
