#include "server/host/agones/seat_counter.h"
#include "tests/server/host/running_server.h"
#include "tests/server/host/stand_in_sidecar.h"

namespace rubble {

namespace {

bool becomes_ready(const StandInSidecar& sidecar) {
    return eventually([&] { return sidecar.record().state == "Ready"; });
}

/// Waits until the server has made a whole report that began after now.
void await_report(const StandInSidecar& sidecar) {
    const int before = sidecar.record().calls["/health"];
    ASSERT_TRUE(eventually([&] { return sidecar.record().calls["/health"] >= before + 2; }));
}

}  // namespace

TEST(Agones, HearsReadyHealthPlayersAndShutdownThoughItStartsLate) {
    StandInSidecar sidecar({.sidecar_started = false});
    RunningServer server(
        {"--exit-when-empty", "0", "--room", "a", "--room", "b", "--set", "network.max_players=5"},
        {sidecar.variable()});
    ASSERT_TRUE(eventually([&] { return sidecar.record().calls["/health"] > 0; }));
    sidecar.change([](GameServerRecord& record) { record.sidecar_started = true; });
    ASSERT_TRUE(becomes_ready(sidecar));
    EXPECT_EQ(sidecar.record().capacity_when_ready, 10);
    const auto player = server.join();
    ASSERT_EQ(server.call("DELETE", "/admin/rooms/b").status, 200);
    ASSERT_TRUE(eventually([&] { return sidecar.record().count == 1 && sidecar.record().capacity == 5; }));
    EXPECT_EQ(sidecar.record().state, "Ready");

    player->signal(SIGINT);
    EXPECT_EQ(server.process.wait(), 0);
    EXPECT_EQ(sidecar.record().calls["/ready"], 1);
    EXPECT_EQ(sidecar.record().calls["/shutdown"], 1);
    EXPECT_EQ(sidecar.record().refusals, 0);
}

TEST(Agones, AServerThatIsAllocatedAndNeverJoinedShutsDown) {
    StandInSidecar sidecar;
    RunningServer server({"--exit-when-empty", "1"}, {sidecar.variable()});
    ASSERT_TRUE(eventually([&] { return sidecar.record().calls["/health"] > 3; })) << "a ready server stays";
    const Instant allocated = std::chrono::steady_clock::now();
    sidecar.change([](GameServerRecord& record) { record.allocate(0); });
    EXPECT_EQ(server.process.wait(), 0);
    EXPECT_GE(std::chrono::steady_clock::now() - allocated, std::chrono::seconds(1));
    EXPECT_EQ(sidecar.record().state, "Shutdown");
}

TEST(Agones, AnAllocationKeepsItsSeatsAndItsCapacity) {
    StandInSidecar sidecar;
    RunningServer server({"--exit-when-empty", "0", "--allocation-timeout", "600"}, {sidecar.variable()});
    ASSERT_TRUE(becomes_ready(sidecar));
    sidecar.change([](GameServerRecord& record) {
        record.capacity = 8;
        record.allocate(3);
        record.racing_seats = 2;
    });
    const auto player = server.join();
    await_report(sidecar);
    EXPECT_EQ(sidecar.record().count, 3) << "the player has taken one of the seats";

    player->signal(SIGINT);
    ASSERT_TRUE(eventually([&] { return sidecar.record().allocations == 2; }));
    await_report(sidecar);
    EXPECT_EQ(sidecar.record().count, 4);
    EXPECT_EQ(sidecar.record().capacity, 8);
    EXPECT_EQ(sidecar.record().refusals, 0);
    EXPECT_TRUE(server.process.running()) << "the others may still come";
}

TEST(Agones, AFleetWithoutTheCounterStillGetsReady) {
    const StandInSidecar sidecar({.has_counter = false});
    RunningServer server({}, {sidecar.variable()});
    EXPECT_TRUE(becomes_ready(sidecar));
    server.process.wait_for("counter not found");
}

TEST(SeatCounter, GivesUpSeatsThatNobodyTakesAndStaysWithinTheCapacity) {
    using std::chrono::seconds;
    SeatCounter seats(seconds(60));
    std::int64_t count = 0;
    const auto settle = [&](std::int64_t allocated, int players, int second) {
        count += allocated;
        const std::int64_t change = seats.correction(count, 6, players, Instant(seconds(second)));
        seats.confirm(change);
        return count += change;
    };
    EXPECT_EQ(settle(3, 0, 0), 3);
    EXPECT_EQ(settle(2, 1, 30), 5);
    EXPECT_EQ(settle(0, 1, 59), 5);
    EXPECT_EQ(settle(0, 1, 60), 3) << "the first allocation's two free seats are given up";
    EXPECT_EQ(settle(-1, 1, 61), 2) << "a seat is handed back";
    EXPECT_EQ(settle(0, 9, 62), 6);
    EXPECT_EQ(settle(0, 7, 63), 6);
    EXPECT_EQ(settle(0, 0, 64), 0);
}

}  // namespace rubble
