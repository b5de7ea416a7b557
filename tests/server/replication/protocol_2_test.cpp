#include <gmock/gmock.h>

#include "client/core/message_handler.h"
#include "common/core/compression.h"
#include "common/core/files.h"
#include "common/core/varint.h"
#include "tests/support/restless_view.h"

// The samples are a match of 24 snapshots on codec_setup(), as release ef073a9 spoke it in each encoding.
// They are never made again.
namespace rubble {
namespace {

/// One message, and how it travelled: 'r' reliably or 's' as a snapshot from the server; 'h' as the greeting,
/// 'c' reliably or 'i' as inputs from the client.
struct SampleMessage {
    char way = 0;
    Bytes bytes;
};

/// The file is one zstd frame of messages, each as its way, its length as a varint, and its bytes.
std::vector<SampleMessage> released_messages(Encoding encoding, std::string_view ways) {
    const std::string name = encoding == Encoding::plain ? "plain" : "packed";
    const Bytes bytes = decompress(
        read_file(RUBBLE_SOURCE_DIR "/tests/golden/formats/protocol-2-" + name + ".zst", 1 << 20), 1 << 24);
    std::vector<SampleMessage> messages;
    for (VarintReader reader(bytes); !reader.done();) {
        const auto way = static_cast<char>(reader.take(1)[0]);
        const ByteView message = reader.take(reader.next());
        if (ways.find(way) != std::string_view::npos)
            messages.push_back({way, {message.begin(), message.end()}});
    }
    return messages;
}

TEST(ReleasedPlainMessages, AreWrittenAgainByteForByte) {
    for (const SampleMessage& sample : released_messages(Encoding::plain, "r")) {
        const ServerMessage message = decode_server_message(sample.bytes);
        // A Final is written with today's tables, which may have grown.
        if (std::holds_alternative<Final>(message)) continue;
        EXPECT_TRUE(encode_server_message(message, Encoding::plain) == sample.bytes) << message.index();
    }
}

class ReleasedProtocol : public testing::TestWithParam<Encoding> {};

TEST_P(ReleasedProtocol, SnapshotsAreWrittenAgainByteForByte) {
    const auto start =
        std::get<MatchStart>(decode_server_message(released_messages(GetParam(), "r").at(1).bytes));
    const GroupCodec codec(codec_setup(), start.layout);
    std::map<std::pair<GroupKey, Tick>, Sample> held;
    for (const SampleMessage& sample : released_messages(GetParam(), "s")) {
        const Snapshot snapshot = decode_snapshot(sample.bytes);
        const Tick tick = snapshot.header.tick;
        EXPECT_TRUE(encode_snapshot(snapshot) == sample.bytes) << tick;
        for (const auto& [key, ages, bytes] : snapshot.groups) {
            std::vector<Sample> baselines;
            for (const Tick age : ages) {
                if (age != 0) baselines.push_back(held.at({key, tick - age}));
            }
            const Sample& now = held[{key, tick}] = {
                tick, std::make_shared<const View>(codec.decode(GetParam(), key, tick, baselines, bytes))};
            EXPECT_TRUE(std::ranges::equal(encode_group(codec, GetParam(), key, now, baselines), bytes))
                << tick;
        }
    }
    EXPECT_GT(held.size(), 100U);
}

TEST_P(ReleasedProtocol, TodaysClientFollowsTheReleasedServerToItsFinalView) {
    std::vector<SampleMessage> released = released_messages(GetParam(), "rs");
    const View last = std::get<Final>(decode_server_message(released.back().bytes)).view;
    released.pop_back();
    MessageHandler handler;
    std::vector<ClientMessage> replies;
    Instant now;
    for (const SampleMessage& sample : released) {
        if (sample.way == 'r') handler.receive(decode_server_message(sample.bytes), replies);
        if (sample.way == 's') handler.receive(decode_snapshot(sample.bytes), {}, now, replies);
    }
    EXPECT_TRUE(replies == std::vector<ClientMessage>{Ready()});
    Replica& replica = *handler.replica();
    std::deque<Event> events;
    for (int second = 0; second < 5; ++second) replica.advance(now += std::chrono::seconds(1), events);
    EXPECT_TRUE(replica.view() == last);
    EXPECT_EQ(last.values.at("turn"), PublishedValue(11.0));
    EXPECT_EQ(last.edit_count, 26U);
    EXPECT_EQ(events.size(), 23U);
}

TEST_P(ReleasedProtocol, TodaysServerUnderstandsTheReleasedClient) {
    const std::vector<SampleMessage> released = released_messages(GetParam(), "hci");
    ASSERT_EQ(released.size(), 3U);
    EXPECT_TRUE(decode_hello(released[0].bytes) ==
                (Hello{"p0", false, 2, Encoding::packed, Ticket{1, 2, 3}, 77}));
    EXPECT_TRUE(decode_client_message(released[1].bytes) == ClientMessage(Ready()));
    const std::vector<Input> inputs{{.move = 1},
                                    {.move = 1},
                                    {-1, true, true, true, 5, 2, {-7, 8}},
                                    {.target = {9, 9}, .climb = -1, .lag = 3}};
    EXPECT_TRUE(decode_inputs(released[2].bytes) == (Inputs{1, 2, 30, inputs, Pixel{4, 5}}));
}

INSTANTIATE_TEST_SUITE_P(Encodings, ReleasedProtocol, testing::Values(Encoding::plain, Encoding::packed));

}  // namespace
}  // namespace rubble
