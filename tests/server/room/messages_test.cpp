#include "common/protocol/client_messages.h"
#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

/// A connection to the match with no Client on it, to say what a Client never would.
class RawPeer {
public:
    RawPeer(VirtualMatch& match, Bytes hello)
        : match_(match),
          connector_({.server = VirtualNetwork::server(), .hello = std::move(hello)}, match.network.now()),
          index_(match.network.add_client()) {
        run(0.5);
    }

    void run(
        double seconds, const std::function<void()>& each_tick = [] {}) {
        match_.run(seconds, [&] {
            const Instant now = match_.network.now();
            for (const Datagram& datagram : match_.network.arrivals_at_client(index_)) {
                if (connection) {
                    connection->receive(datagram.peer, datagram.bytes, now);
                } else {
                    connection = connector_.receive(datagram.bytes, now);
                }
            }
            each_tick();
            Outbox out;
            connector_.flush(now, out);
            if (connection) connection->flush(now, out);
            match_.network.send_from_client(index_, out);
        });
    }

    void say(const ClientMessage& message) {
        connection->send_reliable(Channel::urgent, encode_client_message(message));
    }
    DisconnectCode reason() const { return connection->reason().value_or(DisconnectReason()).code; }

    std::optional<Connection> connection;

private:
    VirtualMatch& match_;
    Connector connector_;
    std::size_t index_;
};

TEST(Guards, AMalformedGreetingOrMessageEndsOnlyItsOwnConnection) {
    VirtualMatch match(quarry_level());
    Client& bystander = match.join({});
    EXPECT_EQ(RawPeer(match, {1, 2, 3}).reason(), DisconnectCode::protocol_error);
    RawPeer peer(match, encode_hello({}));
    peer.connection->send_unreliable(Bytes{0xFF, 0xFF, 0xFF, 0x7F, 1});
    peer.run(0.5);
    EXPECT_EQ(peer.reason(), DisconnectCode::protocol_error);
    EXPECT_EQ(bystander.state(), ClientState::playing);
    EXPECT_EQ(match.room.stats().players, 1);
}

TEST(Guards, ASpectatorsCommandEndsItsConnection) {
    VirtualMatch match(quarry_level());
    RawPeer peer(match, encode_hello({.spectate = true}));
    peer.say(CommandMessage{"say", R"({"text":"boo"})"});
    peer.run(0.5);
    EXPECT_EQ(peer.reason(), DisconnectCode::protocol_error);
}

TEST(Guards, ANameWithAnotherTicketDoesNotTakeACharacterOver) {
    VirtualMatch match(quarry_level());
    Client& owner = match.join({.name = "a"});
    EXPECT_EQ(match.join({.name = "a"}).name(), "a 2");
    EXPECT_EQ(owner.state(), ClientState::playing);
}

TEST(Guards, AnInputWithAWeaponThatDoesNotExistStillWalksWithTheOneInHand) {
    VirtualMatch match(quarry_level());
    RawPeer peer(match, encode_hello({"a"}));
    peer.say(Ready());
    const auto hold = [&](Input input) {
        peer.run(0.3, [&] {
            peer.connection->send_unreliable(encode_inputs({1, 0, match.simulation().tick() + 2, {input}}));
        });
        return *character_named(match.simulation().view(), "a");
    };
    ASSERT_EQ(hold({.weapon = 2}).weapon, 2);
    const CharacterView after = hold({.move = 1, .weapon = 200});
    EXPECT_EQ(after.weapon, 2);
    EXPECT_EQ(after.move, 1);
}

TEST(Guards, RequestsForRepairAreRationed) {
    VirtualMatch match(quarry_level());
    RawPeer peer(match, encode_hello({}));
    peer.say(Ready());
    int repairs = 0;
    peer.run(5, [&] {
        peer.say(Repair{{1}});
        while (const std::optional<Bytes> bytes = peer.connection->next_reliable(Channel::urgent)) {
            const ServerMessage message = decode_server_message(*bytes);
            const auto* ground = std::get_if<Ground>(&message);
            repairs += ground != nullptr && !ground->whole ? 1 : 0;
        }
    });
    EXPECT_EQ(repairs, 3);
}

TEST(Guards, AFloodOfInputsMovesACharacterNoFaster) {
    VirtualMatch match(quarry_level());
    RawPeer peer(match, encode_hello({"a"}));
    peer.say(Ready());
    const auto flood = [&] {
        const std::vector<Input> inputs(64, {.move = 127, .weapon = 200});
        for (Tick i = 0; i < 3; ++i)
            peer.connection->send_unreliable(
                encode_inputs({1, 0, match.simulation().tick() + 64 * i, inputs}));
    };
    peer.run(0.5, flood);
    const int before = place_of(match.simulation().view(), "a").x;
    peer.run(1, flood);
    EXPECT_NEAR(place_of(match.simulation().view(), "a").x - before,
                match.simulation().setup().settings.character.walk_speed, 1);
}

TEST(Rules, ValuesReachEveryoneAndAMessageForOnePlayerReachesThatPlayerAlone) {
    Scenario scenario = scenario_of(quarry_level());
    scenario.setup.rules = Script{"rules.lua", R"(
        local ticks = 0
        rubble.publish("early", "gone soon")
        function rubble.on_tick()
            ticks = ticks + 1
            if ticks ~= 400 then return end
            rubble.publish("early", nil)
            rubble.publish("wind", 7)
            rubble.message("for a", "a")
            rubble.message("for all")
        end)"};
    VirtualMatch match{Room(scenario)};
    Client& a = match.join({.name = "a"}, terrible_link);
    Client& b = match.join({.name = "b"}, terrible_link);
    EXPECT_EQ(b.view().values.size(), 1U);
    EXPECT_FALSE(b.setup().rules);
    match.run_until([&] { return match.simulation().tick() == 520; }, 10);
    const auto texts = [](Client& client) {
        std::vector<std::string> result;
        for (const Event& event : events_of_type(client.take_events(), EventType::message))
            result.push_back(event.text);
        return result;
    };
    EXPECT_THAT(texts(a), testing::ElementsAre("for a", "for all"));
    EXPECT_THAT(texts(b), testing::ElementsAre("for all"));
    const std::map<std::string, PublishedValue> values{{"wind", 7.0}};
    EXPECT_EQ(b.view().values, values);
    EXPECT_EQ(match.join({.spectate = true}).view().values, values);
}

}  // namespace
}  // namespace rubble
