#include <set>

#include <gmock/gmock.h>

#include "common/net/byte_io.h"
#include "common/net/rates.h"
#include "tests/common/net/wire_pair.h"

namespace rubble {

namespace {

/// Keeps the server's allowance spent, and returns the bytes a second that the client gets.
double saturate(WirePair& pair, double seconds) {
    double received = 0;
    pair.run(seconds, [&] {
        while (pair.server->allowance(pair.now()) >= 1000) pair.server->send_unreliable(Bytes(1000));
        while (const auto message = pair.client->next_unreliable()) received += message->size();
    });
    return received / seconds;
}

}  // namespace

TEST(Connection, ReliableMessagesArriveOnceAndInOrderOverAnAwfulLink) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        WirePair pair(awful_link, seed);
        ASSERT_EQ(pair.connect(), std::nullopt);
        Random random(seed);
        std::vector<Bytes> sent;
        pair.run(3, [&] {
            sent.push_back(noise(random.integer(0, random.chance(0.05) ? 4000 : 40), random));
            pair.server->send_reliable(Channel::urgent, sent.back());
            pair.server->send_reliable(Channel::bulk, sent.back());
            pair.client->send_reliable(Channel::urgent, sent.back());
        });
        pair.run(8);
        for (const Bytes& message : sent) {
            ASSERT_EQ(pair.client->next_reliable(Channel::urgent), message) << seed;
            ASSERT_EQ(pair.client->next_reliable(Channel::bulk), message) << seed;
            ASSERT_EQ(pair.server->next_reliable(Channel::urgent), message) << seed;
        }
        EXPECT_FALSE(pair.client->next_reliable(Channel::urgent));
        EXPECT_EQ(pair.server->backlog_bytes(Channel::bulk), 0U);
    }
}

TEST(Connection, UrgentMessagesOvertakeADownloadWithinASecondAndAHalf) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        WirePair pair("rtt=200,jitter=50,loss=20,bandwidth=2000", seed);
        ASSERT_EQ(pair.connect(), std::nullopt);
        pair.server->send_reliable(Channel::bulk, Bytes(4 << 20));
        std::vector<Instant> sent;
        std::size_t received = 0;
        pair.run(8, [&] {
            sent.push_back(pair.now());
            pair.server->send_reliable(Channel::urgent, Bytes(20));
            while (pair.client->next_reliable(Channel::urgent)) ++received;
            ASSERT_LT(to_seconds(pair.now() - sent[received]), 1.5) << seed;
        });
    }
}

TEST(Connection, ALevelOfTwentyMegabytesComesWithProgress) {
    WirePair pair("rtt=80,loss=2");
    ASSERT_EQ(pair.connect(), std::nullopt);
    Bytes level(20 << 20);
    for (std::size_t at = 0; at < level.size(); at += 997) level[at] = static_cast<std::uint8_t>(at);
    pair.server->send_reliable(Channel::bulk, level);
    pair.run(3);
    EXPECT_EQ(pair.client->progress(Channel::bulk).total_bytes, level.size());
    EXPECT_GT(pair.client->progress(Channel::bulk).received_bytes, 1U << 20);
    pair.run(7);
    EXPECT_TRUE(pair.client->next_reliable(Channel::bulk) == level);
    EXPECT_LT(pair.server->stats().bytes_sent, 1.12 * level.size());
    EXPECT_EQ(pair.server->stats().drops.total(), 0U);
}

TEST(Connection, EachUnreliableMessageGetsOneReceiptAndDeliveredIsTrue) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        WirePair pair(awful_link, seed);
        ASSERT_EQ(pair.connect(), std::nullopt);
        MessageId next = 0;
        pair.run(5, [&] {
            Bytes message;
            put_fields(message, next);
            ASSERT_EQ(pair.server->send_unreliable(message), next++);
            pair.client->send_unreliable(message);
        });
        pair.run(2);
        std::set<MessageId> arrived;
        while (const auto message = pair.client->next_unreliable()) {
            EXPECT_TRUE(arrived.insert(FieldReader(*message).field<MessageId>()).second);
        }
        std::set<MessageId> judged;
        std::size_t delivered = 0;
        for (const Ack ack : pair.server->take_acks()) {
            EXPECT_TRUE(judged.insert(ack.message).second);
            EXPECT_TRUE(!ack.delivered || arrived.contains(ack.message));
            delivered += ack.delivered ? 1 : 0;
        }
        EXPECT_EQ(judged.size(), next);
        EXPECT_GT(delivered, 0.95 * arrived.size());
    }
}

TEST(Connection, MeasuresRoundTripLossAndBandwidth) {
    WirePair pair("rtt=150,loss=10");
    ASSERT_EQ(pair.connect(), std::nullopt);
    pair.run(20, [&] {
        pair.server->send_unreliable(Bytes(160));
        pair.client->send_unreliable(Bytes(20));
    });
    // Each end looks only once a tick, which adds up to a tick each way.
    EXPECT_NEAR(to_seconds(pair.client->stats().round_trip), 0.15 + tick_seconds, tick_seconds + 0.002);
    EXPECT_NEAR(pair.client->stats().incoming_loss, 0.1, 0.06);
    EXPECT_NEAR(pair.server->stats().outgoing_loss, 0.1, 0.06);
    EXPECT_NEAR(pair.server->stats().sent_bytes_per_s, 60 * (160 + usual_overhead_bytes), 300);
}

TEST(Connection, AcknowledgementsRideOnSnapshotsAtThirtyHertz) {
    WirePair pair("rtt=100");
    ASSERT_EQ(pair.connect(), std::nullopt);
    pair.run(1);
    const Traffic before = pair.network.traffic_to(0);
    int tick = 0;
    pair.run(10, [&] {
        if (tick++ % 2 == 0) pair.server->send_unreliable(Bytes(100));
        pair.client->send_unreliable(Bytes(20));
    });
    EXPECT_EQ(pair.network.traffic_to(0).datagrams - before.datagrams, 300U);
    EXPECT_LE(pair.network.traffic_to(0).bytes - before.bytes, 300 * (100 + usual_overhead_bytes));
}

TEST(Congestion, BacksOffOnAThinLinkAndRecovers) {
    for (const char* thin :
         {"rtt=100,bandwidth=256", "rtt=100,bandwidth=256,queue=2000", "rtt=60,jitter=20,bandwidth=256"}) {
        WirePair pair("rtt=100,bandwidth=4000");
        ASSERT_EQ(pair.connect(), std::nullopt);
        saturate(pair, 4);
        pair.set_link(thin);
        saturate(pair, 15);
        EXPECT_GT(saturate(pair, 10), 0.7 * 32e3) << thin;
        EXPECT_LT(pair.server->stats().outgoing_loss, 0.08) << thin;
        EXPECT_LT(to_seconds(pair.server->stats().round_trip), 0.35) << thin;
        pair.set_link("rtt=100,bandwidth=4000");
        saturate(pair, 6);
        EXPECT_GT(saturate(pair, 2), 0.7 * 500e3) << thin;
    }
}

TEST(Congestion, BacksOffOnALinkThatDropsInsteadOfQueueing) {
    WirePair pair("rtt=100,bandwidth=512,queue=20");
    ASSERT_EQ(pair.connect(), std::nullopt);
    EXPECT_GT(saturate(pair, 20), 0.6 * 64e3);
    EXPECT_LT(pair.server->stats().bytes_sent / 20.0, 1.6 * 64e3);
}

TEST(Congestion, DoesNotCollapseUnderRandomLossAndJitter) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        WirePair pair("rtt=200,jitter=50,loss=20,duplicate=5,bandwidth=2000", seed);
        ASSERT_EQ(pair.connect(), std::nullopt);
        EXPECT_GT(saturate(pair, 20), 0.5 * 0.8 * 250e3) << seed;
    }
}

TEST(Congestion, ALongerRouteIsNotTakenForAQueueForLong) {
    WirePair pair("rtt=20,bandwidth=1000");
    ASSERT_EQ(pair.connect(), std::nullopt);
    saturate(pair, 3);
    pair.set_link("rtt=200,bandwidth=1000");
    saturate(pair, 15);
    EXPECT_GT(saturate(pair, 3), 0.6 * 125e3);
}

TEST(Connection, SurvivesAFiveSecondBlackoutAndSendsLittleIntoIt) {
    WirePair pair("rtt=100,bandwidth=2000");
    ASSERT_EQ(pair.connect(), std::nullopt);
    saturate(pair, 3);
    pair.set_link("rtt=100,bandwidth=2000,blackout=5");
    saturate(pair, 2);
    pair.server->send_reliable(Channel::urgent, Bytes{5});
    const std::uint64_t before = pair.server->stats().bytes_sent;
    saturate(pair, 3);
    EXPECT_LT(pair.server->stats().bytes_sent - before, 20'000U);
    saturate(pair, 1);
    EXPECT_EQ(pair.client->next_reliable(Channel::urgent), Bytes{5});
    saturate(pair, 1);
    EXPECT_GT(saturate(pair, 2), 150e3);
}

TEST(Connection, FollowsAClientToAnotherPort) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        WirePair pair(awful_link, seed);
        ASSERT_EQ(pair.connect(), std::nullopt);
        pair.network.change_port(0);
        pair.server->send_reliable(Channel::urgent, Bytes{5});
        pair.run(3, [&] { pair.client->send_unreliable(Bytes{1}); });
        EXPECT_EQ(pair.server->peer(), pair.network.endpoint_of(0)) << seed;
        EXPECT_EQ(pair.client->next_reliable(Channel::urgent), Bytes{5}) << seed;
    }
}

TEST(Connection, StaysUpWhileIdleAndTimesOutInSilence) {
    WirePair pair(awful_link);
    ASSERT_EQ(pair.connect(), std::nullopt);
    pair.run(60);
    pair.set_link("loss=100");
    pair.run(8);
    EXPECT_FALSE(pair.server->reason() || pair.client->reason());
    pair.run(3);
    EXPECT_EQ(pair.server->reason(), DisconnectReason{DisconnectCode::timed_out});
    EXPECT_TRUE(pair.server->finished() && pair.client->finished());
}

TEST(Connection, ThePeerLearnsWhyItWasClosed) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        WirePair pair(awful_link, seed);
        ASSERT_EQ(pair.connect(), std::nullopt);
        pair.server->close({DisconnectCode::kicked, "be nice"});
        pair.run(1.3);
        EXPECT_EQ(pair.client->reason(), (DisconnectReason{DisconnectCode::kicked, "be nice"}));
        EXPECT_TRUE(pair.server->finished() && pair.client->finished());
    }
}

}  // namespace rubble
