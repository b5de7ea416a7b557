#include <gmock/gmock.h>

#include "common/net/handshake.h"
#include "common/net/packet.h"
#include "tests/common/net/wire_pair.h"

namespace rubble {

namespace {

const Endpoint stranger{ipv4_address({203, 0, 113, 9}), 1234};

std::size_t bytes_to(const Endpoint& peer, const Outbox& out) {
    std::size_t bytes = 0;
    for (const Datagram& datagram : out) bytes += datagram.peer == peer ? datagram.bytes.size() : 0;
    return bytes;
}

/// The datagram itself, and copies that are cut, lengthened, altered and replaced.
std::vector<Bytes> spoilt_copies(const Bytes& datagram, Random& random) {
    std::vector<Bytes> copies(4, datagram);
    copies[1].resize(random.next() % datagram.size());
    copies[2].push_back(0);
    copies[3][random.next() % datagram.size()] ^= random.integer(1, 255);
    copies.push_back(noise(random.integer(0, 1500), random));
    return copies;
}

void converse(WirePair& pair) {
    pair.run(0.5, [&] {
        for (Connection* end : {&*pair.client, &*pair.server}) {
            end->send_unreliable(Bytes(30));
            end->send_reliable(Channel::urgent, Bytes(30));
        }
    });
    pair.run(0.1);
    for (Connection* end : {&*pair.client, &*pair.server}) {
        for (int message = 0; message < 30; ++message) {
            ASSERT_TRUE(end->next_unreliable() && end->next_reliable(Channel::urgent));
        }
    }
}

/// A server's end, and the means to say anything to it with the right key.
struct RudeClient {
    void say(const PacketFrame& frame) {
        Bytes payload;
        put_frame(payload, frame);
        server.receive({}, seal_packet({1, next++}, payload, {}), {});
    }
    DisconnectCode code() const { return server.reason().value_or(DisconnectReason{}).code; }

    Connection server{{.side = Side::server, .id = 1}, server_side_limits, {}};
    PacketNumber next = 0;
};

}  // namespace

TEST(Guards, RandomTruncatedAlteredAndReplayedDatagramsChangeNothingButACounter) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        WirePair pair("", seed, {.password = "sesame"});
        pair.captures = true;
        ASSERT_EQ(pair.connect({.password = "sesame"}), std::nullopt);
        converse(pair);
        pair.captures = false;
        const auto state = [&] {
            return std::tuple(pair.listener.stats().accepted, pair.listener.stats().refusals[15],
                              pair.server->peer(), pair.server->last_heard(), pair.client->last_heard(),
                              pair.server->stats().datagrams_received,
                              pair.client->stats().datagrams_received);
        };
        const auto dropped = [&] {
            return pair.listener.stats().drops.total() + pair.server->stats().drops.total() +
                   pair.client->stats().drops.total();
        };
        const auto state_before = state();
        std::uint64_t expected = dropped();
        pair.network.advance(duration_of(1));

        Random random(seed);
        for (const Bytes& genuine : pair.heard_by_server) {
            for (const Bytes& datagram : spoilt_copies(genuine, random)) {
                pair.deliver_to_server(pair.network.endpoint_of(0), datagram);
                EXPECT_LE(bytes_to(stranger, pair.deliver_to_server(stranger, datagram)), datagram.size());
                expected += read_connect_request(datagram) ? 0 : 2;
            }
        }
        for (const Bytes& genuine : pair.heard_by_client) {
            for (const Bytes& datagram : spoilt_copies(genuine, random)) {
                pair.client->receive(VirtualNetwork::server(), datagram, pair.now());
                ++expected;
            }
        }
        EXPECT_EQ(state(), state_before);
        EXPECT_EQ(dropped(), expected);
        EXPECT_FALSE(pair.server->next_unreliable() || pair.client->next_unreliable());
        converse(pair);
    }
}

TEST(Guards, ARequestReplayedLongAfterJoinsNobody) {
    WirePair pair;
    pair.captures = true;
    ASSERT_EQ(pair.connect(), std::nullopt);
    const Bytes request = pair.heard_by_server.back();
    for (int second = 0; second < 40; ++second) {
        pair.network.advance(std::chrono::seconds(1));
        pair.deliver_to_server(pair.network.endpoint_of(0), request);
    }
    EXPECT_EQ(pair.listener.stats().accepted, 1U);
    EXPECT_GT(pair.listener.stats().drops[Drop::bad_cookie], 20U);
}

TEST(Guards, PacketsCopiedFromAnotherAddressDoNotDrawTheStreamThere) {
    WirePair pair;
    ASSERT_EQ(pair.connect(), std::nullopt);
    pair.server->send_reliable(Channel::bulk, Bytes(1 << 20));
    std::size_t from_stranger = 0;
    Outbox from_server;
    for (int tick = 0; tick < 120; ++tick) {
        pair.network.advance(duration_of(1));
        Outbox from_client;
        pair.client->flush(pair.now(), from_client);
        for (const Datagram& datagram : from_client) {
            pair.deliver_to_server(stranger, datagram.bytes);
            from_stranger += datagram.bytes.size();
        }
        pair.server->flush(pair.now(), from_server);
        ASSERT_LE(bytes_to(stranger, from_server), from_stranger);
    }
    EXPECT_GT(bytes_to(stranger, from_server), 0U);
    EXPECT_EQ(pair.server->peer(), pair.network.endpoint_of(0));
}

TEST(Guards, AClientThatSendsTooFastIsCutDownToTheLimit) {
    RudeClient rude;
    for (int packet = 0; packet < 2000; ++packet) rude.say(PingFrame{});
    EXPECT_EQ(rude.server.stats().datagrams_received, 800U);
    EXPECT_EQ(rude.server.stats().drops[Drop::rate_limited], 1200U);
}

TEST(Guards, AClientCannotMakeTheServerHoldMuch) {
    RudeClient long_message;
    long_message.say(SegmentFrame{Channel::bulk, 0, Bytes{0, 0, 0, 1}});
    EXPECT_EQ(long_message.code(), DisconnectCode::protocol_error);

    RudeClient far_ahead;
    far_ahead.say(SegmentFrame{Channel::bulk, 1 << 20, Bytes{0}});
    EXPECT_EQ(far_ahead.code(), DisconnectCode::protocol_error);

    RudeClient overlapping;
    for (std::uint64_t offset = 1; offset < 40; ++offset)
        overlapping.say(SegmentFrame{Channel::bulk, offset, Bytes(1000)});
    EXPECT_EQ(overlapping.code(), DisconnectCode::protocol_error);

    RudeClient never_acknowledging;
    for (int message = 0; message < 6; ++message)
        never_acknowledging.server.send_reliable(Channel::urgent, Bytes(1 << 20));
    EXPECT_EQ(never_acknowledging.code(), DisconnectCode::too_slow);
}

TEST(Guards, AcknowledgingWhatWasNeverSentEndsTheConnection) {
    RudeClient rude;
    rude.say(AckFrame{.newest = 5});
    EXPECT_EQ(rude.code(), DisconnectCode::protocol_error);
}

}  // namespace rubble
