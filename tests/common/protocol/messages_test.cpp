#include <gmock/gmock.h>

#include "common/core/error.h"
#include "common/protocol/client_messages.h"
#include "tests/support/restless_view.h"

namespace rubble {
namespace {

View status_view() {
    return {.tick = 7,
            .edit_count = 2,
            .round = {3, true, 900, "ann", -4, {1, 2}},
            .characters = {{4, "ann"}, {1, "bob"}},
            .values = {{"flag", true},
                       {"number", 2.5},
                       {"text", std::string("hi")},
                       {"wide", published_integer(INT64_MAX - 1)}}};
}

TEST(ServerMessages, ReadBackAsTheyWereWrittenInBothEncodings) {
    const Update update{
        status_view(),
        {3},
        {"old"},
        {{EditKind::fill, {-5, 6}, 7}, {EditKind::break_tile, {1, 2}, 0, 3}},
        std::vector<Event>(30, {7, EventType::hit, "ann", "bob", {1, -2}, 3, "text", Pixel{0, -4}}),
        0};
    RestlessView views(1, 0.1);
    for (int i = 0; i < 50; ++i) views.next();
    for (const ServerMessage& message : std::vector<ServerMessage>{
             LevelOffer{9, {1, 2}}, MatchStart{200, 9, "ann", update}, Ground{true, {3}}, update,
             Final{views.next(), 5},
             AttributeUpdate{
                 4, {{"ann", "", "old"}, {EntityId{7}, "bob", "ammo", Attribute{3.0, Visibility::team}}}}}) {
        for (const Encoding encoding : {Encoding::plain, Encoding::packed}) {
            EXPECT_TRUE(decode_server_message(encode_server_message(message, encoding)) == message)
                << message.index();
        }
    }
    EXPECT_LT(encode_server_message(update, Encoding::packed).size() * 2,
              encode_server_message(update, Encoding::plain).size());
}

TEST(ServerMessages, CompressAlikeWhateverWasCompressedBefore) {
    const auto encode = [](std::size_t events) {
        return encode_server_message(Update{.events = std::vector<Event>(events, {7, EventType::hit, "ann"})},
                                     Encoding::packed);
    };
    const Bytes first = encode(20);
    for (const std::size_t events : {10, 50, 500}) encode(events);
    EXPECT_EQ(encode(20), first);
}

TEST(ServerMessages, LeaveOutAnUnchangedRoundOnlyForPackedClients) {
    const View before = status_view();
    const Update update{.changes = {.tick = 9, .edit_count = 3, .round = before.round},
                        .edits = {{EditKind::carve, {-5, 6}, 7}},
                        .events = {{9, EventType::hit, "ann", "bob", {1, -2}, 3, ""}},
                        .is_short = true};
    View after = before;
    after.tick = 9;
    after.edit_count = 3;
    for (const Encoding encoding : {Encoding::packed, Encoding::plain}) {
        const auto read = std::get<Update>(decode_server_message(encode_server_message(update, encoding)));
        EXPECT_EQ(read.is_short, encoding == Encoding::packed);
        EXPECT_TRUE(read.edits == update.edits && read.events == update.events);
        View status = before;
        apply_status(read, status);
        EXPECT_TRUE(status == after);
    }
    Update whole = update;
    whole.is_short = false;
    EXPECT_LT(encode_server_message(update, Encoding::packed).size(),
              encode_server_message(whole, Encoding::packed).size());
}

TEST(StatusUpdate, HoldsOnlyWhatChangedAndBringsAStatusUpToDate) {
    View status = status_view();
    View later = status;
    later.characters = {{1, "bob"}, {4, "cat"}};
    later.values.erase("flag");
    later.values["number"] = 3.0;
    const Update update = status_update(status, later);
    EXPECT_EQ(update.changes.characters.size(), 1U);
    EXPECT_EQ(update.changes.values.size(), 1U);
    apply_status(update, status);
    EXPECT_TRUE(status == later);
}

TEST(ClientMessages, ReadBackAsTheyWereWritten) {
    const Hello hello{"ann", true, 2, Encoding::packed, Ticket{1, 2}, 77, true};
    EXPECT_TRUE(decode_hello(encode_hello(hello)) == hello);
    for (const ClientMessage& message : std::vector<ClientMessage>{Ready(), Repair{{1, 2}}, Resync(),
                                                                   CommandMessage{"buy", R"({"count":2})"}}) {
        EXPECT_TRUE(decode_client_message(encode_client_message(message)) == message);
    }
    const Input carving{-1, true, true, true, 5, 6, {-7, 8}};
    const Inputs inputs{
        1,
        2,
        3,
        {{}, carving, carving, {.move = 1}, {.target = {9, 9}, .climb = -1}, {.target = {9, 9}, .climb = 1}},
        Pixel{4, 5}};
    EXPECT_TRUE(decode_inputs(encode_inputs(inputs)) == inputs);
}

TEST(ClientMessages, AreHeldToTheirRanges) {
    const Inputs wild{.inputs = {{.move = 100, .carve = true, .target = {INT32_MAX, INT32_MIN}}}};
    EXPECT_EQ(decode_inputs(encode_inputs(wild)).inputs[0],
              (Input{.move = 1, .carve = true, .target = {100'000, -100'000}}));
    EXPECT_THROW(decode_inputs(encode_inputs({.inputs = std::vector<Input>(65)})), InputError);
    EXPECT_THROW(decode_client_message(encode_client_message(Repair{std::vector<std::uint32_t>(1025)})),
                 InputError);
    EXPECT_THROW(decode_hello({}), InputError);
    for (const CommandMessage& command :
         std::vector<CommandMessage>{{"", "{}"},
                                     {"a b", "{}"},
                                     {"say", "[1]"},
                                     {"say", "{\"a\":\"\xFF\"}"},
                                     {"say", R"({"a":[[[[1]]]]})"},
                                     {"say", R"({"text":")" + std::string(1024, 'x') + "\"}"}}) {
        EXPECT_THROW(decode_client_message(encode_client_message(command)), InputError) << command.args;
    }
}

TEST(Snapshot, KeepsItsGroupsAndIsNoLargerThanWasReckoned) {
    Random random(1);
    const Bytes payload(300, 0x5A);
    for (int round = 0; round < 400; ++round) {
        const Encoding encoding = round % 2 == 0 ? Encoding::plain : Encoding::packed;
        Snapshot snapshot{{9, 1000, 40, InputTiming{1003, 998}, std::vector<Edit>(round % 3)}, encoding};
        std::size_t reckoned = snapshot_header_bytes + edit_bytes(snapshot);
        GroupRecord group;
        for (int i = round % 7; i > 0; --i) {
            if (random.chance(0.3)) group.key.kind = static_cast<GroupKind>(random.integer(0, 200));
            group.key.index += random.chance(0.5) ? 1 : static_cast<std::uint32_t>(random.next());
            if (encoding == Encoding::packed)
                group.ages =
                    std::array<BaselineAges, 3>{{{}, {6, 8}, {1, 2, 3, 4, 48}}}[random.integer(0, 2)];
            group.bytes = ByteView(payload).first(random.integer(0, 300));
            reckoned += added_bytes(snapshot, group);
            snapshot.groups.push_back(group);
        }
        const Bytes bytes = encode_snapshot(snapshot);
        const Snapshot read = decode_snapshot(bytes);
        EXPECT_LE(bytes.size(), reckoned);
        EXPECT_TRUE(read.header == snapshot.header);
        EXPECT_TRUE(std::ranges::equal(read.groups, snapshot.groups, [](const auto& a, const auto& b) {
            return a.key == b.key && a.ages == b.ages && std::ranges::equal(a.bytes, b.bytes);
        }));
    }
}

}  // namespace
}  // namespace rubble
