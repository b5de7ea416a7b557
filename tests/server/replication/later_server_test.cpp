#include <gmock/gmock.h>

#include "client/core/client.h"
#include "common/core/png.h"
#include "common/net/listener.h"
#include "common/protocol/client_messages.h"
#include "common/protocol/packed_rows.h"
#include "common/protocol/setup_codec.h"
#include "common/world/entity_lookup.h"
#include "schema/wire_generated.h"
#include "tests/support/scenes.h"
#include "tests/support/virtual_network.h"

namespace rubble {
namespace {

constexpr auto later_kind = static_cast<KindNumber>(40);

/// Characters have a further field in the midst of the others, and there is a further kind.
Layout later_layout() {
    std::vector<KindTable> tables = Layout::current().tables();
    tables[0].columns.insert(tables[0].columns.begin() + 1,
                             {"stamina", static_cast<Unit>(99), Predict::linear});
    tables.push_back({later_kind, "clouds", 4, {{"x"}, {"rain"}}});
    return Layout(std::move(tables));
}

/// Its picture is numbered after the level's one.
Assets barrel_assets() {
    PropDefinition barrel = TestLevel(64, 64).prop({0, 0, 12, 20});
    barrel.name = "barrel";
    barrel.shape.figures = {{.sprite = Sprite{1, {0, 0, 3, 5}}, .box_size = {12, 20}}};
    return {{{3, 5, encode_png(Image(3, 5))}}, {barrel}};
}

/// A server of a later release, as far as one client can tell.
class LaterServer {
public:
    explicit LaterServer(Encoding encoding)
        : client({.connect = {.server = VirtualNetwork::server()}, .name = "ann", .encoding = encoding},
                 network.now()),
          encoding_(encoding) {
        network.add_client();
        while (!connection_) exchange();
        connection_->send_reliable(
            Channel::urgent, encode_server_message(LevelOffer{1, encode_setup(setup, Audience::client)}, {}));
        say(MatchStart{1, 1, "ann", status_update({}, view), layout_});
        say(whole_ground(world));
    }

    void say(const ServerMessage& message) { say(encode_server_message(message, encoding_)); }
    void say(Bytes bytes) { connection_->send_reliable(Channel::urgent, std::move(bytes)); }

    void announce(std::vector<Edit> edits, std::vector<Event> events = {}) {
        for (const Edit& edit : edits) world.apply(edit);
        view.edit_count += edits.size();
        say(Update{.changes = {.tick = view.tick, .edit_count = view.edit_count},
                   .edits = std::move(edits),
                   .events = std::move(events),
                   .checksum = world_checksum(world)});
    }

    /// Bob walks a pixel a tick while `bob_walks`.
    void run(int ticks, bool bob_walks = false) {
        for (int i = 0; i < ticks; ++i) {
            ++view.tick;
            view.characters[1].state.centre.x += bob_walks ? 1 : 0;
            send_snapshot();
            exchange();
        }
    }

    VirtualNetwork network;
    Client client;
    MatchSetup setup = classic_level().setup();
    World world{setup.level, setup.settings.terrain.speck_size};
    View view{.characters = {
                  {.slot = 0, .name = "ann", .health = 70, .state = {.centre = {50, 190}, .grounded = true}},
                  {.slot = 1, .name = "bob", .score = 3, .state = {.centre = {100, 190}}}}};

private:
    Bytes encode_group(const KindTable& table, const Rows& rows, const RowBaselines& baselines) const {
        if (encoding_ == Encoding::packed) {
            return pack_rows(table, {rows, table.group_span}, baselines.by_member(table.group_span));
        }
        flatbuffers::FlatBufferBuilder builder;
        const Bytes bytes = encode_rows(rows);
        const std::vector lists{
            fb::CreateRowsDirect(builder, static_cast<std::uint32_t>(table.number), &bytes)};
        builder.Finish(fb::CreateView(builder, 0, 0, 0, 0, 0, 0, 0, 0, 0, builder.CreateVector(lists)));
        return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
    }

    void send_snapshot() {
        const KindTable& character_table = layout_.tables()[0];
        Rows characters = rows_of(view, character_table);
        for (std::size_t row = 0; row < 2; ++row)
            characters.values[row * characters.width + 1] = 1000 + 37 * view.tick * view.tick;
        // The first snapshots may come before the match does, so they cannot be baselines.
        const bool has_baselines = encoding_ == Encoding::packed && view.tick > 20;
        const Bytes first =
            encode_group(character_table, characters,
                         has_baselines ? RowBaselines{sent_[0], sent_[1], 1, 1} : RowBaselines());
        sent_ = {characters, sent_[0]};
        const KindTable& prop_table = *layout_.find(KindNumber::props);
        const Bytes props = encode_group(prop_table, rows_of(view, prop_table), {});
        const Bytes clouds = encode_group(layout_.tables().back(), {2, {1}, {500, 9}}, {});
        connection_->send_unreliable(encode_snapshot(
            {{1, view.tick, view.edit_count},
             encoding_,
             {{{GroupKind::characters}, has_baselines ? BaselineAges{1, 2} : BaselineAges(), first},
              {{later_kind}, {}, clouds},
              {{GroupKind::props}, {}, props}}}));
    }

    void exchange() {
        network.advance(duration_of(1));
        const Instant now = network.now();
        Outbox out;
        for (const Datagram& datagram : network.arrivals_at_server()) {
            Arrival arrival = listener_.receive(datagram.peer, datagram.bytes, now, out);
            if (auto* pending = std::get_if<PendingConnection>(&arrival))
                connection_ = listener_.accept(*pending, now, out);
            if (std::holds_alternative<ConnectionId>(arrival))
                connection_->receive(datagram.peer, datagram.bytes, now);
        }
        if (connection_) connection_->flush(now, out);
        network.send_from_server(out);
        for (const Datagram& datagram : network.arrivals_at_client(0))
            client.receive(datagram.peer, datagram.bytes, now);
        client.advance(now, out);
        network.send_from_client(0, out);
    }

    Encoding encoding_;
    Layout layout_ = later_layout();
    Listener listener_;
    std::optional<Connection> connection_;
    std::array<Rows, 2> sent_;
};

class AgainstALaterServer : public testing::TestWithParam<Encoding> {};

TEST_P(AgainstALaterServer, TodaysClientSkipsAFieldAKindAnEditAnEventAndAMessage) {
    LaterServer server(GetParam());
    server.run(40, true);
    const Tick tick = server.view.tick;
    server.announce(
        {{.kind = static_cast<EditKind>(200), .at = {90, 220}, .radius_px = 9, .numbers = {1, 2, 3}},
         {EditKind::carve, {300, 220}, 10}},
        {{.tick = tick, .type = static_cast<EventType>(200), .text = "storm"},
         {.tick = tick, .type = EventType::message, .text = "hello"}});
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(
        fb::CreateServerMessage(builder, static_cast<fb::ServerBody>(60), fb::CreateReady(builder).Union()));
    server.say(Bytes(builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()));
    server.run(40);

    Client& client = server.client;
    ASSERT_EQ(client.state(), ClientState::playing) << describe(client.reason().value_or(DisconnectReason()));
    EXPECT_TRUE(client.view().characters.at(1) == server.view.characters[1]);
    EXPECT_EQ(client.view().characters.at(0).health, 70);
    EXPECT_EQ(client.view().edit_count, 2U);
    EXPECT_FALSE(client.world().terrain().at({300, 220}));
    EXPECT_THAT(client.take_events(), testing::ElementsAre(testing::Field(&Event::text, "hello")));
}

TEST_P(AgainstALaterServer, AShapeAndItsPictureArriveInMidMatchAndReachALateJoiner) {
    LaterServer server(GetParam());
    server.run(30);
    server.announce({{.kind = EditKind::add_assets, .assets = std::make_shared<Assets>(barrel_assets())}});
    server.view.props = {{.id = 5, .definition = 0, .pose = Pose::of({300, 100}, 0)}};
    server.run(30);

    World late(server.setup.level, 0);
    apply_ground(whole_ground(server.world), late);
    const PropView& prop = server.client.view().props.at(0);
    for (const World* world : {&server.client.world(), &std::as_const(late)}) {
        EXPECT_EQ(name_of(prop, *world), "barrel");
        ASSERT_NE(shape_of(prop, *world), nullptr);
        EXPECT_TRUE(*shape_of(prop, *world) == barrel_assets().props[0].shape);
        EXPECT_EQ(world->picture(1)->height, 5);
    }
}

INSTANTIATE_TEST_SUITE_P(Encodings, AgainstALaterServer, testing::Values(Encoding::plain, Encoding::packed));

}  // namespace
}  // namespace rubble
