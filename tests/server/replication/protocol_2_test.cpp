#include <gmock/gmock.h>

#include "client/core/message_handler.h"
#include "common/core/compression.h"
#include "common/core/files.h"
#include "common/core/varint.h"
#include "server/replication/broadcast.h"
#include "server/replication/snapshot_feed.h"
#include "tests/support/restless_view.h"

// The samples are what the first release said when it played the script below. They are never made again.
namespace rubble {
namespace {

/// One message, and how it travelled: 'r' reliably or 's' as a snapshot from the server; 'h' as the greeting,
/// 'c' reliably or 'i' as inputs from the client.
struct Said {
    char way = 0;
    Bytes bytes;
};

const Hello scripted_hello{"p0", false, 2, Encoding::packed, Ticket{1, 2, 3}, 77};
const Inputs scripted_inputs{
    1, 2, 30, {{.move = 1}, {.move = 1}, {-1, true, true, true, 5, 2, {-7, 8}}, {.target = {9, 9}, .climb = -1, .lag = 3}}, Pixel{4, 5}};

/// A match of 24 snapshots, with every kind of body and edit that protocol 1 has.
class ScriptedMatch {
public:
    explicit ScriptedMatch(WireFormat format) : format_(format), feed_(format) {
        for (int turn = 0; turn < 24; ++turn) {
            play(turn);
            if (turn == 0) {
                said.push_back({'r', *broadcast_.level_offer()});
                say(MatchStart{1, broadcast_.level_id(), "p0", status_update({}, broadcast_.status())});
                say(broadcast_.ground());
            } else {
                said.push_back({'r', *broadcast_.update_for("p0", format_)});
            }
            said.push_back({'r', *broadcast_.attribute_update_for("p0", format_)});
            send_snapshot(turn % 3 != 2);
        }
        say(Final{view, 0x1234});
    }

    MatchSetup setup = codec_setup();
    World world{setup.level, setup.settings.terrain.speck_size};
    View view;
    std::vector<Said> said;

private:
    void play(int turn) {
        std::vector<Edit> edits{{turn % 4 == 3 ? EditKind::fill : EditKind::carve, {20 * turn, 410}, 14}};
        if (turn == 5) edits.push_back({EditKind::restore});
        if (turn == 9) edits.push_back({EditKind::break_tile, {2, 1}});
        for (const Edit& edit : edits) world.apply(edit);
        const std::uint32_t edit_count = view.edit_count + edits.size();
        view = views_.next();
        view.edit_count = edit_count;
        view.round = {2, false, 900, "", -4, {turn / 8, 1}};
        view.values = {{"turn", std::floor(turn / 2.0)}, {"title", std::string("hill")}};
        view.attributes.apply({"p0", "p0", "ammo", Attribute{turn + 0.5, Visibility::owner}});
        for (CharacterView& character : view.characters)
            character.name = "p" + std::to_string(character.slot);
        broadcast_.collect(edits, std::vector<Event>{{view.tick, EventType::hit, "p0", "p1", {3, 4}, turn}});
        broadcast_.publish(view, world);
    }

    void say(const ServerMessage& message) { said.push_back({'r', encode_server_message(message, format_)}); }

    void send_snapshot(bool acknowledged) {
        const std::size_t first = said.size();
        const SnapshotHeader header{1, view.tick, view.edit_count, InputTiming{view.tick + 2, view.tick},
                                    broadcast_.edits_after(view.edit_count - 1)};
        feed_.send(broadcast_.history(), header, {}, 1 << 20, [&](ByteView message) {
            said.push_back({'s', {message.begin(), message.end()}});
            return static_cast<MessageId>(said.size() - 1);
        });
        for (std::size_t id = first; acknowledged && id < said.size(); ++id) feed_.note_delivered(id);
    }

    WireFormat format_;
    RestlessView views_{4, 0.02};
    Broadcast broadcast_{setup};
    SnapshotFeed feed_;
};

/// The file is one zstd frame of messages, each as its way, its length as a varint, and its bytes.
std::vector<Said> released_conversation(Encoding encoding, std::string_view ways) {
    const std::string name = encoding == Encoding::plain ? "plain" : "packed";
    const Bytes bytes = decompress(
        read_file(RUBBLE_SOURCE_DIR "/tests/golden/formats/protocol-1-" + name + ".zst", 1 << 20), 1 << 24);
    std::vector<Said> said;
    for (VarintReader reader(bytes); !reader.done();) {
        const auto way = static_cast<char>(reader.take(1)[0]);
        const ByteView message = reader.take(reader.next());
        if (ways.find(way) != std::string_view::npos) said.push_back({way, {message.begin(), message.end()}});
    }
    return said;
}

class ProtocolOne : public testing::TestWithParam<Encoding> {};

TEST_P(ProtocolOne, TodaysServerSaysWhatTheReleasedOneDid) {
    const std::vector<Said> released = released_conversation(GetParam(), "rs");
    const ScriptedMatch match({GetParam(), true});
    ASSERT_EQ(match.said.size(), released.size());
    // The first three are the level, its id and the ground, which differ with the settings and with zstd.
    for (std::size_t i = 3; i < released.size(); ++i) {
        if (released[i].way == 'r' && GetParam() == Encoding::packed) {
            EXPECT_TRUE(decode_server_message(match.said[i].bytes) ==
                        decode_server_message(released[i].bytes))
                << i;
        } else {
            EXPECT_TRUE(match.said[i].bytes == released[i].bytes) << "message " << i;
        }
    }
}

TEST_P(ProtocolOne, TodaysClientFollowsTheReleasedServer) {
    const ScriptedMatch truth({GetParam(), true});
    MessageHandler handler;
    std::vector<ClientMessage> replies;
    std::vector<Said> released = released_conversation(GetParam(), "rs");
    const Said last = released.back();
    released.pop_back();
    Instant now;
    for (const Said& said : released) {
        if (said.way == 'r') handler.receive(decode_server_message(said.bytes), replies);
        if (said.way == 's') handler.receive(decode_snapshot(said.bytes), {}, now, replies);
    }
    EXPECT_TRUE(replies == std::vector<ClientMessage>{Ready()});
    Replica& replica = *handler.replica();
    std::deque<Event> events;
    for (int second = 0; second < 5; ++second) replica.advance(now += std::chrono::seconds(1), events);
    EXPECT_TRUE(replica.view() == truth.view);
    EXPECT_EQ(events.size(), 23U);
    EXPECT_EQ(world_checksum(replica.ground().latest()), world_checksum(truth.world));
    EXPECT_TRUE(decode_server_message(last.bytes) == ServerMessage(Final{truth.view, 0x1234}));
}

TEST_P(ProtocolOne, TodaysServerUnderstandsTheReleasedClient) {
    const std::vector<Said> released = released_conversation(GetParam(), "hci");
    ASSERT_EQ(released.size(), 3U);
    EXPECT_TRUE(decode_hello(released[0].bytes) == scripted_hello);
    EXPECT_TRUE(decode_client_message(released[1].bytes) == ClientMessage(Ready()));
    EXPECT_TRUE(decode_inputs(released[2].bytes) == scripted_inputs);
}

TEST_P(ProtocolOne, Dump) {
 ScriptedMatch m({GetParam()});
 m.said.push_back({'h', encode_hello(scripted_hello)}); m.said.push_back({'c', encode_client_message(Ready())}); m.said.push_back({'i', encode_inputs(scripted_inputs)});
 Bytes b; for (auto& x : m.said) { b.push_back(x.way); put_varint(b, x.bytes.size()); b.insert(b.end(), x.bytes.begin(), x.bytes.end()); }
 b = compress(b, 19);
 FILE* f = fopen(GetParam()==Encoding::plain ? "tests/golden/formats/protocol-2-plain.zst" : "tests/golden/formats/protocol-2-packed.zst", "wb"); fwrite(b.data(),1,b.size(),f); fclose(f);
}
INSTANTIATE_TEST_SUITE_P(Encodings, ProtocolOne, testing::Values(Encoding::plain, Encoding::packed));

}  // namespace
}  // namespace rubble
