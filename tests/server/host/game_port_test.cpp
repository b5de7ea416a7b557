#include "server/host/udp/game_port.h"

#include <map>
#include <mutex>
#include <set>
#include <thread>

#include <unistd.h>

#include "common/core/error.h"
#include "tests/server/host/running_server.h"

namespace rubble {

TEST(GamePort, SpreadsPeersOverItsThreadsAndKeepsEachOnOne) {
    constexpr std::size_t peers = 40;
    std::mutex mutex;
    std::map<Endpoint, std::set<std::thread::id>> readers;
    GamePort port({"127.0.0.1", 0}, 2);
    port.start([&](const Endpoint& from, ByteView, Instant, Outbox& answers) {
        const std::lock_guard lock(mutex);
        readers[from].insert(std::this_thread::get_id());
        answers.push_back({from, {1}});
    });
    std::vector<int> sockets(peers);
    for (int& peer : sockets) {
        peer = socket(AF_INET, SOCK_DGRAM, 0);
        const timeval patience{test_patience.count(), 0};
        setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
        EXPECT_EQ(send_datagrams(peer, Outbox(3, {port.endpoint(), {1}})), 0U);
        for (char answer = 0, count = 0; count < 3; ++count) ASSERT_EQ(recv(peer, &answer, 1, 0), 1);
    }
    for (const int peer : sockets) close(peer);
    port.stop();

    std::set<std::thread::id> threads;
    for (const auto& [peer, its_readers] : readers) {
        EXPECT_EQ(its_readers.size(), 1U);
        threads.insert(*its_readers.begin());
    }
    EXPECT_EQ(std::pair(readers.size(), threads.size()), std::pair(peers, std::size_t{2}));
}

TEST(GamePort, IsNeverSharedWithAnotherServer) {
    const GamePort first({"127.0.0.1", 0}, 2);
    EXPECT_THROW(GamePort({"127.0.0.1", first.endpoint().port}, 2), InputError);
}

}  // namespace rubble
